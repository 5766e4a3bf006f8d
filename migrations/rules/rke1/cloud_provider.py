from collections.abc import Iterator

from migrations.rke1.config import RKE_SOURCE, ClusterConfig
from migrations.rule import Context, Problem
from migrations.rules.declare import argument_rule
from migrations.subjects import CLUSTER_CONFIG, Field, Subject


@argument_rule(
    "in-tree-cloud-provider",
    versions="1.26 for OpenStack, 1.27 for AWS, 1.29 for the others",
    sources=[
        "https://github.com/rancher/rancher/issues/45930",
        "https://github.com/kubernetes/legacy-cloud-providers",
        f"{RKE_SOURCE}/cloudprovider/cloudprovider.go",
    ],
)
def in_tree_cloud_provider(subject: Subject, context: Context) -> Iterator[Problem]:
    """The in-tree cloud provider is gone.

    Node addresses, load balancers and volumes have to pass to an external cloud controller and a
    CSI driver. That is a migration, and renaming the provider does not do it.
    """
    is_rke = subject.kind == CLUSTER_CONFIG
    providers = _providers(context.cluster) if is_rke else _packaged_providers(subject, context)
    for name, field in providers.items():
        provider = context.catalog.rke.cloud_providers.get(name)
        if provider is None:
            continue
        disks = context.catalog.manifests.volume_plugins[provider.volume_plugin]
        if context.crosses(disks.ends.text) and not context.named("CSIDriver", disks.driver or ""):
            yield Problem(
                field,
                "warning",
                f"From {disks.ends}, the volumes of the in-tree {name} provider are handed to the "
                f"CSI driver {disks.driver}, and nothing in these files installs it.",
                "If the cluster has such volumes, install the driver before this step.",
                topic=f"{name} volumes",
                sources=["https://github.com/rancher/rancher/issues/40404"],
            )
        if context.minor >= provider.stops:
            remedy = (
                f"Before this step, deploy the external {name} cloud controller and CSI driver, "
                "migrate to them, and only then set the provider to "
                f"{provider.external_name if is_rke else 'external'}."
            )
            if field.key == "awsCloudProvider":
                remedy += " Remove awsCloudProvider too: it selects aws whatever the name says."
            remedy += " Or move to a new cluster: see `upgrade-plan exit`." * is_rke
            message = f"{field} selects the in-tree {name} provider, which {provider.how}."
            yield Problem(field, "blocker", message, remedy, topic=name)


def _packaged_providers(subject: Subject, context: Context) -> dict[str, Field]:
    found = {e.value: e.field for e in context.arguments(subject) if e.flag == "cloud-provider"}
    for each in context.packaged.settings_in(subject):
        if each.name == "cloud-provider-name" and context.distribution == "rke2":
            # The key only sets the flag's default.
            flags = {(e.flag, e.value) for e in context.arguments()}
            if ("cloud-provider", "external") not in flags:
                found[each.field.text] = each.field
    return found


def _providers(config: ClusterConfig) -> dict[str, Field]:
    found = {
        argument.field.text: argument.field
        for argument in config.arguments()
        if argument.flag == "cloud-provider"
    }
    name = config["cloud_provider.name"]
    for provider in config.catalog.rke.cloud_providers:
        section = config[f"cloud_provider.{provider}CloudProvider"]
        if section.value is not None and (provider == "aws" or not name.text):
            found[provider] = section
    return found | {name.text: name}
