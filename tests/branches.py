"""A base and a branch in real git, for tests of `check --base`."""

import upgrade_plan
from tests.packaged import upgrade_plan_object

OLD_JOB = """\
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: %s}
spec: {schedule: "0 3 * * *"}
"""


def k3s(release, name="servers"):
    return upgrade_plan_object(name, f"version: {release}")


def branch_off(repo, files):
    """The files go on main. What is written next is the branch's."""
    for name, text in files.items():
        repo.write(name, text)
    repo.commit()
    repo.git("branch", "--move", "--force", "main")
    repo.git("checkout", "--quiet", "-b", "bump")


def against_main(*paths, **options):
    return upgrade_plan.check(paths or ".", base="main", **options)


def changes(result):
    return [(e.component, e.from_, e.to, e.judged) for e in result.base.changes]


def failing(result):
    """The rules of its blockers."""
    return [e.rule for e in result.findings if e.severity == "blocker" and e.status != "ignored"]
