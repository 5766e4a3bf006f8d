"""Weigh the evidence for where the cluster stands today."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from compat.catalog import Catalog
from compat.graph import UNKNOWN, Distribution, Stop
from compat.hazards import Severity
from compat.images import tag_of
from compat.versions import Version, maybe_version, version
from migrations.rke1.config import ClusterConfig
from migrations.rke1.system_images import pins
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.repository.reader import Repository
from planner.repository.source_file import Source, subjects_of
from planner.repository.version_evidence import VersionClaim, Weight, image_claim_text
from planner.request.versions import (
    FromVersions,
    ToVersions,
    can_run,
    is_newer_build,
    known_minors,
    unknown_version,
)


class NoVersionError(UpgradePlanError):
    """Nothing says which Kubernetes version runs."""


class Start(Struct, frozen=True):
    distribution: Distribution
    stop: Stop
    claims: tuple[VersionClaim, ...]
    """The one that decided comes first."""


def find_start(
    repository: Repository,
    config: ClusterConfig,
    stated: FromVersions,
    target: ToVersions,
    finished: Mapping[str, str] | None = None,
) -> Start:
    """`finished` is the state that a plan's progress has recorded, which outdates --from."""
    catalog, rke = config.catalog, stated.rke
    claims = [*repository.claims, *config_claims(repository.config)]
    managed = [] if claims or config.exists or stated.kubernetes else _managed_claims(repository)
    claims += managed
    if finished and "kubernetes" in finished:
        claims.append(VersionClaim(version(finished["kubernetes"]), Weight.RECORDED, "the plan"))
        rke = version(finished["rke"]) if "rke" in finished else None
    elif stated.kubernetes:
        if not can_run(stated.kubernetes, catalog):
            raise unknown_version("--from", "kubernetes", stated.kubernetes, known_minors(catalog))
        claims.append(VersionClaim(stated.kubernetes, Weight.STATED, "--from"))
    # Of what is running the newest counts, so that no route takes a control plane back down.
    claims.sort(key=lambda claim: (claim.weight, claim.version.core), reverse=True)
    if not (claims or target.kubernetes or target.rke or config.exists):
        return Start(Distribution.PLAIN, Stop(UNKNOWN), ())
    if not claims or claims[0].weight is Weight.DESIRED:
        raise _no_version(repository.config)
    best = claims[0]
    if not can_run(best.version, catalog):
        raise UpgradePlanError(
            f"{best} says {best.version}, and the catalog knows Kubernetes "
            f"{catalog.minors[0]} to {catalog.minors[-1]}. If that is not what runs, pass --from."
        )
    fitting = (c.version for c in claims if c.version.is_rke2 and c.version.within(best.version))
    running = next(fitting, best.version)
    distribution = distribution_of(repository, config, stated, target, running)
    if managed and not (stated.rke or target.rke):
        distribution = Distribution.RANCHER
    if distribution is Distribution.RKE2 and best.weight is Weight.STATED:
        _check_rke2(best.version, claims, catalog)
    if distribution.is_rke1:
        running = _build_of(claims, config, rke)
    return Start(distribution, Stop(running, rke), tuple(claims))


def distribution_of(
    repository: Repository,
    config: ClusterConfig,
    stated: FromVersions,
    target: ToVersions,
    running: Version | None,
) -> Distribution:
    names_rke = bool(stated.rke or target.rke)
    if runs_rke2(stated, repository.claims) or (running and running.is_rke2):
        if names_rke:
            raise UpgradePlanError(
                "This cluster runs RKE2, and rke is RKE1's binary. Leave it out of --from and --to."
            )
        return Distribution.RKE2
    if config.is_rancher_form:
        if names_rke:
            raise UpgradePlanError(
                f"{config.subject.address.file} is a cluster that Rancher manages, and Rancher "
                "brings its own RKE. Leave rke out of --from and --to."
            )
        return Distribution.RANCHER
    has_suffix = any("-rancher" in str(each) for each in (running, target.kubernetes))
    if (
        has_suffix
        and "rancher" in stated.installs
        and not (config.exists or repository.has_state or names_rke)
    ):
        return Distribution.RANCHER
    is_rke = config.exists or repository.has_state or names_rke or has_suffix
    if is_rke:
        return Distribution.RKE
    return Distribution.RKE2 if "+rke2" in str(target.kubernetes) else Distribution.PLAIN


def runs_rke2(stated: FromVersions, claims: Iterable[VersionClaim]) -> bool:
    """A suffix on --from decides. Without one, the nodes do."""
    if stated.kubernetes and stated.kubernetes.build:
        return stated.kubernetes.is_rke2
    return any(claim.version.is_rke2 for claim in claims)


def _check_rke2(stated: Version, claims: list[VersionClaim], catalog: Catalog) -> None:
    """RKE2 is still released, so one that is newer than the catalog is no slip of the hand."""
    newest = catalog.rke2.newest(stated.line) or max(catalog.rke2.releases)
    is_seen = any(claim.version == stated for claim in claims[1:])
    if not (catalog.rke2.newest(stated) or is_seen or stated > newest):
        raise unknown_version("--from", "kubernetes", stated, catalog.rke2.releases)


def config_claims(source: Source | None) -> Iterator[VersionClaim]:
    if source is None or source.config is None:
        return
    config = source.config
    named, image = config["kubernetes_version"], config["system_images"]["kubernetes"]
    text = named.text
    if isinstance(named.value, float):  # as written, or 1.20 would be 1.2
        node = source.node((*config.address.item, *named.path))
        text = source.text[node.start : node.end]
    for field, weight, written in (
        (image, Weight.PINNED, image_claim_text(image.text)),
        (named, Weight.CONFIGURED, text.removesuffix(".x")),
    ):
        if found := maybe_version(written):
            line = source.line(config.address, field.path)
            yield VersionClaim(found, weight, str(field), source.file, line)


def _managed_claims(repository: Repository) -> list[VersionClaim]:
    """Rancher's object for an RKE1 cluster. Of several, nothing says which one is meant."""
    found = [
        (source, subject)
        for source, subject in subjects_of(repository.manifests, "Cluster")
        if subject["spec"]["rancherKubernetesEngineConfig"].value
    ]
    if len(found) != 1:
        return []
    source, cluster = found[0]
    fields = {
        Weight.CONFIGURED: cluster["spec"]["rancherKubernetesEngineConfig"]["kubernetesVersion"],
        Weight.RUNNING: cluster["status"]["version"]["gitVersion"],
    }
    return [
        VersionClaim(
            claimed, weight, str(field), source.file, source.line(cluster.address, field.path)
        )
        for weight, field in fields.items()
        if (claimed := maybe_version(field.text))
    ]


def _builds_meant(claimed: Version, catalog: Catalog) -> list[Version]:
    """An image tag or a kubelet's version can stand for several of RKE's version keys."""
    if claimed in catalog.builds:
        return [claimed]
    tagged = [
        build.version
        for build in catalog.builds.values()
        if tag_of(build.images.get("kubernetes", "")) == claimed.text
    ]
    return tagged or catalog.builds_within(claimed)


def _build_of(claims: list[VersionClaim], config: ClusterConfig, rke: Version | None) -> Version:
    """The build that fits the best claim, narrowed by the others where they agree with it."""
    catalog, best = config.catalog, claims[0]
    candidates, is_vague = _builds_meant(best.version, catalog), best.version.is_line
    if not candidates and best.weight is Weight.STATED:
        is_seen = any(claim.version == best.version for claim in claims[1:])
        if is_seen or is_newer_build(best.version, catalog):
            return best.version
        raise unknown_version("--from", "kubernetes", best.version, catalog.builds)
    for claim in claims[1:]:
        if shared := [b for b in _builds_meant(claim.version, catalog) if b in candidates]:
            candidates, is_vague = shared, is_vague and claim.version.is_line
    if is_vague or not candidates:
        return best.version
    pinned = {pin.stock for pin in pins(config)}
    listed = catalog.releases[rke].offers if rke in catalog.releases and rke else ()

    def fit(build: Version) -> tuple[int, bool, Version]:
        return len(pinned & {*catalog.builds[build].images.values()}), build in listed, build

    return max(candidates, key=fit)


def _no_version(config: Source | None) -> NoVersionError:
    where = f"{config.file} does not say" if config else "Nothing here says"
    return NoVersionError(
        f"{where} which Kubernetes version the cluster runs.\n"
        "Find it with `kubectl get nodes`, then pass it, as in --from kubernetes=v1.20.9. "
        "For an RKE cluster you can also put its cluster.rkestate beside the config."
    )


def report_start(start: Start, catalog: Catalog, findings: Findings, step: int) -> None:
    if not start.claims:
        return
    running, best = start.stop.kubernetes, start.claims[0]
    reported = set()
    for claim in start.claims[1:]:
        agrees = running.within(claim.version) or claim.version.within(running)
        if agrees or running in _builds_meant(claim.version, catalog):
            continue
        if (claim.file, claim.version) not in reported:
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
    if running.is_rke2 and not catalog.rke2.newest(running):
        findings.add(
            finding_types.UNKNOWN_VERSION,
            "warning",
            f"{running} is not in the catalog, which is from {catalog.date}. "
            + (
                "The releases on the route may be older than it."
                if running.line in catalog.minors
                else f"Nothing is known of {running.line}: its limits and changes were not checked."
            ),
            "Check its spelling, and take the newest patch release of each minor. "
            "`upgrade-plan catalog update` adds new releases.",
            Location(best.file, best.line),
            step=step,
        )
    if start.distribution.is_rke1 and running not in catalog.builds:
        lack = "is only a minor" if running.is_line else "is not in the catalog"
        findings.add(
            finding_types.UNKNOWN_VERSION,
            "note" if running.is_line else "warning",
            f"{running} {lack}, so the add-ons that run today are not known.",
            "Give the patch release too, as `kubectl get nodes` shows it."
            if running.is_line
            else "Check its spelling, or add it with `upgrade-plan catalog import`.",
            Location(best.file, best.line),
            step=step,
        )


def _consequence(claim: VersionClaim, start: Start) -> tuple[Severity, str, str]:
    running, best = start.stop.kubernetes, start.claims[0]
    check = "Check with `kubectl get nodes` that the route starts in the right place."
    if claim.weight is Weight.DESIRED:
        return (
            "warning",
            "An `rke up` may have stopped half way.",
            f"{check} If you try it again, keep the snapshot from the first try.",
        )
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
