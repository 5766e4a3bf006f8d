"""A metrics-server that you deploy yourself. RKE rewrites its own with each release."""

import re
from collections.abc import Iterator
from functools import partial
from math import ceil

from compat.hazards import Severity
from compat.versions import Range, version
from migrations.chart_values import ChartValues
from migrations.deployed import Deployed
from migrations.kubernetes.accounts import ServiceAccount, rules_granting
from migrations.kubernetes.command_line import CommandLine, rollout
from migrations.kubernetes.pods import spec_around
from migrations.kubernetes.scopes import may_share_namespace
from migrations.rule import Context, Fix, Problem, at, installed, rule
from migrations.subjects import Field, Subject
from migrations.wording import listed

_NAME = "metrics-server"
_REPOSITORY = "https://github.com/kubernetes-sigs/metrics-server"
_FLAGS = f"{_REPOSITORY}/blob/v0.7.2/docs/command-line-flags.txt"
_VALUES = f"{_REPOSITORY}/blob/v0.7.2/charts/metrics-server/values.yaml"

_KLOG_FLAGS = (
    "add-dir-header",
    "alsologtostderr",
    "log-backtrace-at",
    "log-dir",
    "log-file",
    "log-file-max-size",
    "logtostderr",
    "one-output",
    "skip-headers",
    "skip-log-headers",
    "stderrthreshold",
)
_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
_MAY_BIND_LOW_PORTS = Range("<0.3.7 || 0.5.0 || 0.5.1")
_PROBES = ("livenessProbe", "readinessProbe", "startupProbe")
_HEALTH_PATHS = ("/livez", "/readyz")
_rule = partial(rule, kinds=None, among=installed(_NAME), due=at(), components=[_NAME])


def _installs(context: Context, since: str) -> list[Deployed]:
    own = (each for each in context.deployed(_NAME) if each.releases or not each.is_bundled)
    return [each for each in own if each.reaches(since)]


def _command_lines(
    subject: Subject, deployed: Deployed, context: Context
) -> Iterator[tuple[Field, CommandLine, ChartValues | None]]:
    """Each with the container that holds it, or with the chart's values and where they stand."""
    for container in deployed.containers_in(subject):
        yield container, CommandLine.of(container), None
    for values in context.values_of(deployed, subject):
        line = CommandLine(values["defaultArgs"], values["args"], values["extraArgs"])
        yield values.home, line, values


@_rule(
    "metrics-server-rbac",
    among=installed(_NAME, also=["ClusterRole"]),
    versions="metrics-server 0.6",
    sources=[
        f"{_REPOSITORY}/pull/937",
        "https://github.com/zalando-incubator/kubernetes-on-aws/pull/5841",
    ],
)
def metrics_server_rbac(subject: Subject, context: Context) -> Iterator[Problem]:
    """metrics-server lacks permission to read nodes/metrics.

    From 0.6 it scrapes another endpoint of the kubelets, which answer 403 without that permission.
    The patch adds it to the role that grants nodes/stats, if nobody else is bound to it, and leaves
    nodes/stats for the pods that are still on the old image.
    """
    installs = _installs(context, "0.6")
    need = "From 0.6, metrics-server reads nodes/metrics"
    remedy = "Grant get on nodes/metrics, or every scrape is refused."
    if subject.kind == "ClusterRole" and _reads(subject, "nodes/stats"):
        containers = context.at(spot for each in installs for spot in each.containers)
        accounts = [ServiceAccount(each, context, cluster_wide=True) for each in containers]
        if any(subject in _roles_to_extend(each) for each in accounts):
            grant = {"apiGroups": [""], "resources": ["nodes/metrics"], "verbs": ["get"]}
            draft = subject["rules"].draft().append(grant)
            fix = Fix("Grant get on nodes/metrics", "none", [draft])
            message = f"{need}, which the ClusterRole {subject.name} does not grant."
            yield Problem(subject["rules"], "blocker", message, remedy, fix)
    # An install that is already on 0.6 may get the permission from a role kept elsewhere.
    for deployed in (each for each in installs if each.crosses("0.6")):
        for container in deployed.containers_in(subject):
            account = ServiceAccount(container, context, cluster_wide=True)
            if not account.may(_reads_metrics) and not _roles_to_extend(account):
                message = (
                    f"{need}, and no ClusterRole in these files gives that to its service "
                    f"account {account.name}. The stock role is system:metrics-server."
                )
                yield Problem(container, "blocker", message, remedy)
        for values in context.values_of(deployed, subject):
            if (create := values.at("rbac", "create")).value is False:
                message = f"{need}, and with rbac.create off the chart does not grant that."
                yield Problem(create, "blocker", message, remedy)


def _reads(role: Subject, resource: str) -> bool:
    entries = rules_granting(role, "", resource, "get")
    return any(not entry["resourceNames"].value for entry in entries)


def _reads_metrics(role: Subject) -> bool:
    return _reads(role, "nodes/metrics")


def _roles_to_extend(account: ServiceAccount) -> list[Subject]:
    roles = [] if account.may(_reads_metrics) else account.own_roles()
    return [role for role in roles if _reads(role, "nodes/stats") and not _reads_metrics(role)]


@_rule(
    "metrics-server-flags",
    versions="metrics-server 0.3 for --source; 0.7 for the klog flags",
    sources=[_FLAGS, f"{_REPOSITORY}/tree/v0.3.0/cmd/metrics-server"],
)
def metrics_server_flags(subject: Subject, context: Context) -> Iterator[Problem]:
    """metrics-server is given a flag that it no longer has.

    It exits at once. The patch drops the klog flags. You have to replace the kubelet settings in
    --source with other flags yourself.
    """
    for deployed in _installs(context, "0.3"):
        for holder, line, _ in _command_lines(subject, deployed, context):
            if source := line.last("source"):
                remedy = (
                    "Remove it, and carry its settings over to --kubelet-port, "
                    "--kubelet-insecure-tls and --kubelet-preferred-address-types."
                )
                message = "metrics-server 0.3 and later have no --source flag."
                yield Problem(source.at, "blocker", message, remedy, topic="source")
            if deployed.reaches("0.7") and (flags := line.named(*_KLOG_FLAGS)):
                names = listed(dict.fromkeys(map(str, flags)))
                lost = "metrics-server 0.7 and later cannot log to a file."
                remarks = [
                    Problem(holder, "warning", lost, "Collect the container's output instead.")
                    for _ in line.named("log-dir", "log-file")[:1]
                ]
                draft = flags[0].at.draft()
                is_removed = line.remove(draft, flags)
                fix = rollout(f"Remove {names}", draft, remarks) if is_removed else None
                message = f"metrics-server 0.7 and later reject {names}."
                yield Problem(flags[0].at, "blocker", message, f"Remove {names}.", fix, "klog")


@_rule(
    "metrics-server-resolution",
    versions="metrics-server 0.5 and 0.7",
    sources=[_FLAGS, f"{_REPOSITORY}/blob/v0.7.2/cmd/metrics-server/app/options/options.go"],
)
def metrics_server_resolution(subject: Subject, context: Context) -> Iterator[Problem]:
    """metrics-server is asked to scrape more often than it accepts.

    From 0.5 it does not start with a --metric-resolution under 10s. From 0.7,
    --kubelet-request-timeout must also be at most 90% of the resolution. The patch sets the
    shortest valid resolution. If you set the timeout too, you choose which one to change.
    """
    for deployed in _installs(context, "0.5"):
        for _, line, values in _command_lines(subject, deployed, context):
            flag = line.last("metric-resolution")
            timeout = line.last("kubelet-request-timeout") if deployed.reaches("0.7") else None
            if not (first := flag or timeout):
                continue
            has_chart_default = values and not values["defaultArgs"].exists
            resolution = _seconds(flag.value if flag else "15s" if has_chart_default else "60s")
            wait = _seconds(timeout.value if timeout else "10s")
            if resolution is None or wait is None:
                if deployed.crosses("0.5") or deployed.crosses("0.7"):
                    message = "This file does not show how often metrics-server scrapes."
                    remedy = (
                        "Check that --metric-resolution is at least 10s and, from 0.7, that "
                        "--kubelet-request-timeout is at most 90% of it."
                    )
                    yield Problem(first.at, "warning", message, remedy, topic="unread")
                continue
            least = max(10, wait * 10 / 9 if deployed.reaches("0.7") else 0)
            if resolution >= least:
                continue
            enough, fix = f"{ceil(least)}s", None
            remedy = f"Set --metric-resolution to {enough} or more"
            if timeout and least > 10:
                remedy += ", or lower --kubelet-request-timeout"
            elif flag and not line.is_script:
                draft = flag.at.draft()
                flag.set(draft, enough)
                fix = rollout(f"Set --metric-resolution to {enough}", draft)
            message = (
                f"metrics-server {deployed.version.line} does not start with a "
                f"--metric-resolution of {resolution:g}s."
            )
            yield Problem(first.at, "blocker", message, f"{remedy}.", fix, enough)


def _seconds(duration: str) -> float | None:
    parts = re.findall(r"(\d+\.?\d*|\.\d+)(ms|us|ns|h|m|s)", duration)
    if not parts or "".join(number + unit for number, unit in parts) != duration:
        return 0 if duration == "0" else None
    return sum(float(number) * _SECONDS[unit] for number, unit in parts)


@_rule(
    "metrics-server-secure-port",
    versions="metrics-server 0.3.7 and 0.5.2; its chart 3.10.0",
    sources=[_FLAGS, _VALUES, "https://github.com/k0sproject/k0s/issues/1396"],
)
def metrics_server_secure_port(subject: Subject, context: Context) -> Iterator[Problem]:
    """metrics-server cannot listen on its port, or its probes or Service use another port.

    Without --secure-port it listens on 443, which only the images 0.5.0 and 0.5.1 can do without
    root. The chart's default became 10250, which the kubelet uses on the host's network. There is
    no patch, because firewalls and network policies have to let the API server reach the new port.
    """
    for deployed in _installs(context, "0.3.7"):
        for holder, line, values in _command_lines(subject, deployed, context):
            flag = line.last("secure-port")
            if values:
                yield from _chart_port(values, flag.value if flag else "", deployed)
                continue
            port = flag.value if flag else "443"
            if not port.isdecimal():
                continue
            if int(port) < 1024 and _cannot_bind_low_ports(holder, deployed):
                message = f"This image of metrics-server cannot listen on {port} without root."
                remedy = (
                    "Set --secure-port=4443, and move the containerPort, the probes and the "
                    "Service's targetPort with it."
                )
                yield Problem(flag.at if flag else holder, "blocker", message, remedy, topic="low")
            for what in _pointing_at_other_ports(holder, port, context):
                message = f"metrics-server listens on {port}, but {what} points at another port."
                remedy = "Use one port for --secure-port, the containerPort and references to it."
                yield Problem(holder, "blocker", message, remedy, topic=what)


def _chart_port(values: ChartValues, flag: str, deployed: Deployed) -> Iterator[Problem]:
    declared = values["containerPort"]
    if deployed.chart and deployed.chart.version < version("3.10.0"):
        return  # RKE2 ran newer images with a much older chart, which has other values
    port = declared.text or ("10250" if deployed.reaches("0.6.3") else "")
    # The charts 3.9.0 and 3.10.0 both hold 0.6.3, and only the second has the new default.
    severity: Severity = "blocker" if declared.text or deployed.reaches("0.6.4") else "warning"
    default = "" if declared.text else ", its default from 3.10.0"
    if flag.isdecimal() and port.isdecimal() and flag != port:
        message = f"--secure-port is {flag}, but the chart declares the port {port}{default}."
        yield Problem(
            values.home, severity, message, f"Set containerPort to {flag}.", topic="chart"
        )
    elif port == "10250" and values.at("hostNetwork", "enabled").value is True:
        message = f"The chart uses port 10250{default}. On the host, the kubelet uses that port."
        remedy = "Set containerPort to a port that is free on the nodes, such as 4443."
        yield Problem(values["hostNetwork"], severity, message, remedy, topic="host")


def _cannot_bind_low_ports(container: Field, deployed: Deployed) -> bool:
    own, shared = container["securityContext"], spec_around(container)["securityContext"]
    user = own["runAsUser"].text or shared["runAsUser"].text
    sysctls = [name.text for name in shared.select("sysctls.*.name")]
    if user == "0" or "net.ipv4.ip_unprivileged_port_start" in sysctls:
        return False
    is_new_or_certain = bool(user) or deployed.previous in _MAY_BIND_LOW_PORTS
    return deployed.version not in _MAY_BIND_LOW_PORTS and is_new_or_certain


def _pointing_at_other_ports(container: Field, port: str, context: Context) -> Iterator[str]:
    spec = spec_around(container)
    ports = spec.select("containers.*.ports.*")
    numbers = {each["name"].text: each["containerPort"].text for each in ports}
    of_sidecars = [each for each in ports if each.parent.parent.path != container.path]
    served = {port, *(each["containerPort"].text for each in of_sidecars)}

    def misses(target: Field) -> bool:
        number = numbers.get(target.text, target.text)
        return number.isdecimal() and number not in served

    for name in _PROBES:
        probe = container[name]
        if any(map(misses, probe.select("httpGet.port") + probe.select("tcpSocket.port"))):
            yield f"its {name}"
    labels = {(each.key, each.text) for each in spec.parent["metadata"]["labels"].entries()}
    for service in context.of_kind("Service"):
        selector = {(each.key, each.text) for each in service["spec"]["selector"].entries()}
        targets = [
            each["targetPort"] if each["targetPort"].text else each["port"]
            for each in service["spec"]["ports"].items()
        ]
        is_here = may_share_namespace(service.namespace, container.subject.namespace)
        if is_here and selector and selector <= labels and targets and all(map(misses, targets)):
            yield f"the Service {service.name}"


@_rule(
    "metrics-server-probes",
    versions="metrics-server 0.4 and 0.5, on Kubernetes below 1.16",
    sources=[f"{_REPOSITORY}/blob/v0.7.2/README.md", _VALUES],
)
def metrics_server_probes(subject: Subject, context: Context) -> Iterator[Problem]:
    """metrics-server rejects the kubelet's health probes.

    Below Kubernetes 1.16, /livez and /readyz have to be exempted from authorization by a flag, or
    the pod never becomes ready. The patch exempts those two and whatever else the probes ask for.
    """
    name = "authorization-always-allow-paths"
    for deployed in _installs(context, "0.4"):
        if context.reaches("1.16") or deployed.reaches("0.6"):
            continue
        for holder, line, values in _command_lines(subject, deployed, context):
            paths = [holder[probe]["httpGet"]["path"].text.partition("?")[0] for probe in _PROBES]
            allowed = {path for flag in line.named(name) for path in flag.value.split(",")}
            probed = [path for path in _HEALTH_PATHS if values or path in paths]
            if not (refused := [path for path in probed if path not in allowed]):
                continue
            wanted = dict.fromkeys(each for each in (*_HEALTH_PATHS, *paths) if each)
            added = ",".join(path for path in wanted if path not in allowed)
            flag = line.last(name)
            draft, fix = (flag.at if flag else line.end or holder).draft(), None
            if flag and not line.is_script:
                flag.set(draft, f"{flag.value},{added}".lstrip(","))
            else:
                line.add(draft, f"--{name}={added}")
            if draft.operations:
                fix = rollout("Let the probes through", draft)
            message = f"Below Kubernetes 1.16 metrics-server refuses probes of {listed(refused)}."
            yield Problem(holder, "blocker", message, f"Pass --{name}={added}.", fix)
