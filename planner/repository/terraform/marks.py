"""Tell by their text whether any files are worth parsing as Terraform."""

import re

RESOURCES = re.compile(
    r'(?m)^\s*resource\s+"?(?:rke_cluster|rancher2_(?:cluster|cluster_v2|app_v2)|helm_release'
    r"|kubectl_manifest|kubernetes_\w+)\b"
)
_LOCAL_MODULE = re.compile(r'\bsource\s*=\s*"\.\.?/')


def is_module_file(file: str) -> bool:
    return file.endswith((".tf", ".tofu"))


def may_declare(text: str) -> bool:
    return bool(RESOURCES.search(text) or _LOCAL_MODULE.search(text))
