"""Small charts on disk, packed or not."""

import io
import tarfile

import yaml

TEMPLATE = "kind: ConfigMap\napiVersion: v1\nmetadata: {name: {{ .Chart.Name }} }\n"


def chart_files(name="shop", version="1.0.0", files=(), **metadata):
    metadata = {"apiVersion": "v2", "name": name, "version": version} | metadata
    own = {"Chart.yaml": yaml.safe_dump(metadata), "templates/map.yaml": TEMPLATE} | dict(files)
    return {path: data.encode() if isinstance(data, str) else data for path, data in own.items()}


def unpacked(home, files):
    for name, data in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(data)
    return home


def archive(files, *members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as packing:
        for name, data in files.items():
            member = tarfile.TarInfo(f"chart/{name}")
            member.size = len(data)
            packing.addfile(member, io.BytesIO(data))
        for member in members:
            packing.addfile(member)
    return buffer.getvalue()


def packed(path, files, *members):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(archive(files, *members))
    return path
