"""What a plan had to assume about the parts that an RKE2 or K3s cluster runs."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from compat.versions import Version, version
from migrations.wording import listed
from planner.distributions.distribution import Given
from planner.distributions.parts import Parts
from planner.model.findings import unassessed
from planner.model.plan import Unassessed


def assumptions(parts: Parts, given: Given) -> Iterator[Unassessed]:
    if "kubernetes" not in given.today:
        return
    start = version(given.today["kubernetes"])
    yield from _of_config(parts, start)
    yield from _of_datastore(parts, given)
    yield from _of_versions(parts, start, given)


def _of_datastore(parts: Parts, given: Given) -> Iterator[Unassessed]:
    """Only where the route would be another with etcd."""
    facts = parts.facts
    route = [version(e["kubernetes"]) for e in (given.today, *given.states) if "kubernetes" in e]
    skips = (facts.skips_etcd_stop(*move) is not False for move in pairwise(route))
    if parts.config.datastore(facts.name) == "sqlite" and any(skips):
        yield unassessed(
            "missing-input",
            "The config sets neither `cluster-init` nor `datastore-endpoint`, so SQLite is "
            "assumed. The route leaves out a stop that embedded etcd needs.",
            "If `kubectl get nodes` shows the role etcd, add `cluster-init: true` to the first "
            "server's config and plan again.",
        )


def _of_config(parts: Parts, start: Version) -> Iterator[Unassessed]:
    facts, config = parts.facts, parts.config
    if not (config.nodes or config.is_provisioned):
        reason = (
            f"There is no {facts.title} config, so its default add-ons are assumed and no setting "
            "was checked."
        )
        if replaced := parts.replaced(start):
            own = sorted({name for names in replaced.values() for name in names})
            reason += (
                f" You install {listed(own)} yourself, so the bundled {listed(replaced)} "
                f"{'are' if len(replaced) > 1 else 'is'} taken to be off."
            )
        remedy = (
            f"Copy a server's /etc/rancher/{facts.name}/config.yaml to etc/rancher/{facts.name}/ "
            "here, and add any flags from its command line as keys. Replace its tokens and logins "
            "with placeholders first."
        )
        yield unassessed("missing-input", reason, remedy)
    for key, default in facts.bundle.defaults.items():
        if parts.is_guessed(key) and not parts.seen.earlier:
            yield unassessed(
                "missing-input",
                f"`{key}` is not set, so {default.later} is assumed. A cluster that was built "
                f"before {default.since} runs {default.value} instead.",
                f"Set `{key}` in the servers' config to the one that runs.",
            )


def _of_versions(parts: Parts, start: Version, given: Given) -> Iterator[Unassessed]:
    facts = parts.facts

    def lacking(state: Mapping[str, str]) -> list[str]:
        return [e.name for e in parts.at(version(state["kubernetes"])) if e.name not in state]

    is_loose = len(facts.named(start)) > 1
    if newest := parts.channels.get(start):
        yield unassessed(
            "missing-input",
            f"Only the minor {start} is known. Its channel leads to the newest release, so the "
            f"cluster is taken to run {newest}.",
            "Check that with `kubectl get nodes`. If it runs another, pass it with --from.",
        )
    elif is_loose and (names := lacking(given.today)):
        yield unassessed(
            "missing-input",
            f"{start} can be several releases of {facts.title}, so today's version of "
            f"{listed(names)} is not known.",
            "Pass the full version with --from, as `kubectl get nodes` shows it.",
        )
    states = [each for each in (given.today, *given.states) if "kubernetes" in each]
    gaps = dict.fromkeys(each["kubernetes"] for each in states if lacking(each))
    if releases := [each for each in gaps if not (is_loose and each == start.text)]:
        yield unassessed(
            "not-in-catalog",
            f"The catalog does not have the versions of all that {facts.title} "
            f"{listed(releases)} {'bundle' if releases[1:] else 'bundles'}.",
            f"Read the release notes of {facts.title} for changes to its add-ons.",
        )
