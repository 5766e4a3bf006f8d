"""Time `check` and a small plan beside two baselines, and measure the memory of `check`.

Usage: python benchmarks/baselines.py

Prints a table for docs/speed.md. It needs Linux, and PyYAML from requirements-dev.txt.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from scale import many_files

EXAMPLE = Path(__file__).parent.parent / "examples/rke-cluster"
RUNS = 3
FILES = 10_000
CHECK = ("-m", "upgrade_plan", "check", "--to", "1.34", "--format", "json", "--fail-on", "never")
PLAN = ("-m", "upgrade_plan", "--from", "rke=v1.2.11", "--format", "json")
IMPORT = ("-c", "import networkx, ruamel.yaml, jsonpatch")
LOAD = """
import pathlib, yaml
for file in pathlib.Path().glob("*.yaml"):
    list(yaml.load_all(file.read_bytes(), yaml.CSafeLoader))
"""


def run(directory: Path, arguments: tuple[str, ...]) -> bytes:
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=directory, check=True, stdout=subprocess.PIPE).stdout


def best_times(directory: Path, *commands: tuple[str, ...]) -> list[float]:
    """The commands take turns, so that a busy moment slows them all."""

    def seconds(arguments: tuple[str, ...]) -> float:
        started = time.perf_counter()
        run(directory, arguments)
        return time.perf_counter() - started

    rounds = [[seconds(each) for each in commands] for _ in range(RUNS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def kibibytes(pid: int) -> int:
    """Of a process and its children. PSS counts a page that they share only once."""
    with suppress(OSError, IndexError):  # it has just ended
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("\nPss:")[1].split()[0])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [child for each in lists for child in each.read_text().split()]
        return own + sum(kibibytes(int(child)) for child in children)
    return 0


def peak_mebibytes(directory: Path, cores: set[int]) -> int:
    with subprocess.Popen(
        [sys.executable, *CHECK],
        cwd=directory,
        stdout=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    ) as process:
        peak = 0
        while process.poll() is None:
            peak = max(peak, kibibytes(process.pid))
            time.sleep(0.02)
    assert process.returncode == 0
    return peak // 1024


def main() -> None:
    cores = os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory() as scratch:
        many_files(root := Path(scratch), FILES)
        size = sum(file.stat().st_size for file in root.iterdir()) / 2**20
        findings = len(json.loads(run(root, CHECK))["findings"])
        assert findings >= FILES, "check missed some removed APIs"
        check, load = best_times(root, CHECK, ("-c", LOAD))
        one, every = peak_mebibytes(root, {min(cores)}), peak_mebibytes(root, cores)
    plan, imports = best_times(EXAMPLE, PLAN, IMPORT)
    rows = {
        f"`check` on {FILES:,} files ({size:.0f} MiB, {findings:,} findings)": f"{check:.1f} s",
        "Only loading those files, with PyYAML's C loader": f"{load:.1f} s",
        "Peak memory of that `check` on 1 core": f"{one} MiB",
        f"Peak memory of that `check` on {len(cores)} cores, all processes": f"{every} MiB",
        "Planning `examples/rke-cluster`": f"{plan:.2f} s",
        "Only importing networkx, ruamel.yaml and jsonpatch": f"{imports:.2f} s",
    }
    print("| Measured | Result |\n| --- | --- |")
    for name, result in rows.items():
        print(f"| {name} | {result} |")


if __name__ == "__main__":
    main()
