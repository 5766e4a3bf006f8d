"""tests/real/test_constraints.py compares many more with helm itself."""

import pytest

from compat.constraints import minors_of, satisfies
from compat.versions import version as v


@pytest.mark.parametrize(
    ("constraint", "low", "high"),
    [
        ("", None, None),
        (">= 1.25.0-0 < 1.31.0-0", "1.25", "1.30"),
        (">=1.21.0-0, <1.30.5", "1.21", "1.30"),
        (">v1.20", "1.21", None),
        (">1.20.3", "1.20", None),
        ("<= 2.6.100-0", None, "2.6"),
        ("1.18 - 1.22", "1.18", "1.22"),
        ("^1.8.0-0", "1.8", None),
        ("^0.8.1", "0.8", "0.8"),
        (">=1.21.0-0", "1.21", None),
        ("<1.25.0-0", None, "1.24"),
        ("1.29.x || ~1.30.0", "1.29", "1.30"),
        ("1.19.x || >=1.21", "1.19", None),
        (">=1.22.0 <2.0.0", "1.22", None),
    ],
)
def test_a_constraint_is_rounded_to_minors(constraint, low, high):
    assert minors_of(constraint) == (low and v(low), high and v(high))


@pytest.mark.parametrize(
    ("constraint", "admitted", "refused"),
    [
        ("", "0.0.1 9.0.0", "1.0.0-rc.1"),
        (">=1.2, <2, !=1.4.1", "1.2.0 1.4.2", "1.1.9 1.4.1 2.0.0"),
        ("^0.3.1 || ~1.2", "0.3.9 1.2.7", "0.3.0 0.4.0 1.3.0"),
        ("1.2 - 1.4", "1.2.0 1.4.9", "1.5.0"),
        ("v1.x", "1.0.0 1.9.0+up2", "2.0.0 1.1.0-rc.1"),
        (">=1.21.0-0", "1.21.0-rc.1 1.30.2+rke2r1 1.21.5-rancher1-1", "1.20.15+k3s1"),
        (">=1.21.0", "1.21.5-rancher1-1", "1.22.0-rc.1"),
        (">1.25.3 <1.26.2", "1.25 1.26", "1.24 1.27"),
        ("<1.25.0-0", "1.24", "1.25"),
    ],
)
def test_what_a_constraint_admits(constraint, admitted, refused):
    candidates = f"{admitted} {refused}".split()
    assert [each for each in candidates if satisfies(v(each), constraint)] == admitted.split()


@pytest.mark.parametrize(
    "text", ["latest", "${V}", "1.2 ||", ">=1,", ">=1<2", "1.2.3.4", "1 " * 999]
)
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match="is not a version constraint"):
        satisfies(v("1.2.3"), text)
