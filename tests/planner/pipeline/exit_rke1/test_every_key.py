"""Whatever cluster.yml holds, each key is accounted for once and each written key is valid."""

import random

import pytest
import yaml

from compat.versions import version
from migrations.documents.values import pointer
from tests.planner.pipeline.exit_rke1.built import build

ODD = [None, "", 0, 7, -1, 1.5, True, False, "x", "1h", "none", "/a:/b", [], ["x"], [{}], [[1]]]
ODD += [{}, {"a": "b"}, {"a": {"b": [1]}}, [{"name": "x"}], [None], "é\n\n'", "{{ x }}", "x" * 300]


def random_config(catalog, chance):
    config = {}
    paths = [path for path in catalog.config_keys if path.count(".") < 2 or "rovider" not in path]
    for path in chance.sample(paths, 60):
        holder, (*parents, name) = config, path.split(".")
        for parent in parents:
            key = parent.removesuffix("[]")
            if key != parent and not (isinstance(holder.get(key), list) and holder[key]):
                holder[key] = [{}]
            holder, key = (holder[key], 0) if key != parent else (holder, key)
            if not isinstance(holder[key] if key == 0 else holder.get(key), dict):
                holder[key] = {}
            holder = holder[key]
        holder[name] = yaml.safe_load(yaml.safe_dump(chance.choice(ODD)))
    config.pop("kubernetes_version", None)
    nodes = config["nodes"] if isinstance(config.get("nodes"), list) else []
    config["nodes"] = [*nodes, {"address": "a", "role": ["controlplane", "etcd"]}]
    return config


def leaves(value, path=()):
    pairs = value.items() if isinstance(value, dict) else ()
    pairs = list(enumerate(value) if isinstance(value, list) else pairs)
    yield from (leaf for key, inner in pairs for leaf in leaves(inner, (*path, key)))
    if not pairs:
        yield pointer(path)


@pytest.mark.parametrize("seed", range(25))
def test_any_config(repo, catalog, seed):
    chance = random.Random(seed)
    config, minor = random_config(catalog, chance), f"1.{chance.randint(24, 36)}"
    built = build(repo, to=minor, nodes=yaml.safe_dump(config), running=None)

    assert all(built.outcome(leaf) for leaf in leaves(config))
    for file in built.plan.new_cluster.files:
        if file.path.startswith("nodes/"):
            keys = catalog.rke2.keys[file.nodes.split()[1]]
            assert all(version(minor) in keys[key] for key in built.read(file.path))


def test_the_mapping_names_only_keys_that_exist(catalog):
    mapping = catalog.rke2_mapping
    named = [*mapping.settings, *mapping.flags, *mapping.defaults]
    named += [key for values in mapping.charts.values() for key in values]
    named += [name for reason in mapping.without_counterpart for name in reason.names]
    known = [name.replace(".*.", "[].") in catalog.config_keys for name in named]
    written = [*(each.key for each in mapping.settings.values()), *mapping.flag_settings.values()]

    assert [n for n, is_known in zip(named, known, strict=True) if not is_known] == [
        name for name in named if name.startswith("network.options.")
    ]
    assert set(written) <= catalog.rke2.keys["server"].keys()
