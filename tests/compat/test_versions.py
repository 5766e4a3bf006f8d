import pytest

from compat.images import image_version
from compat.versions import Range, maybe_version, version


def test_a_distribution_suffix_is_ordered_by_its_numbers():
    ordered = [
        "1.20",
        "v1.20.9-rc1",
        "v1.20.9",
        "v1.20.9-rancher1-4",
        "v1.20.9-rancher1-10",
        "v1.20.9-rancher2-1",
        "v1.20.10-rancher1-1",
        "v1.30.1+rke2r2",
        "v1.30.1+rke2r10",
    ]
    assert [v.text for v in sorted(map(version, reversed(ordered)))] == ordered


def test_the_leading_v_is_optional():
    assert version("1.20.9-rancher1-1").text == "v1.20.9-rancher1-1"
    assert version("v1.20") == version("1.20") != version("1.2")


@pytest.mark.parametrize(
    "text", ["", "1", "latest", "1.x", "1.20.9.1", "1.20-rancher1", "\u0661.\u0662"]
)
def test_what_is_not_a_version(text):
    assert maybe_version(text) is None


@pytest.mark.parametrize(
    ("bounds", "candidate", "inside"),
    [
        ("<=1.24", "v1.24.17-rancher1-1", True),
        ("<1.24", "v1.24.0-rancher1-1", False),
        (">1.24", "v1.24.17", False),
        ("<=1.20.14", "v1.20.14-rancher2-1", True),
        (">=1.20.14-rancher2-1", "v1.20.14-rancher1-1", False),
        ("1.21 || 1.23", "v1.23.4", True),
        ("1.21 || 1.23", "v1.22.4", False),
    ],
)
def test_a_bound_is_as_loose_as_it_is_written(bounds, candidate, inside):
    assert (version(candidate) in Range(bounds)) is inside


@pytest.mark.parametrize("text", ["", "1.2 ||", ">=", "~1.2", "newer than 1.2"])
def test_a_malformed_range_is_refused(text):
    with pytest.raises(ValueError, match="is not a"):
        Range(text)


def test_an_image_gives_its_upstream_version():
    assert image_version("10.0.0.1:5000/rancher/x:nginx-1.9.4-rancher1").text == "v1.9.4"
    assert image_version("10.0.0.1:5000/etcd") is None
