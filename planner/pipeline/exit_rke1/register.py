"""The commands with which Rancher builds the new cluster."""

import shlex
from collections.abc import Iterator, Sequence

from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rke1_to_rke2.provisioned import NAMESPACE
from migrations.rke1_to_rke2.registration import registration_options
from planner.model.shell import comment, one_line


def register(new: Blueprint, paths: Sequence[str]) -> Iterator[str]:
    name = new.rancher_cluster
    yield comment(
        f"Check that Rancher offers {new.release} for a new cluster, and has no cluster called "
        f"{name}. Then run this in that copy, with the kubeconfig of Rancher's local cluster:"
    )
    yield from (f"kubectl create -f {path}" for path in paths)
    yield comment(
        f"In Rancher, open the Registration tab of {name}. On each host, set REGISTER to the "
        "command shown there, without its role options, and run that host's line. Rancher waits "
        "until each of the three roles has a node."
    )
    for node in new.nodes:
        yield f"# {one_line(node.name)}:"
        options = shlex.join(map(one_line, registration_options(node)))
        yield f'eval "${{REGISTER:?}}" {shlex.quote(options)}'
    yield "# With the same kubeconfig as before:"
    yield (
        f"kubectl wait --namespace {NAMESPACE} clusters.provisioning.cattle.io/{name} \\\n"
        "  --for=jsonpath='{.status.ready}'=true --timeout=30m"
    )
    yield f"# From here on, use the kubeconfig of {name}, which you can download from Rancher."
