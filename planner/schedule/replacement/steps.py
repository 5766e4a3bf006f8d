"""Work out each phase of a replacement: its patches, its commands and its findings."""

from collections.abc import Iterator

from compat.versions import Version
from migrations.chart_values import with_value
from migrations.documents.values import Json, dotted, same
from migrations.ingress.addresses import publishing
from migrations.ingress.controller import CLASS, FLAGS
from migrations.ingress.fate import Fate, blocker, warning
from migrations.ingress.translation import PROVIDER
from migrations.subjects import Field, field_of
from migrations.wording import listed
from planner.cluster.addons.installed import number
from planner.model.connection import Connection
from planner.model.decisions import Decisions
from planner.model.findings import Location
from planner.model.plan import Command
from planner.model.shell import comment
from planner.repository.deployers import BY_NAME
from planner.repository.deployers.swaps import (
    NewRelease,
    add_release,
    remove_release,
)
from planner.route.replacement import Replacement
from planner.schedule.replacement.commands import Runbook, Workload, by_hand, keeping
from planner.schedule.replacement.patcher import LaidPhase, Patcher
from planner.schedule.replacement.patches import PhaseEdits, leaves
from planner.schedule.replacement.study import Study

_CHANGED_BY_PHASES = {"enabled", "type", "hostPort"}
_ON = with_value({}, (*PROVIDER, "enabled"), True)


class Phases:
    """Those of one install. Each goes by what the files hold, so it can be worked out again."""

    def __init__(self, study: Study, decisions: Decisions, connection: Connection) -> None:
        self.study, self.files = study, Patcher(study, decisions)
        self.old, self.controller, self.new = study.old, study.controller, study.translation
        self.nginx, self.facts = self.new.nginx, study.old.facts
        controller, kind = self.controller, self.nginx.at("controller.kind").text
        workloads = (
            Workload(controller.kind, controller.name, controller.namespace),
            Workload(kind or controller.kind, self.old.new_name, controller.namespace),
        )
        paths = [at for each in self.new.ingresses if not each.is_off for at in each.paths]
        self.runbook = Runbook(
            self.facts, self.nginx, connection, *workloads, paths, keeping(controller.pin)
        )

    def lay(self, phase: Replacement, step: int) -> LaidPhase:
        self.phase, self.step = phase, step
        makers = {"install": self._install, "serve": self._serve, "cut-over": self._cut_over}
        return makers.get(phase.stage, self._remove)()

    # The phases

    def _install(self) -> LaidPhase:
        old, facts, book = self.old, self.facts, self.runbook
        laid = LaidPhase(
            self.phase,
            self.step,
            f"Install Traefik {number(self.study.traefik)} beside {old.title}",
        )
        keep = with_value({}, (*CLASS, "annotations"), book.keep) if self.nginx.owns_class else {}

        def edit(edits: PhaseEdits) -> None:
            if old.installed is None:
                laid.restarts_by_hand = not edits.choose_controllers([facts.old, facts.new])
                if not self.files.is_ours(pin := self.files.new_pin()):
                    edits.set_values(pin, old.new_name, self.new.values)
            elif self.files.new_pin() is None:
                chart = facts.chart
                new = NewRelease(
                    old.new_name,
                    facts.new,
                    chart.repository,
                    number(chart.version),
                    self.new.values,
                )
                add_release(self.files.old_pin(), new, edits.edits)
            self.files.set_old(edits, keep)

        how = (
            f"Install the chart {facts.new} {number(facts.chart.version)} from "
            f"{facts.chart.repository} as {old.new_name}, in the namespace of {old.title}."
        )
        if old.installed is None:
            how = (
                f"Set {facts.rke2.key} to [{facts.old}, {facts.new}] on every server, after "
                f"the values."
            )
        self.files.patch(laid, "Add Traefik, serving nothing yet", edit, how, self.new.values, keep)
        if laid.restarts_by_hand:
            self._set_key_by_hand(laid, f"[{facts.old}, {facts.new}]")
        laid.commands += [*self._install_notes(), book.exists(), book.rolled_out(book.new)]
        return laid

    def _serve(self) -> LaidPhase:
        laid, book = (
            LaidPhase(self.phase, self.step, f"Serve the routes of {self.old.title} from both"),
            self.runbook,
        )
        self._report_drift()
        is_beside = not self.new.releasing
        values = with_value(_ON, (), self.new.exposing if is_beside else {})
        moves_class = self.nginx.owns_class
        releasing = with_value({}, (*CLASS, "enabled"), False) if moves_class else {}
        goes_to_helm = True

        def edit(edits: PhaseEdits) -> None:
            nonlocal goes_to_helm
            self.files.set_new(edits, values)
            if moves_class:
                goes_to_helm = edits.add_classes(
                    self.files.old_pin_if_any(), self.files.new_pin(), self.nginx
                )
            self.files.set_old(edits, releasing)

        how = (
            f"Keep the IngressClass {self.nginx.class_name} as a manifest of its own, and set "
            f"these values."
        )
        self.files.patch(laid, "Let Traefik serve the same Ingresses", edit, how, values, releasing)
        laid.commands += book.unread_annotations()
        if moves_class and (self.controller.pin or not self.old.installed):
            laid.commands += self._hand_class_over(goes_to_helm and bool(laid.patches))
        argument = "providers.kubernetesingressnginx.controllerClass"
        laid.commands += [
            book.has_argument(book.new, argument, "the new values"),
            book.rolled_out(book.new),
        ]
        laid.commands += [book.class_exists(), *book.comparison("verify")]
        return laid

    def _cut_over(self) -> LaidPhase:
        laid, book = (
            LaidPhase(self.phase, self.step, f"Cut over from {self.old.title} to Traefik"),
            self.runbook,
        )
        self._report_drift()
        exposed = field_of(with_value(self.files.values_now(), (), self.new.exposing))
        status = publishing(exposed)
        values = with_value(self.new.exposing, (), status)
        silence = with_value({}, (*FLAGS, "update-status"), "false") if status else {}
        releasing = with_value(self.new.releasing, (), silence)

        def edit(edits: PhaseEdits) -> None:
            self.files.set_new(edits, values)
            self.files.set_old(edits, releasing)

        self.files.patch(
            laid, "Send the traffic to Traefik", edit, "Set these values.", values, releasing
        )
        self.study.report_mentions(self.step)
        laid.commands += [
            *book.comparison("prepare"),
            *book.record_answers(),
            *self._traffic(exposed),
        ]
        if exposed["ports"]["web"]["hostPort"].value:
            laid.commands.append(book.has_argument(book.new, "hostPort", "the host ports"))
        if status:
            laid.commands.append(
                book.has_argument(book.new, "ingressnginx.publish", "the new values")
            )
        if exposed["service"]["spec"]["type"].text == "LoadBalancer":
            laid.commands.append(book.has_address())
        laid.commands += [
            book.rolled_out(book.old),
            book.rolled_out(book.new),
            *book.same_answers(),
        ]
        return laid

    def _remove(self) -> LaidPhase:
        laid, book, old = (
            LaidPhase(self.phase, self.step, f"Remove {self.old.title}"),
            self.runbook,
            self.old,
        )

        def edit(edits: PhaseEdits) -> None:
            self.files.require_new()
            if old.installed is None:
                laid.restarts_by_hand = not edits.choose_controllers([self.facts.new])
            else:
                remove_release(self.files.old_pin(), old.new_name, edits.edits)
                edits.require_unpatched()

        how = f"Uninstall {old.title}, and leave its IngressClass."
        if old.installed is None:
            how = f"Set {self.facts.rke2.key} to [{self.facts.new}] on every server."
        self.files.patch(laid, f"Remove {self.facts.old}", edit, how, {}, {})
        if laid.restarts_by_hand:
            self._set_key_by_hand(laid, f"[{self.facts.new}]")
        self._report_status()
        notes = [
            "Go on only when the log of ingress-nginx shows no more requests. After a change of "
            "DNS, that can take two days."
        ]
        if any(each.action == "delete" for each in laid.patches):
            notes.append(
                "The way back needs the deleted release, which only git has. Commit the earlier "
                "steps first."
            )
        laid.commands += [Command("prepare", comment(each)) for each in notes]
        if self.controller.pin and self.controller.pin.deployer in ("argocd", "flux"):
            note = (
                "If pruning is off, or an Application has no finalizer, delete the release by hand."
            )
            laid.commands.append(Command("verify", comment(note)))
        laid.commands += [book.is_gone(), book.class_exists(), *book.same_answers()]
        return laid

    # What goes with them

    def _report(self, fate: Fate, topic: str, place: Location | None = None) -> None:
        self.study.report(fate, topic, self.step, place)

    def _report_drift(self) -> None:
        """Between the steps, someone may change ingress-nginx and forget Traefik."""
        now = field_of(self.files.values_now())
        odd = [
            dotted(path)
            for path, value in leaves(self.new.values)
            if path[-1] not in _CHANGED_BY_PHASES and not _holds(now.at(path), value)
        ]
        if odd:
            fate = blocker(
                f"Traefik's values no longer match the settings of ingress-nginx, in "
                f"{listed(odd, most=4)}.",
                "Bring them into line, unless you mean them to differ.",
            )
            self._report(fate, f"drift {odd}")

    def _report_status(self) -> None:
        provider = field_of(self.files.values_now()).at(PROVIDER)
        if provider["publishService"]["enabled"].value or provider["publishStatusAddress"].text:
            return
        if not publishing(field_of(self.new.exposing)):
            has_dns = any(each.name == "external-dns" for each in self.study.state.addons.installs)
            fate = (blocker if has_dns else warning)(
                "Nothing will write an address into the status of the Ingresses. ExternalDNS would "
                "drop their records, and Argo CD would not show them as healthy.",
                "Set publishStatusAddress in the provider's values to the addresses that "
                "clients use.",
            )
            self._report(fate, "status")

    def _set_key_by_hand(self, laid: LaidPhase, value: str) -> None:
        key = self.facts.rke2.key
        remedy = f"Set {key}: {value} in /etc/rancher/rke2/config.yaml on every server."
        self._report(
            blocker(f"No file has the servers' config, so {key} was not set.", remedy),
            f"{self.phase.id} key",
        )
        laid.commands += by_hand(remedy)

    def _install_notes(self) -> Iterator[Command]:
        pin = self.controller.pin
        if self.old.installed is None:
            yield Command(
                "prepare",
                "# In an air gap, add the archive rke2-images-traefik to the nodes, unless RKE2 "
                "is 1.36 or later.",
            )
        elif pin and pin.deployer == "argocd":
            yield Command(
                "prepare",
                f"# Check that the Application's project allows {self.facts.chart.repository}.",
            )
        elif pin and pin.is_subchart:
            chart = self.facts.chart
            yield Command(
                "prepare", "# An upgrade with Helm does not install the CRDs of a new dependency:"
            )
            crds = (
                f"helm show crds {self.facts.new} --repo {chart.repository} --version "
                f"{number(chart.version)}"
            )
            yield Command(
                "prepare",
                f"{crds} |\n  "
                f"{self.runbook.connection.command('kubectl', 'apply --server-side --filename -')}",
            )

    def _hand_class_over(self, goes_to_helm: bool) -> Iterator[Command]:
        pin, installed = self.controller.pin, self.old.installed
        is_helm = goes_to_helm and not (
            pin and (pin.is_subchart or not BY_NAME[pin.deployer].makes_helm_releases)
        )
        yield from self.runbook.hand_class_to(self.old.new_name if is_helm else None, "prepare")
        if is_helm:
            name = pin.real_release if pin else self.facts.rke2.old_chart
            yield from self.runbook.hand_class_to(name, "rollback")
        chart: Version | None = self.study.old_chart
        if (
            installed
            and not (pin and pin.is_subchart)
            and not (chart and chart >= self.facts.annotates_class_from)
        ):
            fate = blocker(
                "This version of the chart cannot mark its IngressClass to be kept, so this step "
                "would delete the class, and with it every route.",
                "Run the `kubectl annotate` command under Prepare before you merge.",
            )
            self._report(fate, "class")

    def _traffic(self, exposed: Field) -> Iterator[Command]:
        if self.new.releasing:
            fate = warning(
                "Traefik takes over the addresses of ingress-nginx. Requests fail from when "
                "the one "
                "has given them up until the other has them.",
                "Take this step in a maintenance window.",
            )
            self._report(fate, "outage")
        if self.nginx.at("controller.hostPort.enabled").value:
            yield Command(
                "prepare",
                "# A load balancer that checks /healthz has to check the TCP port instead.",
            )
        is_own_address = exposed["service"]["spec"]["type"].text in ("LoadBalancer", "NodePort")
        if is_own_address and "service" not in self.new.releasing.get("controller", {}):
            text = (
                f"Point DNS or your load balancer at the Service {self.old.new_name}. ExternalDNS "
                f"does that by itself."
            )
            yield Command("run", comment(text))
            yield Command(
                "rollback", f"# Point DNS or your load balancer back at {self.old.title}."
            )


def _holds(actual: Field, wanted: Json) -> bool:
    """A list may have more items than the plan wrote."""
    if isinstance(wanted, list) and isinstance(actual.value, list):
        return all(any(same(each, item) for item in actual.value) for each in wanted)
    return same(actual.value, wanted)
