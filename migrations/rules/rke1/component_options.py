"""Flags, feature gates and admission plugins that a component would refuse to start with."""

from collections.abc import Iterator

from msgspec import Struct

from compat.components import Option, OptionKind, Removal
from migrations.arguments import Argument
from migrations.booleans import BOOLEANS
from migrations.rke1.config import RKE_SOURCE
from migrations.rule import Context, Fix, Problem
from migrations.rules.declare import argument_rule
from migrations.subjects import Field, Subject
from migrations.wording import closest, is_placeholder

_LISTS: dict[str, OptionKind] = {
    "feature-gates": "gate",
    "admission-control": "plugin",
    "enable-admission-plugins": "plugin",
    "disable-admission-plugins": "plugin",
}
_NOUNS = {"flag": "flag", "gate": "feature gate", "plugin": "admission plugin"}
_PASSED_AS_IS = f"{RKE_SOURCE}/cluster/plan.go"
_GATES = "https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates/"


class Use(Struct, frozen=True):
    """One flag, or one name in a flag's comma-separated list."""

    argument: Argument
    kind: OptionKind
    name: str
    value: str
    option: Option | None
    removal: Removal | None

    def __str__(self) -> str:
        shown = f"={self.value}" if self.removal and self.removal.values else ""
        return f"{_NOUNS[self.kind]} {self.name}{shown}"


def _uses(subject: Subject, context: Context, kind: OptionKind) -> Iterator[Use]:
    catalog = context.catalog
    for argument in context.arguments(subject):
        if kind == "flag":
            pairs = [(argument.flag, argument.value)]
        elif _LISTS.get(argument.flag) == kind:
            words = [word for text in argument.texts for word in text.split(",")]
            pairs = list(dict(map(_name_and_value, words)).items())  # the last one wins
        else:
            continue
        for name, value in pairs:
            if name and not is_placeholder(name):
                key = (argument.component, kind, name, value)
                yield Use(argument, kind, name, value, catalog.option(*key), catalog.removal(*key))


def _name_and_value(word: str) -> tuple[str, str]:
    name, _, value = word.partition("=")
    return name.strip(), BOOLEANS.get(value.strip().lower(), value.strip())


def _is_removed(use: Use, context: Context) -> bool:
    return bool(use.option and use.option.removed and use.option.removed <= context.minor)


def _without(use: Use) -> Field:
    if use.kind == "flag":
        return use.argument.removed()
    return use.argument.without(lambda word: _name_and_value(word)[0] == use.name)


def _refused(use: Use, message: str, loss: str | None) -> Iterator[Problem]:
    """The problem with its patch, and a second one if something has to replace the option."""
    assert use.option
    argument, field, removal = use.argument, use.argument.field, use.removal
    sources = [*use.option.sources, *((removal and removal.sources) or ())]
    summary = f"Remove the {use} from {use.argument.component}"
    yield Problem(
        field,
        "blocker",
        f"{message} {loss or 'Removing it changes nothing.'}",
        f"Remove it from {argument.holder if use.kind == 'flag' else argument.label}.",
        Fix(summary, "restart", [_without(use)]) if argument.may_be_patched else None,
        topic=use.name,
        sources=sources,
    )
    if loss and removal and removal.replace_with:
        yield Problem(
            field,
            "blocker",
            f"This step removes the {use} from {use.argument.component}. {loss}",
            removal.replace_with.replace("extra_args", argument.section),
            topic=f"{use.name} successor",
            sources=sources,
        )


def _gone(use: Use) -> str:
    assert use.option
    return f"From {use.option.removed}, {use.argument.component} does not start with the {use}."


@argument_rule(
    "removed-flag", versions="the minor version that removes the flag", sources=[_PASSED_AS_IS]
)
def removed_flag(subject: Subject, context: Context) -> Iterator[Problem]:
    """A component no longer has a flag that you pass to it.

    RKE passes extra_args on unchecked, as RKE2 and K3s do kubelet-arg and its kin, and a component
    exits on a flag that it does not know. K3s runs the components in its own process, and stops
    with them. A flag that was renamed keeps its value under the new name.
    """
    for use in _uses(subject, context, "flag"):
        if not _is_removed(use, context):
            continue
        removal = use.removal
        if removal and removal.becomes:
            yield _renamed(use, removal.becomes)
        elif removal:
            harmless = BOOLEANS.get(use.value.lower(), use.value) in removal.harmless_values
            harmless = harmless or use.value in removal.harmless_values
            yield from _refused(use, _gone(use), None if harmless else removal.loses)
        else:
            yield from _refused(use, _gone(use), "This flag can no longer change that setting.")


def _renamed(use: Use, successor: str) -> Problem:
    assert use.option
    remedy, fix = renaming(use.argument, successor)
    message = f"{_gone(use)} It is now called {successor}."
    return Problem(
        use.argument.field, "blocker", message, remedy, fix, use.name, use.option.sources
    )


def renaming(argument: Argument, successor: str) -> tuple[str, Fix | None]:
    """The remedy, and the patch if there can be one."""
    name, state, fix = argument.flag, argument.successor(successor), None
    if state == "other":
        remedy = f"{successor} is also set, to another value. Keep the right value under that name."
        return remedy, None
    if argument.may_be_patched and state == "unset":
        fix = Fix(f"Rename {name} to {successor}", "restart", [argument.renamed(successor)])
    elif argument.may_be_patched:
        fix = Fix(f"Remove {name}, which {successor} repeats", "restart", [argument.removed()])
    return f"Rename it to {successor}.", fix


@argument_rule(
    "feature-gate", versions="the minor version that locks or removes the gate", sources=[_GATES]
)
def feature_gate(subject: Subject, context: Context) -> Iterator[Problem]:
    """A feature gate is removed, or locked to the other value.

    A component exits on a gate that it does not know, and on a locked gate that is set the other
    way. Only that gate is taken out of the list.
    """
    for use in _uses(subject, context, "gate"):
        option = use.option
        if option is None:
            continue
        final = {True: "true", False: "false", None: None}[option.final]
        state = "on" if option.final else "off"
        if use.value == final:
            loss = None if option.locked or not option.final else _never_locked(option)
        elif use.removal:
            loss = use.removal.loses
        elif option.locked:
            loss = f"You set it to {use.value}, and from {option.locked} it is always {state}."
        else:
            loss = _never_locked(option)
        is_locked = option.locked and option.locked <= context.minor
        if _is_removed(use, context):
            yield from _refused(use, _gone(use), loss)
        elif is_locked and use.value in ("true", "false") and use.value != final:
            message = (
                f"From {option.locked}, {use.argument.component} does not start with "
                f"{use.name}={use.value}: the feature gate is locked."
            )
            yield from _refused(use, message, loss)


def _never_locked(option: Option) -> str:
    return (
        "The gate was removed without ever being locked, so its feature may be gone too. See the "
        f"release notes of {option.removed}."
    )


@argument_rule(
    "admission-plugin",
    versions="the minor version that removes the plugin",
    sources=[_PASSED_AS_IS],
)
def admission_plugin(subject: Subject, context: Context) -> Iterator[Problem]:
    """An admission plugin is removed.

    kube-apiserver exits on a plugin that it does not know, even one that is to be disabled. If the
    plugin enforced something, the step is blocked until you have set up a replacement.
    """
    for use in _uses(subject, context, "plugin"):
        if _is_removed(use, context):
            loss = use.removal.loses if use.removal else "The plugin no longer runs."
            was_on = use.argument.flag != "disable-admission-plugins"
            yield from _refused(use, _gone(use), loss if was_on else None)


@argument_rule("unknown-option", versions="1.15 and later", sources=[_PASSED_AS_IS])
def unknown_option(subject: Subject, context: Context) -> Iterator[Problem]:
    """A flag, feature gate or admission plugin is not known for its component.

    It may be misspelt, belong to another component, have been removed before 1.15, or not exist
    yet. The catalog also lacks a few hidden flags, so nothing is patched.
    """
    if context.minor < context.catalog.options.first:
        return
    for kind in ("flag", "gate", "plugin"):
        for use in _uses(subject, context, kind):
            component, since = use.argument.component, use.option and use.option.since
            if use.argument.is_for_windows or (
                use.option and not (since and since > context.minor)
            ):
                continue
            if since:
                message = f"{component} does not have the {use} before {since}."
            else:
                message = f"No known version of {component} has the {use}."
            remedy = f"Check it against `{component} --help`, and remove it if it is not there."
            names = context.catalog.option_names(component, kind)
            if not since and (likely := closest(use.name.lstrip("-"), names, cutoff=0.85)):
                remedy = f"Did you mean {likely}? {remedy}"
            message += " A component exits on a name that it does not know."
            yield Problem(use.argument.field, "warning", message, remedy, topic=use.name)
