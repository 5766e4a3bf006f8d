"""The one rule behind the `flags` of field-changes.yaml."""

from collections.abc import Iterator

from compat.field_changes import FlagChange, field_changes
from migrations.arguments import Argument
from migrations.changed_values import is_affected, is_gated_off
from migrations.rke1.config import RKE_SOURCE
from migrations.rule import Context, Problem
from migrations.rules.declare import argument_rule
from migrations.subjects import Subject


@argument_rule(
    "flag-value", versions="1.16 to 1.32, by value", sources=[f"{RKE_SOURCE}/cluster/plan.go"]
)
def flag_value(subject: Subject, context: Context) -> Iterator[Problem]:
    """A component still has a flag that you pass to it, but no longer accepts its value.

    There is no patch, since you have to get the same effect in another way.
    """
    for argument in context.arguments(subject):
        option = context.catalog.option(argument.component, "flag", argument.flag)
        if option and option.removed and option.removed <= context.minor:
            continue  # removed-flag has it
        for change in field_changes().flags:
            is_ours = argument.component in change.components and argument.flag in change.flags
            if is_ours and context.minor >= change.since:
                yield from _refused(change, argument, context)


def _refused(change: FlagChange, argument: Argument, context: Context) -> Iterator[Problem]:
    texts = argument.texts
    if change.is_list:
        texts = [item.partition("=")[0].strip() for text in texts for item in text.split(",")]
    for text in dict.fromkeys(texts):
        if text and is_affected(change, text) and not is_gated_off(change, context):
            shown = f"{text} in {argument.flag}" if change.is_list else f"{argument.flag}={text}"
            message = f"From {change.since}, {argument.component} does not start with {shown}."
            yield Problem(
                argument.field,
                "blocker",
                f"{message} {change.what}".strip(),
                (context.facts and change.packaged_remedy) or change.remedy,
                topic=f"{change.id} {text}",
                sources=change.sources,
            )
