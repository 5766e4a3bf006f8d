"""How long `check`, `plan` and `apply` take on generated input, and how that grows.

Usage: python benchmarks/scale.py

Prints a table for docs/speed.md. Each time is the best of two runs. Every object has a name of its
own, and one in four is on a removed API. With kustomize on PATH, `apply` also builds the overlays.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from textwrap import indent

RUNS = 2
SMALL, LARGE = 200, 2000
ROUTE = ("--from", "1.21", "--to", "1.25")
APPLICATION = """\
apiVersion: apps/v1
kind: Deployment
metadata: {{name: shop-{n}, namespace: team-{team}}}
spec:
  selector:
    matchLabels: {{app: shop-{n}}}
  template:
    metadata:
      labels: {{app: shop-{n}}}
    spec:
      containers:
        - name: web
          image: example.com/shop:{n}
          resources:
            requests: {{cpu: 100m}}
---
apiVersion: v1
kind: Service
metadata: {{name: shop-{n}, namespace: team-{team}}}
spec:
  ports:
    - port: 80
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {{name: shop-{n}, namespace: team-{team}}}
spec:
  maxReplicas: 3
  scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: shop-{n}}}
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {{name: shop-{n}, namespace: team-{team}}}
spec:
  rules:
    - host: shop-{n}.example.com
      http:
        paths:
          - backend:
              serviceName: shop-{n}
              servicePort: 80
"""
OVERLAY_PATCH = """\
  - target: {{version: v1beta1, kind: Ingress, name: shop-{n}}}
    patch: '[{{"op": "replace", "path": "/spec/rules/0/host", "value": "example.org"}}]'
"""


def application(number: int) -> str:
    return APPLICATION.format(n=number, team=number % 7)


def many_files(root: Path, count: int) -> None:
    for number in range(count):
        (root / f"shop-{number}.yaml").write_text(application(number))


def one_file(root: Path, count: int) -> None:
    (root / "all.yaml").write_text("---\n".join(map(application, range(count))))


def one_list(root: Path, count: int) -> None:
    """As `kubectl get -o yaml` writes it."""
    documents = "---\n".join(map(application, range(count))).split("---\n")
    items = "".join("- " + indent(document, "  ").lstrip() for document in documents)
    (root / "all.yaml").write_text(f"apiVersion: v1\nitems:\n{items}kind: List\n")


def overlays(root: Path, count: int) -> None:
    """Five applications to an overlay, which patches each."""
    for first in range(0, count, 5):
        (home := root / f"group-{first}").mkdir()
        numbers = range(first, first + 5)
        (home / "all.yaml").write_text("---\n".join(map(application, numbers)))
        patches = "".join(OVERLAY_PATCH.format(n=number) for number in numbers)
        (home / "kustomization.yaml").write_text(f"resources: [all.yaml]\npatches:\n{patches}")


def seconds(root: Path, *arguments: str) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "upgrade_plan", *arguments]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return time.perf_counter() - started


def measure(fill, count: int) -> list[float]:
    runs = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as scratch:
            (root := Path(scratch, "repository")).mkdir()
            fill(root, count)
            check = seconds(root, "check", "--to", "1.25")
            plan = seconds(root, *ROUTE, "--out", "../plan")
            runs.append((check, plan, seconds(root, "apply", "../plan")))
    return [min(times) for times in zip(*runs, strict=True)]


def main() -> None:
    print(f"| Input | Command | {SMALL} applications | {LARGE:,} applications | Ratio |")
    print("| --- | --- | --- | --- | --- |")
    for fill in (many_files, one_file, one_list, overlays):
        small, large = measure(fill, SMALL), measure(fill, LARGE)
        for command, a, b in zip(("check", "plan", "apply"), small, large, strict=True):
            name = fill.__name__.replace("_", " ")
            print(f"| {name} | `{command}` | {a:.1f} s | {b:.1f} s | {b / a:.1f} |", flush=True)


if __name__ == "__main__":
    main()
