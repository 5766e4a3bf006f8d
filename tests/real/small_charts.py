"""Charts of a few lines, for the real helm."""

import hashlib
import json

from compat.versions import version
from planner.charts.chart_version import ChartVersion
from planner.charts.render import ReleaseInput
from planner.charts.stored import StoredChart

KUBERNETES = version("1.30")


def config_map(*lines, name="shop", kind="ConfigMap"):
    data = "".join(f"  {line}\n" for line in lines)
    return f"apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\ndata:\n  app: shop\n{data}"


def shows(*paths, name="shop"):
    """A ConfigMap with each value under its last key."""
    lines = (f"{e.rpartition('.')[2]}: {{{{ ({_safely(e)}) | quote }}}}" for e in paths)
    return config_map(*lines, name=name)


def _safely(path):
    keys = " ".join(f'"{key}"' for key in path.split("."))
    return f'dig {keys} "" (.Values | toJson | fromJson)'


def chart_files(template="", values=None, schema=None, name="shop", under="", **metadata):
    files = {
        "Chart.yaml": json.dumps(
            {"apiVersion": "v2", "name": name, "version": "1.0.0"} | metadata, ensure_ascii=False
        ),
        "values.yaml": json.dumps(values or {}),
    }
    files |= {"templates/all.yaml": template} if template else {}
    files |= {"values.schema.json": json.dumps(schema)} if schema else {}
    return {under + path: text for path, text in files.items()}


def stored(directory, files):
    digest = hashlib.sha256(json.dumps(files).encode()).hexdigest()
    for name, text in files.items():
        (path := directory / digest / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return StoredChart("shop", ChartVersion(version("1.0.0")), digest, directory / digest)


def release(values):
    return ReleaseInput("shop", "apps", values)
