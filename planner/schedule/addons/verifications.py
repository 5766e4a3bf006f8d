"""The commands that fail until an add-on runs its new version."""

from collections.abc import Iterator

from compat.addon_apis import served_apis
from compat.procedures import procedures
from compat.versions import Version, maybe_version
from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.model.connection import READY, Connection
from planner.model.shell import are_shell_words, expecting, literally
from planner.repository.deployers import BY_NAME
from planner.route.route import Upgrade

_RUNNING = "--field-selector 'status.phase!=Succeeded,status.phase!=Failed'"


def verifications(upgrade: Upgrade, connection: Connection) -> Iterator[str]:
    installed, new = upgrade.options.installed, upgrade.new
    if installed.name == "kind":
        yield expecting("kind version", f"{literally(new.text)} ", f"kind {new}")
        return
    if annotation := installed.addon.version_annotation:
        yield _crd_check(installed, annotation, new, connection)
        return
    chart = new if installed.addon.is_rancher_chart else upgrade.options.chart_for(new)
    checks = list(dict.fromkeys(_release_checks(installed, chart, connection))) if chart else []
    images = ("rancher/rancher",) if installed.name == "rancher" else installed.addon.images
    if images and (tag := _tag_pattern(installed, new)):
        names = f"[ /]({'|'.join(map(literally, images))})(-amd64|-arm64)?:"
        query = connection.command(
            "kubectl",
            f"get pods {_scope(installed)} \\\n  {_RUNNING} \\\n  --output jsonpath="
            f"'{{range .items[*]}}{{.metadata.name}} ready={READY} "
            """{.spec.containers[*].image}{"\\n"}{end}'""",
        )
        wanted = f"every pod of {spoken(installed.name, new)} ready, and no older one"
        # A new chart may name its images in another way.
        pattern, has_proof = f"ready=True.*:{tag}", bool(checks)
        checks.append(expecting(query, pattern, wanted, among=names, may_be_empty=has_proof))
    elif chart and not checks and _is_helm_release(installed):
        name = literally((installed.chart or installed.addon.charts[0]).name)
        query = connection.command("helm", f"list {_scope(installed)}")
        pattern = f"deployed.*{name}-v?{literally(chart.text[1:])}[ \\t]"
        among = f"[[:space:]]{name}-v?[0-9]"
        checks.append(expecting(query, pattern, f"chart {chart.text[1:]} deployed", among=among))
    yield from checks or [
        f"# Check that the new pods run {spoken(installed.name, new)}.",
        connection.command("kubectl", f"get pods {_scope(installed)}"),
    ]
    if installed.name == "rancher":
        yield "# In Rancher, check that every cluster becomes Active again."


def _crd_check(
    installed: InstalledAddon, annotation: str, release: Version, connection: Connection
) -> str:
    key = annotation.replace(".", r"\.")
    query = connection.command(
        "kubectl",
        "get crd \\\n  --output jsonpath='{range .items[*]}{.spec.names.kind} "
        f"""{{.metadata.annotations.{key}}}{{"\\n"}}{{end}}'""",
    )
    # The CRD of a kind that a release has dropped can stay behind.
    apis = table.apis if (table := served_apis().get(installed.name)) else {}
    kinds = sorted({name.split()[1] for name, api in apis.items() if api.is_served(release)})
    among = f"^({'|'.join(kinds) or '[^ ]*'}) v[0-9]"
    wanted = f"every CRD of {installed.name} on {release}"
    return expecting(query, f" {literally(release.text)}$", wanted, among=among)


def _release_checks(
    installed: InstalledAddon, chart: Version, connection: Connection
) -> Iterator[str]:
    for pin in installed.releases:
        is_ahead = pin.version and (maybe_version(pin.version.text) or chart) > chart
        if not (pin.holder and pin.is_asked_for) or pin.is_subchart or is_ahead:
            continue
        if check := BY_NAME[pin.deployer].release_check(pin.holder, chart, connection):
            yield check


def _is_helm_release(installed: InstalledAddon) -> bool:
    pins = installed.releases
    return all(not each.is_subchart and BY_NAME[each.deployer].makes_helm_releases for each in pins)


def _tag_pattern(installed: InstalledAddon, release: Version) -> str | None:
    if by_tag := installed.addon.lines_by_tag:
        lines = [literally(tag) for tag, own in by_tag.items() if own.line == release.line]
        return f"v?({'|'.join(lines)})[.]" if lines else None
    return f"([^ ]*[^ .0-9])?{literally(str(release.core))}([^0-9]|$)"


def _scope(installed: InstalledAddon) -> str:
    fixed = procedures().pod_namespaces.get(installed.chart.name if installed.chart else "")
    default = "cattle-system" if installed.name == "rancher" else None
    namespace = fixed or installed.namespace or default
    return f"--namespace {namespace}" if are_shell_words(namespace) else "--all-namespaces"
