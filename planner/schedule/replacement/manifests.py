"""An ingress-nginx in plain manifests, read into the form that its chart's values have."""

import re
from collections.abc import Iterator
from itertools import pairwise

from compat.records import replace
from migrations.chart_values import with_value
from migrations.documents.values import Json, KeyPath
from migrations.ingress.addresses import SERVICE_SPEC_KEYS, USUAL_PORTS
from migrations.ingress.controller import CLASS, CONFIG, FLAGS, Nginx
from migrations.ingress.fate import blocker
from migrations.kubernetes.scopes import may_share_namespace
from migrations.subjects import Field, Subject
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.view import ClusterView
from planner.model.findings import Location
from planner.repository.built import BuiltObjects
from planner.schedule.replacement.dependant import Dependant
from planner.schedule.replacement.deployed import objects_of, place_of

_SERVICE, _HOST_PORT = ("controller", "service"), ("controller", "hostPort")
_OF_THE_POD = ("hostNetwork", "nodeSelector", "tolerations", "priorityClassName")
_NAMES_THE_OWNER = re.compile(r"app$|app\.kubernetes\.io/|(meta\.)?helm\.sh/|kubectl\.")


class ManifestReading:
    """That of one workload, as one overlay builds it."""

    def __init__(self, installed: InstalledAddon, view: ClusterView, built: BuiltObjects) -> None:
        self._installed, self._view, self._built = installed, view, built
        self._fields: dict[KeyPath, Field] = {}
        self.values: Json = {}
        self.gaps: list[Dependant] = []
        self.name, self.kind, self.namespace = "", "Deployment", installed.namespace

    def locate(self, path: KeyPath) -> Location:
        own = (at for known, at in self._fields.items() if path and known[: len(path)] == path)
        at = next(own, None)
        return self._place(at) if at else self._view.location_of_addon(self._installed)

    def read(self, container: Field, nginx: Nginx) -> None:
        workload, pod = container.subject, container.parent.parent
        self.name, self.kind = workload.name, workload.kind
        self.namespace = workload.namespace or self.namespace
        self._read_flags(container)
        nginx = replace(nginx, values=self.values)
        self._read_config(nginx.flag("configmap"), container)
        self._read_classes(nginx.controller_class)
        if workload.kind == "DaemonSet":
            self._set(("controller", "kind"), workload["kind"])
        self._set(("controller", "replicaCount"), workload["spec"]["replicas"])
        for key in _OF_THE_POD:
            self._set(("controller", key), pod[key])
        schemes = self._read_ports(container, nginx)
        self._read_services(pod, schemes)

    def _set(self, path: KeyPath, origin: Field, value: Json = None) -> None:
        value = origin.value if value is None else value
        if value is not None:
            self._fields[path], self.values = origin, with_value(self.values, path, value)

    def _place(self, at: Field) -> Location:
        return place_of(at, self._view, self._built)

    def _miss(self, at: Field, detail: str, remedy: str) -> None:
        self.gaps.append(Dependant(self._place(at), blocker(detail, remedy)))

    def _beside(self, workload: Subject, kind: str) -> list[Subject]:
        """Without those that only another overlay builds."""
        every = objects_of(kind, self._view, self._built)
        near = [each for each in every if may_share_namespace(each.namespace, workload.namespace)]
        tops = {e: build.top for e in (workload, *near) if (build := self._built.build_of(e))}
        own = {each.address for each in near if tops.get(each) is tops.get(workload)}
        return [e for e in near if tops.get(e) is tops.get(workload) or e.address not in own]

    def _read_flags(self, container: Field) -> None:
        words = [*container["command"].items(), *container["args"].items()]
        for word, following in pairwise([*words, None]):
            if word and (flag := re.fullmatch("--([^=]+)(=?)(.*)", word.text, re.DOTALL)):
                name, equals, text = flag.groups()
                if not equals and following and not following.text.startswith("-"):
                    text = following.text
                if text or not equals:  # --name= asks for the default
                    self._set((*FLAGS, name), word, text)

    def _read_config(self, reference: str, container: Field) -> None:
        if not (name := reference.rpartition("/")[2]):
            return
        workload = container.subject
        found = self._built.named("ConfigMap", name, workload.namespace, workload)
        found = found or [each for each in self._beside(workload, "ConfigMap") if each.name == name]
        if not found:
            detail = "No file has the ConfigMap of ingress-nginx, so its settings were not read."
            self._miss(container["args"], detail, "Add it to the files, and refresh the plan.")
        for entry in (each for config in found for each in config["data"].entries()):
            self._set((*CONFIG, entry.key), entry)

    def _read_classes(self, controller: str) -> None:
        classes = objects_of("IngressClass", self._view, self._built)
        own = {e.name: e for e in classes if e["spec"]["controller"].text == controller}
        if own:
            first, *aliases = own.values()
            self._set((*CLASS, "name"), first["metadata"]["name"])
            if aliases:
                self._set((*CLASS, "aliases"), aliases[0]["metadata"]["name"], list(own)[1:])

    def _read_ports(self, container: Field, nginx: Nginx) -> dict[str, str]:
        """Returns the scheme for each name and number by which a Service can mean a port."""
        schemes = {nginx.flag(f"{e}-port") or str(usual): e for e, usual in USUAL_PORTS.items()}
        on_host = {}
        for port in container["ports"].items():
            if scheme := schemes.get(port["containerPort"].text):
                schemes[port["name"].text] = scheme
                if port["containerPort"].value != USUAL_PORTS[scheme]:
                    self._set(("controller", "containerPort", scheme), port["containerPort"])
            if port["hostPort"].value and scheme and not port["hostIP"].text:
                on_host[scheme] = port["hostPort"]
            elif port["hostPort"].value:
                self._miss_host_port(port["hostPort"])
        for scheme, at in on_host.items():
            if len(on_host) < len(USUAL_PORTS):  # the chart has both or neither
                self._miss_host_port(at)
            else:
                self._set((*_HOST_PORT, "enabled"), at, True)
                self._set((*_HOST_PORT, "ports", scheme), at)
        return schemes

    def _miss_host_port(self, at: Field) -> None:
        detail = "This host port was not carried over, so its clients would lose their routes."
        self._miss(at, detail, "Set hostPort, and any hostIP, under ports in Traefik's values.")

    def _read_services(self, pod: Field, schemes: dict[str, str]) -> None:
        labels = {each.key: each.text for each in pod.parent["metadata"]["labels"].entries()}
        services = [
            each
            for each in self._beside(pod.subject, "Service")
            if (selector := each["spec"]["selector"].entries())
            and all(labels.get(e.key) == e.text for e in selector)
            and any(_target_of(port) in schemes for port in each["spec"]["ports"].items())
        ]
        services.sort(key=lambda each: each["spec"]["type"].text in ("", "ClusterIP"))
        if services:
            self._read_service(services[0], schemes)
        else:
            self._set((*_SERVICE, "enabled"), pod, False)
        for each in services[1:]:
            self._miss(
                each["metadata"]["name"],
                f"{each.label} leads to ingress-nginx too, and only {services[0].label} was "
                "carried over. Its clients would lose their routes.",
                "Add it, with its limits, under service.additionalServices in Traefik's values.",
            )
        is_on_nodes = pod["hostNetwork"].value or pod.select("containers.*.ports.*.hostPort")
        if not (services or is_on_nodes):
            self._miss(
                pod.subject["metadata"]["name"],
                "No file has a Service or a host port for ingress-nginx, so it is not known how "
                "clients reach it, or which of them may.",
                "Add its Service to the files, and refresh the plan.",
            )

    def _read_service(self, service: Subject, schemes: dict[str, str]) -> None:
        spec = service["spec"]
        self._set((*_SERVICE, "type"), spec["type"], spec["type"].text or "ClusterIP")
        for key in SERVICE_SPEC_KEYS:
            self._set((*_SERVICE, key), spec[key])
        for key in ("annotations", "labels"):
            for each in service["metadata"][key].entries():
                if not _NAMES_THE_OWNER.match(each.key):
                    self._set((*_SERVICE, key, each.key), each)
        left = set(USUAL_PORTS)
        for port in spec["ports"].items():
            scheme = schemes.get(_target_of(port), "")
            if scheme not in left:
                detail = "This port was not carried over, so its clients would lose their routes."
                self._miss(port, detail, "Add it under ports in Traefik's values.")
                continue
            left.remove(scheme)
            self._set((*_SERVICE, "nodePorts", scheme), port["nodePort"])
            if port["port"].value != USUAL_PORTS[scheme]:
                self._set((*_SERVICE, "ports", scheme), port["port"])
        for scheme in sorted(left):
            self._set((*_SERVICE, f"enable{scheme.title()}"), spec["ports"], False)


def read_manifests(
    installed: InstalledAddon, nginx: Nginx, view: ClusterView
) -> Iterator[ManifestReading]:
    """At least one."""
    built = BuiltObjects(view.builds, view.asked_for)
    containers = list(_built_containers(installed, view, built))
    for container in containers:
        reading = ManifestReading(installed, view, built)
        reading.read(container, nginx)
        yield reading
    if not containers:
        reading = ManifestReading(installed, view, built)
        reading.values = with_value({}, (*_SERVICE, "enabled"), False)
        fate = blocker(
            "No file has the Deployment or DaemonSet of ingress-nginx, so its settings and its "
            "Service were not read.",
            "Add its manifests to the files, and refresh the plan.",
        )
        reading.gaps.append(Dependant(reading.locate(()), fate))
        yield reading


def _built_containers(
    installed: InstalledAddon, view: ClusterView, built: BuiltObjects
) -> Iterator[Field]:
    """An image may be written in a patch, so the workload is found by its name too."""
    for written in map(view.field_at, installed.containers):
        own = written.subject
        alike = objects_of(own.kind, view, built) if own.is_object else []
        same = [each for each in alike if each.address == own.address]
        for workload in same or [each for each in alike if each.name == own.name]:
            containers = workload.root.select("spec.template.spec.containers.*")
            yield from (each for each in containers if each["name"].text == written["name"].text)


def _target_of(port: Field) -> str:
    return port["targetPort"].text or port["port"].text
