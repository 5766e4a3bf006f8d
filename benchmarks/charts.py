"""Count the renders of chart upgrades, and measure their time, their use of cores and memory.

Usage: python benchmarks/charts.py

Prints a table for docs/speed.md. Exits 1 if an aim is missed. It needs Linux and helm.
"""

import json
import os
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from baselines import kibibytes

CHARTS = 100
PLAN = ("-m", "upgrade_plan", "--from", "1.30", "--to", "charts=latest", "--format", "json")
# One component of a chart. Of its ten values, three are booleans and one is an enum.
VALUES = {
    "enabled": True,
    "hostNetwork": False,
    "readOnly": True,
    "strategy": "Recreate",
    "replicas": 2,
    "port": 8080,
    "image": "example.com/app:1",
    "memory": "64Mi",
    "account": "app",
    "args": ["--verbose"],
}
TEMPLATE = """{{- with .Values.NAME }}{{- if .enabled }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $.Release.Name }}-NAME
spec:
  replicas: {{ .replicas }}
  strategy: {type: {{ if eq .strategy "Recreate" }}Recreate{{ else }}RollingUpdate{{ end }}}
  selector: {matchLabels: {app: NAME}}
  template:
    metadata:
      labels: {app: NAME}
      annotations: {restart: {{ randAlpha 8 | quote }}}
    spec:
      serviceAccountName: {{ .account }}
      {{- if .hostNetwork }}
      hostNetwork: true
      {{- end }}
      containers:
        - name: app
          image: {{ .image }}
          args: {{ toJson .args }}
          ports: [{containerPort: {{ .port | default 80 }}}]
          resources: {limits: {memory: {{ .memory }}}}
          securityContext: {readOnlyRootFilesystem: {{ if .readOnly }}true{{ else }}false{{ end }}}
{{- end }}{{- end }}
"""


class Run(NamedTuple):
    seconds: float
    busy_cores: float
    mebibytes: int
    renders: int
    findings: list[str]


def crd(name: str) -> str:
    """About 200 kB, as CRDs are most of the size of real charts."""
    fields = {f"field{n}": {"type": "string", "description": "word " * 30} for n in range(1000)}
    schema = {"openAPIV3Schema": {"type": "object", "properties": fields}}
    spec = {"group": f"{name}.example.com", "names": {"kind": "Thing", "plural": "things"}}
    spec["versions"] = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    head = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    return json.dumps(head | {"metadata": {"name": f"things.{name}.example.com"}, "spec": spec})


def write(root: Path, charts: int, components: int) -> int:
    """Version 2 renames the port of every fourth component. Returns how many that is in all."""
    parts = [f"part{n}" for n in range(components)]
    files = {}
    for name in (f"app{n}" for n in range(charts)):
        for version in ("1.0.0", "2.0.0"):
            home = f"charts/{name}-{version}"
            files[f"{home}/Chart.yaml"] = f"apiVersion: v2\nname: {name}\nversion: {version}\n"
            files[f"{home}/crds/things.yaml"] = crd(name)
            for part in parts:
                key = ".httpPort" if version == "2.0.0" and part in parts[::4] else ".port"
                text = TEMPLATE.replace("NAME", part).replace(".port", key)
                files[f"{home}/templates/{part}.yaml"] = text
        chart = {"repo": "https://charts.example.com", "chart": name, "version": "1.0.0"}
        values = dict.fromkeys(parts, VALUES)
        files[f"repo/{name}/fleet.yaml"] = json.dumps({"helm": chart | {"values": values}})
    # It counts the calls of the real helm.
    log, helm = (shlex.quote(str(each)) for each in (root / "calls", shutil.which("helm")))
    files["bin/helm"] = f'#!/bin/sh\necho "$1" >> {log}\nexec {helm} "$@"\n'
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "bin/helm").chmod(0o700)
    return charts * len(parts[::4])


def run(root: Path) -> Run:
    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    (root / "calls").write_text("")
    env = os.environ | {"PATH": f"{root}/bin:{os.environ['PATH']}"}
    env |= {"XDG_CACHE_HOME": f"{root}/cache", "XDG_STATE_HOME": f"{root}/state"}
    command = [sys.executable, *PLAN, "--charts", str(root / "charts")]
    started, used, peak = time.perf_counter(), cpu(), 0
    with (
        (root / "plan.json").open("w") as output,
        subprocess.Popen(command, cwd=root / "repo", env=env, stdout=output) as process,
    ):
        while process.poll() is None:
            peak = max(peak, kibibytes(process.pid))
            time.sleep(0.05)
    seconds = time.perf_counter() - started
    findings = [e["message"] for e in json.loads((root / "plan.json").read_text())["findings"]]
    renders = (root / "calls").read_text().split().count("template")
    return Run(seconds, (cpu() - used) / seconds, peak // 1024, renders, findings)


def twice(charts: int, components: int) -> tuple[Run, Run]:
    with tempfile.TemporaryDirectory() as scratch:
        renamed = write(root := Path(scratch), charts, components)
        first, second = run(root), run(root)
    assert sum(".port" in each for each in first.findings) == renamed, "a renamed value was missed"
    assert first.findings == second.findings
    return first, second


def main() -> int:
    cores = len(os.sched_getaffinity(0))
    (one, one_again), (many, many_again) = twice(1, 20), twice(CHARTS, 2)
    rows = {
        "Renders": lambda first, _: first.renders,
        "First run": lambda first, _: f"{first.seconds:.1f} s",
        f"Cores that were busy, of {cores}": lambda first, _: f"{first.busy_cores:.1f}",
        "Peak memory, with helm's": lambda first, _: f"{first.mebibytes} MiB",
        "Renders in a second run": lambda _, second: second.renders,
        "Second run": lambda _, second: f"{second.seconds:.1f} s",
        "Second run over first": lambda first, second: f"{second.seconds / first.seconds:.2f}",
    }
    print(f"| Measured | 1 chart, 200 values | {CHARTS} charts, 20 values each |")
    print("| --- | --- | --- |")
    for name, cell in rows.items():
        print(f"| {name} | {cell(one, one_again)} | {cell(many, many_again)} |")
    is_quick = many_again.seconds <= many.seconds / 5
    return int(not (one.renders <= 100 and is_quick and many.mebibytes * 2**20 < 10**9))


if __name__ == "__main__":
    sys.exit(main())
