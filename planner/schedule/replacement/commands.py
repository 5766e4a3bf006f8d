"""What an operator runs in each phase: the checks before, the tests after, and the way back."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from migrations.chart_pin import ChartPin
from migrations.documents.editor import written
from migrations.documents.values import Json
from migrations.ingress.controller import Nginx
from migrations.ingress.ingresses import IngressPath
from planner.model.connection import Connection
from planner.model.plan import Command, Phase
from planner.model.shell import awaiting, comment, name_or_required, one_line
from planner.schedule.replacement import scripts


def keeping(pin: ChartPin | None) -> dict[str, str]:
    """The annotations that keep an object when the release that it came with no longer has it."""
    notes = {"helm.sh/resource-policy": "keep"}
    if pin and (pin.deployer == "argocd" or pin.is_subchart):
        notes["argocd.argoproj.io/sync-options"] = "Prune=false,Delete=false"
    return notes


class Workload(NamedTuple):
    kind: str
    name: str
    namespace: str | None

    @property
    def reference(self) -> str:
        kind = "daemonset" if self.kind == "DaemonSet" else "deployment"
        return (
            f"{kind}/{name_or_required(self.name, 'CONTROLLER', 'the name of the old controller')}"
        )


class Runbook(NamedTuple):
    nginx: Nginx
    connection: Connection
    old: Workload
    new: Workload
    paths: Sequence[IngressPath]
    keep: dict[str, str]

    def _kubectl(self, *words: str) -> str:
        namespace = _namespace_word(self.old.namespace)
        return self.connection.command("kubectl", f"--namespace {namespace}", *words)

    def _class(self, verb: str, *words: str) -> str:
        names = " ".join(
            name_or_required(e, "CLASS", "the IngressClass") for e in self.nginx.class_names
        )
        return self.connection.command("kubectl", verb, "ingressclass", names, *words)

    def rolled_out(self, workload: Workload) -> Command:
        return Command(
            "verify", self._kubectl("rollout status", workload.reference, "--timeout=10m")
        )

    def exists(self) -> Command:
        query = self._kubectl("get", self.new.reference, "--output name")
        return Command("verify", awaiting(query, "[/]", f"{self.new.name} to be installed"))

    def has_argument(self, workload: Workload, argument: str, wanted: str) -> Command:
        fields = (
            "{.spec.template.spec.containers[0].args} {.spec.template.spec.containers[0].ports}"
        )
        query = self._kubectl("get", workload.reference, f"\\\n    --output jsonpath='{fields}'")
        return Command("verify", awaiting(f"{query} |\n    grep -o -- '{argument}'", ".", wanted))

    def has_address(self) -> Command:
        query = self._kubectl(f"get service {self.new.name} --no-headers")
        return Command(
            "verify", awaiting(f"{query} | grep -v '<pending>'", " LoadBalancer ", "an address")
        )

    def class_exists(self) -> Command:
        return Command("verify", self._class("get"))

    def is_gone(self) -> Command:
        query = self._kubectl("get", self.old.reference, "--ignore-not-found --output name")
        return Command(
            "verify", awaiting(f"{{ {query} && echo gone; }}", "^gone$", "ingress-nginx to be gone")
        )

    def hand_class_to(
        self, release: str | None, namespace: str | None, phase: Phase
    ) -> Iterator[Command]:
        """Helm takes over an object only if that names the release. None leaves the owner."""
        notes = [f"{key}={text}" for key, text in self.keep.items()]
        if release is not None:
            owner = name_or_required(release, "RELEASE", "the Helm release that gets the class")
            notes.append(f"meta.helm.sh/release-name={owner}")
            notes.append(f"meta.helm.sh/release-namespace={_namespace_word(namespace)}")
        purpose = "The IngressClass changes hands, and must not be deleted on the way:"
        script = self._class("annotate", "--overwrite \\\n ", " \\\n  ".join(notes))
        return _explained(phase, purpose, script)

    @property
    def _listing(self) -> str:
        return self.connection.command("kubectl", "get ingress --all-namespaces")

    def unread_annotations(self) -> Iterator[Command]:
        """Operators and admission policies write annotations that no file shows."""
        purpose = (
            "This lists the cluster's annotations that Traefik ignores or only imitates, also "
            "those that no file shows. Go on only when you have dealt with each one."
        )
        return _explained("prepare", purpose, scripts.search(self._listing, self.nginx))

    def comparison(self, phase: Phase) -> Iterator[Command]:
        """Through port-forwards, so that it works before Traefik can be reached from outside."""
        old, new = (self._kubectl("port-forward", e.reference) for e in (self.old, self.new))
        script = scripts.comparison(self._asking, old, new, self.nginx)
        purpose = (
            "Request every host and path from both controllers. < is ingress-nginx, > is Traefik."
        )
        return _explained(phase, purpose, script)

    @property
    def _asking(self) -> str:
        return scripts.asking(self._listing, self.paths)

    @property
    def _record(self) -> str:
        return f'"$HOME/answers-before-{self.new.name}.txt"'

    def record_answers(self) -> Iterator[Command]:
        purpose = "From a client outside the cluster, record what each address answers today."
        script = f"({self._asking}\n  ask > {self._record} && grep -qv ' 000 ' {self._record})"
        return _explained("prepare", purpose, script)

    def same_answers(self) -> Iterator[Command]:
        purpose = "From the same client, check that each address still answers the same."
        return _explained("verify", purpose, f"({self._asking}\n  ask | diff {self._record} -)")


def _explained(phase: Phase, purpose: str, script: str) -> Iterator[Command]:
    yield Command(phase, comment(purpose))
    yield Command(phase, script)


def _namespace_word(namespace: str | None) -> str:
    return name_or_required(namespace, "NAMESPACE", "the namespace of ingress-nginx")


def by_hand(what: str, values: Iterable[tuple[str, Json]] = ()) -> Iterator[Command]:
    """`values` are by the name of their chart."""
    yield Command("run", comment(what))
    for chart, own in values:
        if own:
            lines = (f"#   {one_line(line)}" for line in written(own).splitlines())
            yield Command("run", "\n".join([f"# In the values of {one_line(chart)}:", *lines]))
