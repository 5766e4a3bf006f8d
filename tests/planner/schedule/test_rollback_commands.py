"""The order of a step's commands, and how they stop a controller."""

import subprocess

import pytest

from tests import charts
from tests.support import ingress

AUTOMATED = {"syncPolicy": {"automated": {"selfHeal": True, "prune": True}}}


def app(name, path, **spec):
    return charts.application(name, source={"path": path}, **AUTOMATED | spec)


def rollback(repo, files, step=0):
    repo.cluster(21)
    charts.write(repo, files | {"apps/a.yaml": ingress()})
    commands = repo.plan("1.22", out="plan").steps[step].commands
    return [each.run for each in commands if each.phase == "rollback"][1:]


@pytest.mark.parametrize(
    ("controller", "suspends"),
    [
        (charts.flux_sync("apps"), "suspend kustomization apps --namespace flux-system"),
        (app("shop", "apps"), "argocd app set argocd/shop --sync-policy none"),
        (charts.manifest("fleet.cattle.io/v1alpha1", "GitRepo", "a"), '"paused":true'),
        (charts.flux_sync("apps", "a; rm -r ."), "# Suspend Flux's sync of this repository."),
    ],
    ids=["Flux", "Argo CD", "Fleet", "a name that is a command"],
)
def test_it_suspends_then_takes_the_commit_back_then_restores(repo, controller, suspends):
    lines = rollback(repo, {"sync.yaml": controller}, step=1)
    assert suspends in lines[0]
    assert lines[1] == "upgrade-plan undo plan --commit"
    assert "snapshot-restore" in lines[-2]


def test_flux_is_named_as_its_overlay_builds_it(repo):
    overlay = {"namespace": "store", "namePrefix": "prod-", "resources": ["sync.yaml"]}
    files = {"flux/sync.yaml": charts.flux_sync("apps"), "flux/kustomization.yaml": overlay}
    assert rollback(repo, files)[0].endswith("suspend kustomization prod-apps --namespace store")


@pytest.mark.parametrize(("spec", "names"), [({}, ["apps"]), ({"suspend": False}, ["top", "apps"])])
def test_a_flux_parent_is_suspended_only_if_it_would_resume_the_child(repo, spec, names):
    files = {
        "top.yaml": charts.flux_sync("syncs", "top"),
        "syncs/apps.yaml": charts.flux_sync("apps", **spec),
    }
    lines = [line for line in rollback(repo, files) if " suspend " in line]
    assert [line.split()[-3] for line in lines] == names


def test_an_app_of_apps_stops_first_and_gets_its_policy_back_last(repo):
    sources = [{"path": "apps"}, {"repoURL": charts.JETSTACK, "chart": "other"}]
    child = charts.application("shop", sources=sources, **AUTOMATED)
    lines = rollback(repo, {"top.yaml": app("top", "children"), "children/shop.yaml": child})
    assert [line for line in lines if line.startswith("argocd")] == [
        "argocd app set argocd/top --sync-policy none",
        "argocd app set argocd/shop --source-position 1 --sync-policy none",
        "argocd app set argocd/shop --source-position 1 --sync-policy automated --auto-prune "
        "--self-heal",
        "argocd app set argocd/top --sync-policy automated --auto-prune --self-heal",
    ]


def test_the_context_of_the_settings_is_in_every_kubectl_command(repo):
    repo.write(".upgrade-plan.toml", '[clusters.prod]\ncontext = "prod $(eu)"\n')
    repo.write("a.yaml", ingress())
    lines = [each.run for step in repo.plan("1.22", "1.21").steps for each in step.commands]
    own = [line for line in lines if line.startswith("kubectl")]
    assert own
    assert all(line.startswith("kubectl --context='prod $(eu)' ") for line in own)
    assert lines[0] == "# For the cluster prod."


def test_a_second_snapshot_gets_another_name_and_the_restore_takes_the_last(repo):
    repo.cluster(23)
    commands = [each.run for each in repo.plan("1.24").steps[0].commands]
    save, restore = (
        next(e for e in commands if f"snapshot-{verb}" in e) for verb in ("save", "restore")
    )
    save, restore = (f"echo{each[each.index(' etcd') :]}" for each in (save, restore))
    stamp = next(each for each in commands if each.startswith("STAMP=")).partition(";")[0]
    script = f"{stamp}\n{save}\nsleep 1\n{stamp}\n{save}\n{restore}"
    first, second, restored = (
        line.split()[-1]
        for line in subprocess.check_output(["sh", "-c", script], text=True).splitlines()
    )
    assert first != second == restored
    assert subprocess.run(["sh", "-c", restore], capture_output=True, check=False).returncode
