"""The strings in an object that hold YAML which rules have to see."""

from migrations.kubernetes.conversion import CONFIG_FILE
from migrations.subjects import CLUSTER_CONFIG, Field, Subject
from planner.repository.deployers import KINDS, kustomize_settings

HOLDERS = {CLUSTER_CONFIG, "Cluster", "ConfigMap", *KINDS}


def is_ranchers(cluster: Subject) -> bool:
    """Several other projects have a kind named Cluster."""
    return cluster.api_version.startswith("provisioning.cattle.io/")


def yaml_strings(subject: Subject) -> list[Field]:
    if subject.kind == CLUSTER_CONFIG:
        return [subject["addons"]]
    if subject.kind == "Cluster":
        manifest = subject["spec"]["rkeConfig"]["additionalManifest"]
        return [manifest] if is_ranchers(subject) and manifest.text else []
    if subject.kind == "ConfigMap":
        return [
            field
            for field in subject["data"].entries()
            if "apiVersion" in field.text and CONFIG_FILE.search(field.text)
        ]
    return [each for settings in kustomize_settings(subject) for each in _inline_patches(settings)]


def _inline_patches(settings: Field) -> list[Field]:
    texts = [settings["patch"], *settings.select("patches.*.patch")]
    texts += settings.select("patchesJson6902.*.patch")
    either = settings["patchesStrategicMerge"].items()  # a file's name, or the patch itself
    return [each for each in texts if each.text] + [each for each in either if ":" in each.text]
