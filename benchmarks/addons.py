"""Time the route of examples/rancher-stack with 20 add-ons, and with none.

Usage: python benchmarks/addons.py

Prints a table for docs/speed.md. Exits 1 if the add-ons more than double the time of the command.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLE = Path(__file__).parent.parent / "examples/rancher-stack"
RUNS = 5
PLATFORM = ("kubernetes", "rke", "rancher")
# With the example's five, these make twenty: chart, version and repository.
MORE = [
    ("argo-cd", "3.2.4", "argoproj"),
    ("cilium", "1.9.18", "cilium"),
    ("cluster-autoscaler", "9.4.0", "kubernetes"),
    ("external-dns", "1.2.0", "kubernetes-sigs"),
    ("istiod", "1.9.9", "istio"),
    ("keda", "2.0.0", "kedacore"),
    ("kube-prometheus-stack", "15.4.4", "prometheus-community"),
    ("kube-state-metrics", "2.13.2", "prometheus-community"),
    ("kyverno", "2.1.3", "kyverno"),
    ("metallb", "0.10.2", "metallb"),
    ("rancher-backup", "1.0.200", "rancher"),
    ("rancher-logging", "3.6.000", "rancher"),
    ("rook-ceph", "1.5.12", "rook"),
    ("traefik", "9.19.1", "traefik"),
    ("velero", "2.14.1", "vmware-tanzu"),
]
BUNDLE = 'helm:\n  chart: {}\n  version: "{}"\n  repo: https://{}.example.com\n'


def seconds(directory: Path, addons: int) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "upgrade_plan", "--format", "json"]
    output = subprocess.run(command, cwd=directory, check=True, capture_output=True).stdout
    elapsed = time.perf_counter() - started
    own = [each for each in json.loads(output)["installs"] if each["id"] not in PLATFORM]
    found = [each["id"] for each in own if each["version"] and each["managed_by"] not in PLATFORM]
    assert len(found) == addons, f"not every add-on was recognised: {found}"
    return elapsed


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        none, twenty = (shutil.copytree(EXAMPLE, Path(scratch, name)) for name in "ab")
        shutil.rmtree(none / "crds")
        for file in (none / "apps").iterdir():
            if file.name != "rancher.yaml":
                file.unlink()
        for row in MORE:
            (twenty / row[0]).mkdir()
            (twenty / row[0] / "fleet.yaml").write_text(BUNDLE.format(*row))
        times = [(seconds(none, 0), seconds(twenty, 20)) for _ in range(RUNS)]
    bare, loaded = (min(column) for column in zip(*times, strict=True))
    print("| No add-ons | 20 add-ons | Ratio |\n| --- | --- | --- |")
    print(f"| {bare:.2f} s | {loaded:.2f} s | {loaded / bare:.1f} |")
    return int(loaded > 2 * bare)


if __name__ == "__main__":
    sys.exit(main())
