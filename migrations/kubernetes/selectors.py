"""Label selectors."""

from migrations.subjects import Field


def wanted_labels(selector: Field) -> list[Field]:
    """A ReplicationController's selector is the labels themselves."""
    is_flat = not (selector["matchExpressions"].exists or selector["matchLabels"].exists)
    return (selector if is_flat else selector["matchLabels"]).entries()


def is_empty(selector: Field) -> bool:
    return not (wanted_labels(selector) or selector["matchExpressions"].items())


def selects(selector: Field, labels: Field) -> bool:
    """False for an empty one, whose meaning differs from kind to kind."""
    matches = all(labels[entry.key].value == entry.value for entry in wanted_labels(selector))
    expressions = selector["matchExpressions"].items()
    return matches and not is_empty(selector) and all(_holds(e, labels) for e in expressions)


def _holds(expression: Field, labels: Field) -> bool:
    label, operator = labels[expression["key"].text], expression["operator"].text
    is_in = label.exists and label.text in expression["values"].words()
    outcomes = {"In": is_in, "NotIn": not is_in, "Exists": label.exists}
    return outcomes.get(operator, not label.exists)
