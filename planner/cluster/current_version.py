"""Weigh the evidence for where the cluster stands today."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from compat.graph import UNKNOWN, Stop
from compat.hazards import Severity
from compat.versions import Version, version
from migrations.wording import is_placeholder, listed
from planner.cluster.packaged import LOCAL
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Distribution
from planner.distributions.packaged import K3s, Rke2
from planner.distributions.rke1 import EmbeddedRke1, Rke1
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.repository.mentioned_releases import mentioned_releases
from planner.repository.rke1_versions import config_claims, managed_claims
from planner.repository.terraform.commands import TerraformRun
from planner.repository.version_evidence import VersionClaim, Weight
from planner.request.versions import ToVersions, can_run, check_can_run, is_release
from planner.upgraders.install_script import InstallScript
from planner.upgraders.rancher import Rancher
from planner.upgraders.rke_binary import RkeBinary
from planner.upgraders.rke_provider import RkeProvider
from planner.upgraders.upgrader import Upgrader

_PACKAGED = {"rke2": Rke2, "k3s": K3s}


class NoVersionError(UpgradePlanError):
    """Nothing says which Kubernetes version runs."""


class Start(Struct, frozen=True):
    distribution: Distribution
    upgrader: Upgrader
    stop: Stop
    claims: tuple[VersionClaim, ...]
    """The one that decided comes first."""


def find_start(view: ClusterView, target: ToVersions, finished: Mapping[str, str]) -> Start:
    """`finished` is the state that a plan's progress has recorded, which outdates --from."""
    cluster, config, stated = view.cluster, view.config, view.inputs.stated
    provider = _rke_provider(view)
    catalog, rke = config.catalog, stated.rke or (provider.run.rke if provider else None)
    claims = [*cluster.claims, *config_claims(cluster.config), *pin_claims(view)]
    seen = max((claim.version for claim in claims if claim.is_live), default=None)
    is_under_way = finished and view.inputs.history.steps
    if seen and is_under_way and not version(finished.get("kubernetes", "0.0")).within(seen):
        claims = [each for each in claims if not each.is_live]  # the steps have outdated those
    managed = (
        []
        if claims or config.exists or stated.kubernetes
        else managed_claims(cluster.repository.manifests)
    )
    claims += managed
    if "kubernetes" in finished:
        claims.append(VersionClaim(version(finished["kubernetes"]), Weight.RECORDED, "the plan"))
        rke = version(finished["rke"]) if "rke" in finished else None
    elif stated.kubernetes:
        check_can_run("--from", stated.kubernetes, catalog)
        claims.append(VersionClaim(stated.kubernetes, Weight.STATED, "--from"))
    # Of what is running the newest counts, so that no route takes a control plane back down.
    claims.sort(key=lambda claim: (claim.weight, claim.version.core), reverse=True)
    if not (claims or target.kubernetes or target.rke or config.exists):
        return Start(Distribution(catalog), Upgrader(), Stop(UNKNOWN), ())
    if not claims or claims[0].weight is Weight.DESIRED:
        raise _no_version(view)
    best = claims[0]
    if not can_run(best.version, catalog):
        raise UpgradePlanError(
            f"{best} says {best.version}, and the catalog knows Kubernetes "
            f"{catalog.minors[0]} to {catalog.minors[-1]}. If that is not what runs, pass --from."
        )
    distribution, upgrader = cluster_type(view, target, best.version)
    if managed and not (stated.rke or target.rke):
        distribution, upgrader = Rke1(catalog), Rancher()
    if best.weight is Weight.STATED:
        distribution.check_stated("--from", best.version, [each.version for each in claims[1:]])
    stop = Stop(distribution.running(claims, config, rke), rke)
    return Start(distribution, upgrader, stop, tuple(claims))


def pin_claims(view: ClusterView) -> Iterator[VersionClaim]:
    """One for each place, since a variable can serve several Plans."""
    seen = set()
    for pin in view.packaged.pins:
        if pin.decides and pin.version and (pin.at, pin.version) not in seen:
            seen.add((pin.at, pin.version))
            place = view.location_at(pin.at)
            yield VersionClaim(pin.version, Weight.CONFIGURED, pin.source, place.file, place.line)


def cluster_type(
    view: ClusterView, target: ToVersions, running: Version | None
) -> tuple[Distribution, Upgrader]:
    """What runs, and who upgrades it."""
    cluster, config, stated = view.cluster, view.config, view.inputs.stated
    catalog, names_rke = config.catalog, bool(stated.rke or target.rke)
    if packaged := cluster.packaged:
        if names_rke:
            raise UpgradePlanError(
                "This cluster does not run RKE1, and rke is RKE1's binary. Leave it out of --from "
                "and --to."
            )
        upgrader = packaged.declaration.upgrader if packaged.declaration else InstallScript()
        return _PACKAGED[packaged.distribution](catalog, view.packaged), upgrader
    if config.is_rancher_form:
        if names_rke:
            raise UpgradePlanError(
                f"{config.subject.address.file} is a cluster that Rancher manages, and Rancher "
                "brings its own RKE. Leave rke out of --from and --to."
            )
        return Rke1(catalog), Rancher()
    if provider := _rke_provider(view):
        return EmbeddedRke1(catalog), provider
    if config.exists or cluster.has_state or names_rke:
        return Rke1(catalog), RkeBinary()
    named = [each for each in (running, target.kubernetes) if isinstance(each, Version)]
    if any(map(Rke1.owns, named)):
        return Rke1(catalog), Rancher() if "rancher" in stated.installs else RkeBinary()
    if (requested := target.kubernetes) and isinstance(requested, Version) and requested.packaged:
        return _PACKAGED[requested.packaged](catalog), InstallScript()
    return Distribution(catalog), Upgrader()


def _rke_provider(view: ClusterView) -> RkeProvider | None:
    derived = view.cluster.config.derived_config if view.cluster.config else None
    for run in view.repository.appliers if derived else ():
        if derived and isinstance(run, TerraformRun) and derived.name in run.rke_clusters:
            return RkeProvider(run, run.rke_clusters[derived.name])
    return None


def check_target(target: ToVersions, start: Start) -> None:
    stops = (("--via", stop) for stop in target.via.get("kubernetes", ()))
    for option, requested in (("--to", target.kubernetes), *stops):
        if is_release(requested) and not start.stop.kubernetes.within(requested):
            start.distribution.check_target(option, requested)
    if "rke" in target.via and not start.upgrader.has_binary:
        raise UpgradePlanError("--via rke: this cluster is not upgraded with the rke binary.")


def _no_version(view: ClusterView) -> NoVersionError:
    broken = view.unreadable_with(("_version", "+k3s", "+rke2r", "-rancher"))
    causes = [f"{each.file}: {each.reason}" for each in broken][:3]
    return NoVersionError("\n".join([*causes, _why_no_version(view)]))


def _why_no_version(view: ClusterView) -> str:
    config, undecided = view.cluster.config, view.cluster.undecided
    if undecided[1:]:
        names = [each.name or LOCAL for each in undecided]
        files = dict.fromkeys(each.pins[0].at.address.file for each in undecided if each.pins)
        choice = f"{listed(names, most=12)}. Choose one with --cluster NAME."
        if len(set(names)) < len(names):
            choice = f"see {listed(files, most=6)}. Pass only the directories of one cluster."
        return f"The files declare {len(undecided)} clusters: {choice}"
    pins = view.packaged.pins or [pin for each in undecided for pin in each.pins if not pin.version]
    for pin in (each for each in pins if each.decides):
        place = view.location_at(pin.at)
        cause = f"follows the channel {pin.channel}" if pin.channel else "does not name a release"
        cause = "is filled in by another tool" if is_placeholder(pin.text) else cause
        return (
            f"{place.file}:{place.line}: {pin.source} {cause}, so the version that runs is not "
            "known.\nFind it with `kubectl get nodes`, then pass it with --from, or add --live."
        )
    first = {e.version: e for e in reversed(list(mentioned_releases(view.repository)))}
    if first and not config:
        places = (f"{at} ({each.file}:{each.line})" for at, each in sorted(first.items()))
        return (
            f"It is not clear which version the cluster runs. The files mention "
            f"{listed(places, most=6)}.\n"
            "Find it with `kubectl get nodes`, then pass it with --from, or add --live."
        )
    where = f"{config.file} does not say" if config else "Nothing here says"
    if config and config.derived and (field := view.config["kubernetes_version"]).exists:
        place = view.location_of(field)
        where = f"{place.file}:{place.line}: {field} is worked out by Terraform, and does not say"
    return (
        f"{where} which Kubernetes version the cluster runs.\n"
        "Find it with `kubectl get nodes`, then pass it, as in --from kubernetes=v1.20.9. "
        "For an RKE cluster you can also put its cluster.rkestate beside the config."
    )


def report_start(start: Start, findings: Findings, step: int) -> None:
    if not start.claims:
        return
    running, best = start.stop.kubernetes, start.claims[0]
    if best.weight is Weight.MENTIONED:
        findings.add(
            finding_types.MENTIONED_VERSION,
            "warning",
            f"The cluster is taken to run {best.version}, only because this line names it.",
            "Check that with `kubectl get nodes`. If it runs another, pass it with --from.",
            Location(best.file, best.line),
            step=step,
        )
    reported = set()
    for claim in start.claims[1:]:
        if start.distribution.may_mean(claim.version, running):
            continue
        if _is_pin(claim, start) or (claim.file, claim.version) not in reported:
            reported.add((claim.file, claim.version))
            severity, consequence, remedy = _consequence(claim, start)
            findings.add(
                finding_types.DISAGREEMENT,
                severity,
                f"{claim} says {claim.version}, but {best} says {best.version}, and the route "
                f"starts there. {consequence}".strip(),
                remedy,
                Location(claim.file, claim.line, key=claim.source),
                step=step,
            )
    start.distribution.report_unknown(findings, running, Location(best.file, best.line), step)


def _is_pin(claim: VersionClaim, start: Start) -> bool:
    """A controller acts on each of these, so each has to be put right."""
    return claim.weight is Weight.CONFIGURED and bool(start.upgrader.kinds)


def _consequence(claim: VersionClaim, start: Start) -> tuple[Severity, str, str]:
    running, best = start.stop.kubernetes, start.claims[0]
    check = "Check with `kubectl get nodes` that the route starts in the right place."
    if claim.weight is Weight.DESIRED:
        return (
            "warning",
            "An `rke up` may have stopped half way.",
            f"{check} If you try it again, keep the snapshot from the first try.",
        )
    if _is_pin(claim, start):
        is_behind, is_near = claim.version < running, claim.version.line == running.line
        effect = "This file asks for an upgrade that has not happened."
        if is_behind:
            effect = "This file asks for an older release, which can downgrade the nodes."
        remedy = (
            f"{check} If it does not, pass the version that runs with --from. If it does, make "
            "every version field name that release."
        )
        return "warning" if is_near and not is_behind else "blocker", effect, remedy
    if claim.weight is not Weight.RUNNING:
        skips = claim.version.line > running.next_line and best.weight >= Weight.RUNNING
        effect = "With the file as it is, `rke up` would skip a minor." if skips else ""
        return "warning", effect, check
    if claim.version.line > running.line:
        return "blocker", "If that is right, the route begins with a downgrade.", check
    if claim.version.line < running.line and (best.file or best.is_live or claim.is_live):
        stale = ", or save this file again if it is old" if claim.file else ""
        remedy = f"Bring every node to {running.line} first{stale}."
        return "blocker", "The last upgrade may not have finished.", remedy
    return "warning", "", "Save this file again if it is old. " * bool(claim.file) + check
