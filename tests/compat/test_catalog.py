"""The built-in data must not contradict itself."""

from itertools import pairwise

import pytest

from compat.catalog import BUILT_IN, load_catalog
from compat.decoding import CatalogError
from compat.images import image_version
from compat.rke1.releases import dump_releases
from compat.versions import version
from migrations.rules import all_rules
from planner.model.finding_types import NOTICES


def test_every_release_accepts_what_it_lists_and_has_docker_series_for_it(catalog):
    for release in catalog.releases.values():
        for build in release.lists:
            assert build.text in release.accepts
            assert release.docker[build.line.text]
        assert len({build.line for build in release.lists}) == len(release.lists)


def test_a_release_whose_contents_are_unknown_claims_none(catalog):
    unknown = [r for r in catalog.releases.values() if r.basis == "existence-only"]
    assert unknown
    assert not any(r.lists or r.accepts or r.docker or r.default for r in unknown)


def test_every_image_key_is_one_that_rke_reads(catalog):
    keys = {key for build in catalog.builds.values() for key in build.images}
    keys |= {key for addon in catalog.rke.addons for key in addon.images}
    keys |= {key for hazard in catalog.hazards.values() for key in hazard.affects.images}
    assert {f"system_images.{key}" for key in keys} <= catalog.config_keys.keys()


def test_every_condition_names_a_key_that_rke_reads(catalog):
    conditions = [c for each in (*catalog.hazards.values(), *catalog.rke.addons) for c in each.when]
    for setting in (*catalog.rke.defaults, *filter(None, (c.setting for c in conditions))):
        assert setting in catalog.config_keys or setting.startswith("ingress.options.")


def test_etcd_never_skips_a_minor_between_neighbouring_lines(catalog):
    etcd = {}
    for build in catalog.builds.values():
        etcd.setdefault(build.version.line, []).append(image_version(build.images["etcd"]).line)
    for older, newer in pairwise(etcd.values()):
        assert max(older) <= min(newer) <= max(newer) <= min(older).next_line


@pytest.mark.parametrize(
    ("hazard", "last_bad", "first_good"),
    [
        ("cri-dockerd-scrape-timeout", "v1.21.13-rancher1-1", "v1.21.14-rancher1-1"),
        ("cri-dockerd-scrape-timeout", "v1.22.10-rancher1-1", "v1.22.11-rancher1-1"),
        ("cri-dockerd-scrape-timeout", "v1.23.7-rancher1-1", "v1.23.8-rancher1-1"),
        ("etcd-3.5-inconsistency", "v1.22.7-rancher1-2", "v1.22.9-rancher1-1"),
        ("etcd-3.5-inconsistency", "v1.23.4-rancher1-2", "v1.23.6-rancher1-1"),
        ("cgroup-v2-pod-restarts", "v1.25.13-rancher1-1", "v1.25.14-rancher1-1"),
        ("cgroup-v2-pod-restarts", "v1.26.8-rancher1-1", "v1.26.9-rancher1-1"),
    ],
)
def test_a_hazard_stated_by_image_ends_at_the_reported_fix(catalog, hazard, last_bad, first_good):
    ((key, bad),) = catalog.hazards[hazard].affects.images.items()
    assert image_version(catalog.builds[version(last_bad)].images[key]) in bad
    assert image_version(catalog.builds[version(first_good)].images[key]) not in bad


def test_every_note_is_about_an_option_that_goes(catalog):
    removed = {tuple(key.split()[1:]) for key, o in catalog.options.options.items() if o.removed}
    for removal in catalog.removals:
        assert removal.removed or {(removal.kind, name) for name in removal.names} <= removed


def test_a_renamed_flag_has_its_successor_when_it_goes(catalog):
    for key, option in catalog.options.options.items():
        component, kind, name = key.split()
        if option.removed and (removal := catalog.removal(component, kind, name)):
            assert option.sources
            if removal.becomes:
                successor = catalog.option(component, kind, removal.becomes)
                assert not successor.removed
                assert (successor.since or option.removed) <= option.removed


def test_ids_are_unique_across_rules_hazards_and_notices(catalog):
    ids = [*all_rules(), *catalog.hazards, *NOTICES]
    assert len(set(ids)) == len(ids)
    assert {file.stem for file in BUILT_IN.glob("hazards/*")} == catalog.hazards.keys()


def test_the_release_file_survives_reading_and_writing(catalog):
    written = dump_releases(catalog.builds.values(), catalog.releases.values())
    assert written == (BUILT_IN / "releases/rke.json").read_text()


@pytest.mark.parametrize(
    ("name", "text", "says"),
    [
        ("hazards/x.yaml", "id: x\ntitel: y\n", "titel"),
        ("hazards/x.yaml", "affects: {kubernetes: 1.20}\n", "put versions in quotes"),
        ("hazards/x.yaml", "when: [{setting: a}]\n", "needs one_of, none_of or within"),
        ("hazards/x.yaml", "when: [{chart: a, value: b}]\n", "needs one_of, none_of or within"),
        ("hazards/x.yaml", "when: [{config: a, matching: (}]\n", "not a regular expression"),
        ("hazards/x.yaml", "when: [{image: a, any_of: [{image: b}]}]\n", "exactly one of"),
        ("hazards/x.yaml", "a: [", "x.yaml"),
        ("releases/x.json", '{"format": 2}', "Install a newer"),
    ],
)
def test_a_faulty_catalog_file_is_named_with_its_fault(tmp_path, name, text, says):
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_text(text)
    with pytest.raises(CatalogError, match=says):
        load_catalog([tmp_path])
