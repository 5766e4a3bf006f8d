"""The objects and files of RKE2 and K3s clusters."""

K3S, RKE2 = "v1.30.4+k3s1", "v1.30.4+rke2r1"


def upgrade_plan_object(name="servers", spec=f"version: {K3S}", image="rancher/k3s-upgrade"):
    return (
        "---\napiVersion: upgrade.cattle.io/v1\nkind: Plan\n"
        f"metadata: {{name: {name}, namespace: system-upgrade}}\n"
        f"spec:\n  {spec}\n  upgrade:\n    image: {image}\n"
    )


def both_plans(spec=f"version: {K3S}", image="rancher/k3s-upgrade"):
    waits = f"\n  prepare:\n    image: {image}\n    args: [prepare, servers]"
    servers = upgrade_plan_object("servers", spec, image)
    return servers + upgrade_plan_object("agents", spec + waits, image)


def channel(name, distribution="k3s"):
    return f"channel: https://update.{distribution}.io/v1-release/channels/{name}"


def chart_config(values, name="traefik", namespace="kube-system"):
    text = "".join(f"    {line}\n" for line in values.strip().split("\n"))
    return (
        "---\napiVersion: helm.cattle.io/v1\nkind: HelmChartConfig\n"
        f"metadata: {{name: {name}, namespace: {namespace}}}\nspec:\n  valuesContent: |\n{text}"
    )


def provisioned(name="shop", release=RKE2, config="{}"):
    return (
        f"---\napiVersion: provisioning.cattle.io/v1\nkind: Cluster\nmetadata: {{name: {name}}}\n"
        f"spec:\n  kubernetesVersion: {release}\n  rkeConfig: {config}\n"
    )
