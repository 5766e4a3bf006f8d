"""Commands for the system-upgrade-controller's Plans, be they the user's or Rancher's."""

from collections.abc import Iterator, Sequence

from planner.model.plan import Command
from planner.model.shell import are_shell_words, comment, name_or_required
from planner.upgraders.upgrader import Hop

_PLANS = "plans.upgrade.cattle.io"  # other projects have a kind Plan too


def _scope(namespace: str | None) -> str:
    return f"--namespace {namespace}" if are_shell_words(namespace) else "--all-namespaces"


def watch(hop: Hop, namespace: str | None) -> Iterator[Command]:
    scope, kubectl = _scope(namespace), hop.connection.command("kubectl")
    yield Command("run", "# To see how far it is. A Job that fails leaves its node cordoned.")
    yield Command("run", f"{kubectl} get {_PLANS} {scope} -o wide")
    yield Command("run", f"{kubectl} get jobs {scope} --selector upgrade.cattle.io/plan")


def stop(hop: Hop, namespace: str | None, names: Sequence[str]) -> Iterator[Command]:
    yield Command(
        "rollback",
        comment(
            "An older version in a Plan is no rollback: the datastore has to go back too. With "
            "any sync of them paused, delete the Plans, which ends their Jobs. Skip this if the "
            "API server does not answer."
        ),
    )
    for name in names:
        word = name_or_required(name, "PLAN", "the name of the upgrade Plan")
        selector = f"--field-selector metadata.name={word}"
        yield Command(
            "rollback",
            hop.connection.command(
                "kubectl", "delete", _PLANS, _scope(namespace), "\\\n ", selector
            ),
        )
