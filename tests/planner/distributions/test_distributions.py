"""What every distribution has to keep to."""

from typing import get_args

import pytest

from compat.graph import DistributionName
from compat.versions import version
from migrations.rke1.config import ClusterConfig
from planner.distributions.distribution import Distribution
from planner.distributions.packaged import K3s, Rke2
from planner.distributions.rke1 import Rke1
from planner.errors import UpgradePlanError
from planner.request.versions import ToVersions

ALL = (Distribution, Rke1, Rke2, K3s)


@pytest.fixture(params=ALL, ids=lambda each: each.name)
def distribution(request, catalog):
    return request.param(catalog)


def test_each_name_that_rules_can_ask_for_has_its_module():
    assert sorted(each.name for each in ALL) == sorted(get_args(DistributionName))


def test_its_stops_are_its_own_and_can_be_asked_for(distribution):
    releases = {stop.kubernetes for stop in distribution.stops()}

    assert len(releases) > 10
    for release in releases:
        assert [each for each in ALL[1:] if each.owns(release)] in ([], [type(distribution)])
        assert distribution.owns(release)
        distribution.check_target("--to", release)
        distribution.check_stated("--from", release, seen=())


def test_a_subscription_opens_releases_and_closes_none(distribution):
    def open_to(target):
        return {each for each in distribution.releases if distribution.can_get(each, target)}

    free, paid = open_to(ToVersions()), open_to(ToVersions(subscription=True))

    assert free <= paid
    assert all(map(distribution.needs_subscription, paid - free))


def test_what_it_bundles_is_what_it_names(distribution, catalog):
    config, stop = ClusterConfig(catalog), max(distribution.stops())
    versions = distribution.stack(stop, config).versions

    assert versions["kubernetes"] == stop.kubernetes.text
    named = distribution.bundled_names(config, stop.kubernetes)
    assert versions.keys() - {"kubernetes", "rke"} == named


@pytest.mark.parametrize(
    ("kind", "typed"),
    [(Rke1, "v1.24.3-rancher9-9"), (Rke2, "v1.28.3+rke2r9"), (K3s, "v1.28.3+k3s9")],
)
def test_a_release_that_never_was_is_refused_unless_a_file_shows_it(catalog, kind, typed):
    with pytest.raises(UpgradePlanError, match="no such version"):
        kind(catalog).check_stated("--at", version(typed), seen=())
    kind(catalog).check_stated("--at", version(typed), seen=[version(typed)])
