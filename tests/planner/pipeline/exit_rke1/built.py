"""Run `exit`, and read what it wrote."""

import shutil
from pathlib import Path
from textwrap import dedent

import yaml

import upgrade_plan
from tests.support import NODES, PLAN, V


class Built:
    def __init__(self, plan):
        self.plan = plan

    def text(self, path):
        return Path(PLAN, path).read_text()

    def read(self, path):
        return yaml.safe_load(self.text(path))

    def node(self, name="192.0.2.10"):
        return self.read(f"nodes/{name}/config.yaml")

    def values(self, chart):
        return yaml.safe_load(self.read(f"manifests/{chart}-config.yaml")["spec"]["valuesContent"])

    @property
    def paths(self):
        return [each.path for each in self.plan.new_cluster.files]

    @property
    def everything(self):
        return "".join(path.read_text() for path in Path(PLAN).rglob("*") if path.is_file())

    def outcome(self, pointer):
        (key,) = (key for key in self.plan.keys if f"{pointer}/".startswith(f"{key.pointer}/"))
        return key.outcome

    def said(self, words):
        """The severities of what a person is told with these words."""
        return [f.severity for f in self.plan.findings if f.needs_person and words in f.message]


def build(repo, rest="", to=None, *, nodes=NODES, running=28, start=None, **options):
    named = f"kubernetes_version: {V[running]}\n" if running else ""
    repo.write("cluster.yml", dedent(nodes).lstrip("\n") + named + dedent(rest).lstrip("\n"))
    shutil.rmtree(PLAN, ignore_errors=True)
    to = {"kubernetes": to} if isinstance(to, str) else to
    return Built(upgrade_plan.exit(to=to, from_=start, out=PLAN, **options))
