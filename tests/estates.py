"""Repositories with several clusters."""

from tests.packaged import both_plans

PRIORITY = """\
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: PriorityLevelConfiguration
metadata: {name: reports}
spec: {type: Exempt}
"""


def cluster_object(name, release, labels="{}"):
    return (
        "---\napiVersion: provisioning.cattle.io/v1\nkind: Cluster\n"
        f"metadata: {{name: {name}, namespace: fleet-default, labels: {labels}}}\n"
        f"spec:\n  kubernetesVersion: {release}\n  rkeConfig: {{}}\n"
    )


def git_repo(name, path, targets=None):
    namespace = "fleet-default" if targets else "fleet-local"
    return (
        "---\napiVersion: fleet.cattle.io/v1alpha1\nkind: GitRepo\n"
        f"metadata: {{name: {name}, namespace: {namespace}}}\n"
        f"spec:\n  repo: https://git.example.com/estate.git\n  paths: [{path}]\n"
        + (f"  targets: [{targets}]\n" if targets else "")
    )


def bundle(chart, repository, version):
    return f"helm:\n  repo: {repository}\n  chart: {chart}\n  version: {version}\n"


def flux_sync(name, path):
    return (
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
        f"metadata: {{name: {name}, namespace: flux-system}}\n"
        f"spec:\n  path: ./{path}\n  sourceRef: {{kind: GitRepository, name: flux-system}}\n"
    )


def flux_release(chart, version, repository, rest=""):
    return (
        "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: HelmRepository\n"
        f"metadata: {{name: {chart}, namespace: {chart}}}\nspec: {{url: '{repository}'}}\n"
        "---\napiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"
        f"metadata: {{name: {chart}, namespace: {chart}}}\nspec:\n{rest}  chart:\n    spec:\n"
        f"      chart: {chart}\n      version: {version}\n"
        f"      sourceRef: {{kind: HelmRepository, name: {chart}}}\n"
    )


def cert_manager(version, rest=""):
    return flux_release("cert-manager", version, "https://charts.jetstack.io", rest)


def flux_estate(repo, base, **releases):
    """Each cluster has an overlay with its own Plans on the one base."""
    repo.write("apps/base/kustomization.yaml", "resources: [shared.yaml]\n")
    repo.write("apps/base/shared.yaml", base)
    for name, release in releases.items():
        repo.write(f"clusters/{name}/apps.yaml", flux_sync("apps", f"apps/{name}"))
        repo.write(f"apps/{name}/kustomization.yaml", "resources: [../base, plans.yaml]\n")
        plans = both_plans(f"version: {release}", "rancher/rke2-upgrade")
        repo.write(f"apps/{name}/plans.yaml", plans)


def rancher_estate(repo, rancher="2.9.3", local="v1.29.15+rke2r1", **releases):
    chart = bundle("rancher", "https://releases.rancher.com/server-charts/stable", rancher)
    repo.write("gitrepos.yaml", git_repo("management", "management, downstream"))
    repo.write("management/rancher/fleet.yaml", chart)
    if local:
        repo.write("management/plans.yaml", both_plans(f"version: {local}", "rancher/rke2-upgrade"))
    for name, release in releases.items():
        repo.write(f"downstream/{name}.yaml", cluster_object(name, release))


def rows(plan):
    return {each.name: each for each in plan.clusters}


def minor_of(state):
    return int(state["kubernetes"].split(".")[1])


def hop(plan, cluster, minor):
    own = (step for step in plan.steps if step.cluster == cluster and step.moves_platform)
    return next(step for step in own if minor_of(step.state) == minor)
