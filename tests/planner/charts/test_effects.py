"""Whether a value does the same in two charts."""

import pytest

from planner.charts.effects import Effects
from planner.charts.render import RenderedObject


def render(**specs):
    values = ({"kind": "Rule", "metadata": {"name": n}, "spec": e} for n, e in specs.items())
    return [RenderedObject("templates/rules.yaml", each) for each in values]


def env(**values):
    return {"containers": [{"env": [{"name": n, "value": e} for n, e in values.items()]}]}


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        (({"a": 2, "v": 1}, {"a": 1, "v": 1}), ({"a": 2, "v": 2}, {"a": 1, "v": 2}), True),
        (({"a": 2}, {"a": 1}), ({"a": 2}, {"a": 2}), True),
        (({"a": 2}, {"a": 1}), ({"a": 1}, {"a": 1}), False),
        (({}, {"a": 1}), ({"a": 1}, {"a": 1}), False),
        (({"a": "x\ny"}, {"a": "x"}), ({"a": "z\ny"}, {"a": "z"}), True),
        ((env(A="1"), env(A="0")), (env(A="0", B="1"), env(A="0", B="0")), False),
        (({"a": ["--b=C"]}, {}), ({"a": ["--B=C"]}, {}), True),
        (({"a": ["--b=C"]}, {}), ({"a": ["--b=c"]}, {}), False),
        (({"a": 1, "sum": "a" * 64}, {}), ({"a": 1, "sum": "b" * 64}, {}), True),
    ],
)
def test_only_what_the_value_does_is_compared(old, new, is_same):
    renders = (tuple(render(one=each) for each in pair) for pair in (old, new))

    assert Effects(*renders).are_same is is_same


@pytest.mark.parametrize(("left", "is_same"), [({}, True), ({"renamed": 1}, False)])
def test_an_object_that_was_turned_off_must_not_return_under_another_name(left, is_same):
    old = render(kept=1), render(kept=1, off=1)
    new = render(kept=1, **left), render(kept=1, renamed=1)

    assert Effects(old, new).is_kept is is_same
