"""What an operator runs in each phase: the checks before, the tests after, and the way back."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from compat.replacements import ReplacementFacts
from migrations.chart_pin import ChartPin
from migrations.documents.editor import written
from migrations.documents.values import Json
from migrations.ingress.controller import Nginx
from migrations.ingress.ingresses import IngressPath
from planner.model.connection import Connection
from planner.model.plan import Command, Phase
from planner.model.shell import awaiting, comment, name_or_required, one_line

_MOST_ROUTES = 40
"""The cluster lists the rest."""
_PLAIN_ROUTE = re.compile(r"[a-z0-9*][a-z0-9.-]* /[\w./~-]*", re.ASCII)
_ROUTES = (
    '{{range .items}}{{range .spec.rules}}{{$host := or .host "no-host.invalid"}}{{with .http}}'
    '{{range .paths}}{{$host}} {{or .path "/"}}{{"\\n"}}{{end}}{{end}}{{end}}{{end}}'
)
_ANNOTATIONS = (
    "{{range .items}}{{$it := .}}{{range $name, $_ := .metadata.annotations}}"
    '{{or $it.spec.ingressClassName "-"}} {{$it.metadata.namespace}}/{{$it.metadata.name}} '
    '{{$name}}{{"\\n"}}{{end}}{{end}}'
)
_ANSWER = "%{http_code} certificate=%{ssl_verify_result} %{redirect_url}"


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
    facts: ReplacementFacts
    nginx: Nginx
    connection: Connection
    old: Workload
    new: Workload
    paths: Sequence[IngressPath]
    keep: dict[str, str]

    @property
    def _namespace(self) -> str:
        return name_or_required(self.old.namespace, "NAMESPACE", "the namespace of ingress-nginx")

    def _kubectl(self, *words: str) -> str:
        return self.connection.command("kubectl", f"--namespace {self._namespace}", *words)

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

    def hand_class_to(self, release: str | None, phase: Phase) -> Iterator[Command]:
        """Helm takes over an object only if that names the release. None leaves the owner."""
        notes = [f"{key}={text}" for key, text in self.keep.items()]
        if release is not None:
            owner = name_or_required(release, "RELEASE", "the Helm release that gets the class")
            notes += [
                f"meta.helm.sh/release-name={owner}",
                f"meta.helm.sh/release-namespace={self._namespace}",
            ]
        yield Command(
            phase, "# The IngressClass changes hands, and must not be deleted on the way:"
        )
        yield Command(phase, self._class("annotate", "--overwrite \\\n ", " \\\n  ".join(notes)))

    def unread_annotations(self) -> Iterator[Command]:
        """Operators and admission policies write annotations that no file shows."""
        lost = (e for e in self.facts.lost if e.severity == "blocker" and not e.values)
        names = [
            *(name for each in lost for name in each.names if "snippet" not in name),
            "[a-z]*-snippet",
        ]
        classes = "|".join(
            ["-", *(re.sub(r"[^\w-]", ".", each) for each in self.nginx.class_names)]
        )
        query = self.connection.command("kubectl", "get ingress --all-namespaces")
        yield Command(
            "prepare",
            comment(
                "This lists the cluster's annotations that Traefik ignores or only imitates, also "
                "those that no file shows. Go on only when you have dealt with each one."
            ),
        )
        pattern = f"^({classes}) .* {self.facts.prefix.replace('.', '[.]')}({'|'.join(names)})$"
        yield Command(
            "prepare",
            f"(found=$({query} \\\n    --output go-template='{_ANNOTATIONS}') &&\n"
            f"  ! echo \"$found\" | grep -E '{pattern}')",
        )

    def _ask(self) -> str:
        """Defines `ask`, which prints the answer to each route. Its arguments go to curl."""
        known = dict.fromkeys(f"{each.host} {each.path or '/'}" for each in self.paths)
        listed = [shlex.quote(each) for each in known if _PLAIN_ROUTE.fullmatch(each)][
            :_MOST_ROUTES
        ]
        own = "".join(f" \\\n    {each}" for each in listed)
        query = self.connection.command("kubectl", "get ingress --all-namespaces")
        return (
            f"routes=$({query} \\\n    --output go-template='{_ROUTES}') || exit\n"
            f"  routes=$(printf '%s\\n' \"$routes\"{own} |\n"
            "    sed -e 's/^[*]/any/' -e 's/[][()*+?^$|\\\\].*//' | grep ' /' | sort -u)\n"
            "  [ -n \"$routes\" ] || { echo 'FAILED: there is no route to test'; exit 1; }\n"
            '  ask() { echo "$routes" | while read -r host route; do for scheme in http https; do\n'
            '    echo "$scheme://$host$route $(curl --silent --insecure --globoff --max-time 15 '
            '"$@" \\\n'
            f"      --output /dev/null --write-out '{_ANSWER}' \\\n"
            "      \"$scheme://$host$route\" | sed -e 's/?.*//' -e 's|/$||' -e 's/^308/301/')\"\n"
            "  done; done; }"
        )

    def comparison(self, phase: Phase) -> Iterator[Command]:
        """Through port-forwards, so that it works before Traefik can be reached from outside."""
        ports = (self.nginx.at("controller.containerPort")[e].text for e in ("http", "https"))
        http, https = (
            e if e.isdecimal() else usual for e, usual in zip(ports, ("80", "443"), strict=True)
        )
        forwards = (
            self._kubectl("port-forward", self.old.reference, f"18080:{http} 18443:{https}"),
            self._kubectl("port-forward", self.new.reference, "28080:8000 28443:8443"),
        )
        more = " --haproxy-protocol" * self.nginx.is_on("use-proxy-protocol")
        asks = [
            f"ask{more} --noproxy '*' --connect-to :80:127.0.0.1:{n}8080 --connect-to "
            f":443:127.0.0.1:{n}8443"
            for n in (1, 2)
        ]
        yield Command(
            phase,
            "# Request every host and path from both controllers. < is ingress-nginx, > is "
            "Traefik.",
        )
        yield Command(
            phase,
            f"({self._ask()}\n"
            f"  {forwards[0]} >/dev/null & old=$!\n  {forwards[1]} >/dev/null & new=$!\n"
            '  answers=$(mktemp); trap \'kill $old $new; rm "$answers"\' EXIT; sleep "${WAIT:-5}"\n'
            f'  {asks[0]} > "$answers"\n'
            "  grep -qv ' 000 ' \"$answers\" || { echo 'FAILED: ingress-nginx did not answer'; "
            "exit 1; }\n"
            f'  {asks[1]} |\n    diff "$answers" -)',
        )

    @property
    def _record(self) -> str:
        return f'"$HOME/answers-before-{self.new.name}.txt"'

    def record_answers(self) -> Iterator[Command]:
        yield Command(
            "prepare",
            "# From a client outside the cluster, record what each address answers today.",
        )
        yield Command(
            "prepare", f"({self._ask()}\n  ask > {self._record} && grep -qv ' 000 ' {self._record})"
        )

    def same_answers(self) -> Iterator[Command]:
        yield Command(
            "verify", "# From the same client, check that each address still answers the same."
        )
        yield Command("verify", f"({self._ask()}\n  ask | diff {self._record} -)")


def by_hand(what: str, values: Iterable[tuple[str, Json]] = ()) -> Iterator[Command]:
    """`values` are by the name of their chart."""
    yield Command("run", comment(what))
    for chart, own in values:
        if own:
            lines = (f"#   {one_line(line)}" for line in written(own).splitlines())
            yield Command("run", "\n".join([f"# In the values of {chart}:", *lines]))
