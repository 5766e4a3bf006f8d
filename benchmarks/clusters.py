"""Time `--all-clusters` on 100 and on 1,000 clusters of one Rancher.

Usage: python benchmarks/clusters.py

Prints a table for docs/speed.md. Exits 1 if 1,000 clusters take over 30 seconds of processor time
or 1 GB, or over twelve times as long as 100.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 3
RELEASES = ("v1.27.16+rke2r2", "v1.28.15+rke2r1", "v1.28.15+k3s1")
ROUTE = ("--all-clusters", "--from", "rancher=2.8.5", "--to", "1.31", "--format", "json")
CLUSTER = """\
apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: site-{n}
  namespace: fleet-default
  labels: {{env: {env}}}
spec:
  kubernetesVersion: {release}
  rkeConfig:
    machinePools:
      - {{name: site-{n}, quantity: 3, etcdRole: true, controlPlaneRole: true, workerRole: true}}
"""


def run(root: str) -> tuple[float, float]:
    """Seconds of processor time, and the peak memory in MB."""
    command = [sys.executable, "-m", "upgrade_plan", *ROUTE]
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"The plan failed in {root}.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def measured(count: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as root:
        for n in range(count):
            env, release = "production" if n % 10 else "staging", RELEASES[n % len(RELEASES)]
            Path(root, f"site-{n}.yaml").write_text(CLUSTER.format(n=n, env=env, release=release))
        seconds, memory = zip(*(run(root) for _ in range(RUNS)), strict=True)
    return statistics.median(seconds), max(memory)


def main() -> int:
    results = {count: measured(count) for count in (100, 1000)}
    print("| Clusters | Processor time | Peak memory |\n| --- | --- | --- |")
    for count, (seconds, memory) in results.items():
        print(f"| {count:,} | {seconds:.1f} s | {memory:.0f} MB |")
    seconds, memory = results[1000]
    return int(seconds > min(30, 12 * results[100][0]) or memory > 1000)


if __name__ == "__main__":
    sys.exit(main())
