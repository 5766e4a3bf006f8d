"""From a request to the plan for leaving RKE1, and the files that go with it."""

import re

from compat.graph import UNKNOWN, Stop
from compat.packaged import TITLES
from compat.records import replace
from compat.versions import Version
from planner.cluster.current_version import NoVersionError, Start, find_start
from planner.cluster.find import chosen_cluster
from planner.cluster.identify import ClusterState, state_at
from planner.cluster.view import ClusterView
from planner.distributions.rke1 import Rke1
from planner.errors import UpgradePlanError
from planner.model.plan import Plan
from planner.on_progress import OnProgress, silent
from planner.pipeline.ask import ask
from planner.pipeline.assemble import assemble
from planner.pipeline.exit_rke1.hosts import GivenHosts, read_hosts
from planner.pipeline.exit_rke1.node_files import NewFiles
from planner.pipeline.exit_rke1.schedule import schedule_exit
from planner.pipeline.mask_addresses import publishable
from planner.repository.read import read
from planner.request.options import Options
from planner.request.resolve import Asked, resolve
from planner.upgraders.rancher import Rancher
from planner.upgraders.rke_binary import RkeBinary

_CLUSTER_NAME = re.compile(r"(?!local$|c-[a-z0-9]{5}$)[a-z0-9][a-z0-9-]{0,61}[a-z0-9]")


def ask_exit(
    options: Options,
    hosts: GivenHosts | None,
    with_secrets: bool,
    rancher_cluster: str | None,
    on_progress: OnProgress = silent,
) -> Asked:
    """The settings' target and route are the old cluster's."""
    if rancher_cluster is not None and not _CLUSTER_NAME.fullmatch(rancher_cluster):
        raise UpgradePlanError(
            "--rancher-cluster: Rancher takes a name of 2 to 63 lower-case letters, digits and "
            "inner dashes. It keeps `local` and names like c-abc12 for itself."
        )
    new_hosts, asked = () if hosts is None else read_hosts(hosts), ask(options, on_progress)
    own = replace(asked.request, to=dict(options.to), to_in_settings=False, avoid={}, via={})
    own = replace(own, exit=True, with_secrets=with_secrets, hosts=new_hosts)
    return replace(asked, request=replace(own, rancher_cluster=rancher_cluster))


def make_exit(state: ClusterState) -> tuple[Plan, NewFiles]:
    """`state` is from `old_cluster`."""
    schedule, keys, files = schedule_exit(state)
    plan = replace(assemble(state, schedule), keys=keys, new_cluster=files.summary)
    return publishable(plan), files


def old_cluster(asked: Asked) -> ClusterState:
    """Its version is good to know, but a new cluster does not start from it."""
    inputs = resolve(asked)
    cluster = chosen_cluster(inputs, read(inputs))
    # The new cluster's nodes say nothing of the old one.
    claims = [claim for claim in cluster.claims if not claim.version.packaged]
    view, source = ClusterView(inputs, replace(cluster, claims=claims)), cluster.config
    if source is None:
        raise UpgradePlanError(
            "exit translates an RKE1 cluster's config, and there is none here. Pass cluster.yml, "
            "or the cluster's YAML from Rancher, on the command line."
        )
    if source.is_encrypted:
        raise UpgradePlanError(f"{source.file} is encrypted. Run this on a decrypted copy.")
    stated, requested = inputs.stated.kubernetes, inputs.target.kubernetes
    if stated and stated.packaged:
        raise UpgradePlanError(
            f"--from {stated}: that is {TITLES[stated.packaged]} already. For exit, --from is the "
            "old cluster's version, and --to the new one's."
        )
    if isinstance(requested, Version) and requested.packaged == "k3s":
        raise UpgradePlanError(
            f"--to {requested}: that is a K3s release, and exit builds an RKE2 cluster. Ask for "
            f"{requested.line}, or for a release of RKE2."
        )
    if others := sorted(inputs.request.to.keys() - {"kubernetes", "rancher"}):
        raise UpgradePlanError(
            f"--to {others[0]}: exit chooses only RKE2's version, and the Rancher to go with it. "
            "Upgrade anything else with a separate plan, before or after."
        )
    try:
        start = find_start(view, replace(inputs.target, kubernetes=None), {})
    except NoVersionError:
        upgrader = Rancher() if view.config.is_rancher_form else RkeBinary()
        start = Start(Rke1(inputs.catalog), upgrader, Stop(UNKNOWN), ())
    return state_at(view, start, 1, {}, inputs.findings())
