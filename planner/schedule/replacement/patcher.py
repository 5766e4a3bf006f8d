"""Make the edits of a phase in the working copy, or hand them to a person."""

from collections.abc import Callable

from msgspec import Struct

from compat.records import replace
from migrations.chart_pin import ChartPin
from migrations.documents.values import Json
from migrations.ingress.translation import PROVIDER
from migrations.rule import Fix
from planner.cluster.addons.release_inputs import values_of
from planner.model.decisions import Decisions
from planner.model.finding_types import REPLACEMENT
from planner.model.findings import stable_id
from planner.model.plan import Command, Patch, Status
from planner.repository.deployers.swaps import NotSwappableError
from planner.route.replacement import Replacement
from planner.schedule.replacement.commands import by_hand
from planner.schedule.replacement.old_controller import pins_of
from planner.schedule.replacement.patches import PhaseEdits
from planner.schedule.replacement.study import Study
from planner.schedule.run_rules import REJECTED, patches_of
from planner.schedule.working_copy import WorkingCopy

_PURPOSES = {
    "install": "Traefik gets the settings of ingress-nginx. It cannot be reached from outside.",
    "serve": "Both controllers serve the same Ingresses, and no Ingress changes.",
    "cut-over": "Clients reach Traefik. ingress-nginx goes on running, for the way back.",
    "remove": "The IngressClass stays, since Traefik finds the Ingresses by it.",
}


class LaidPhase(Struct):
    phase: Replacement
    step: int
    title: str
    patches: list[Patch] = []
    commands: list[Command] = []
    """Without those that roll the files out."""
    restarts_by_hand: bool = False
    """Whether the servers' config changes, and no file has it."""


class Patcher:
    def __init__(self, study: Study, decisions: Decisions) -> None:
        self.study, self.decisions, self.view, self.old = study, decisions, study.view, study.old
        self._obstacle = study.obstacle

    # The two releases, as the steps so far leave them

    def old_pin_if_any(self) -> ChartPin | None:
        return next(iter(pins_of(self.old, self.view.pins_now())), None)

    def old_pin(self) -> ChartPin:
        if pin := self.old_pin_if_any():
            return pin
        raise NotSwappableError("No chart in the files installs it.")

    def new_pin(self) -> ChartPin | None:
        return self.study.new_pin(self.view.pins_now())

    def is_ours(self, pin: ChartPin | None) -> bool:
        written = values_of(pin, self.view).at(*PROVIDER, "controllerClass").text if pin else ""
        return written == self.study.controller.nginx.controller_class

    def require_new(self) -> ChartPin:
        pin = self.new_pin()
        if not (pin and self.is_ours(pin)):
            raise NotSwappableError("The files do not show the Traefik that takes over.")
        return pin

    def values_now(self) -> Json:
        """Traefik's."""
        pin = self.new_pin()
        is_there = pin and self.is_ours(pin)
        return (
            values_of(pin, self.view).merged()
            if pin and is_there
            else self.study.translation.values
        )

    def set_new(self, edits: PhaseEdits, values: Json) -> None:
        edits.set_values(self.require_new(), self.old.new_name, values)

    def set_old(self, edits: PhaseEdits, values: Json) -> None:
        pin = self.old_pin() if self.old.installed else self.old_pin_if_any()
        edits.set_values(pin, self.old.facts.rke2.old_chart, values)

    # Making the edits

    def patch(
        self,
        laid: LaidPhase,
        summary: str,
        edit: Callable[[PhaseEdits], None],
        how: str,
        new: Json,
        old: Json,
    ) -> None:
        """`how`, and the `new` and the `old` release's values, are for a person who has to."""
        try:
            if self._obstacle:
                raise NotSwappableError(self._obstacle)
            edit(edits := PhaseEdits(self.view, self.old))
            if fix := edits.fix(summary):
                self._make(laid, fix)
        except NotSwappableError as error:
            # The later phases build on this one.
            self._obstacle = "An earlier step is left to you. Refresh the plan when it is done."
            message, remedy = (
                f"This step is not patched. {error}",
                "Make the edits that its commands show.",
            )
            self._report(laid, message, remedy, "rejected" if laid.patches else "manual")
            has_values = self.study.controller.pin or not self.old.installed
            values = [(self.old.new_name, new), (self.old.title, old if has_values else {})]
            laid.commands += by_hand(how, values)
            laid.restarts_by_hand = False

    def _make(self, laid: LaidPhase, wanted: Fix) -> None:
        view, id = self.view, laid.phase.id
        if isinstance(fix := view.fitted(wanted), str):
            raise NotSwappableError(fix)
        self._try_out(fix, is_new=laid.phase.stage == "install")
        change = self.decisions.id_for(stable_id(REPLACEMENT.id, id))
        # An id must not depend on whether an earlier step's release is in the files yet.
        made = enumerate(patches_of(view, REPLACEMENT, fix, change, None, id))
        laid.patches = [replace(e, id=stable_id(REPLACEMENT.id, id, e.file, n)) for n, e in made]
        if self.decisions.rejects(change, REPLACEMENT.id, fix.files):
            raise NotSwappableError(REJECTED)
        view.apply([fix])
        self.decisions.made.add(change)
        finding = self._report(laid, _PURPOSES[laid.phase.stage], f"{fix.summary}.", "patched")
        laid.patches = [replace(each, finding=finding) for each in laid.patches]

    def _try_out(self, fix: Fix, *, is_new: bool) -> None:
        """An overlay may move what is added."""
        trial, old = WorkingCopy(self.view), self.study.controller.pin
        if error := trial.apply([fix])[0]:
            raise NotSwappableError(f"Its files cannot be edited: {error}.")
        if is_new:
            pin = self.study.new_pin(trial.pins_now())
            if pin is None or (old and self.old.installed and pin.namespace != old.namespace):
                raise NotSwappableError("An overlay would move the new release somewhere else.")

    def _report(self, laid: LaidPhase, message: str, remedy: str, status: Status) -> str:
        return self.study.findings.add(
            REPLACEMENT,
            "note" if status == "patched" else "blocker",
            message,
            remedy,
            self.study.place,
            step=laid.step,
            topic=laid.phase.id,
            status=status,
        )
