"""Tell by their text whether any files are worth reading as Ansible."""

import re

VERSION = re.compile(r"\b(?:k3s(?:_release)?|(?:install_)?rke2|rke2_install)_version[\"']?\s*[:=]")
HELM_MODULES = ("kubernetes.core.helm", "community.kubernetes.helm", "helm")
HELM_TASK = re.compile(r"\bchart_ref\b")
_ANY_NAME = re.compile(r"(?:^|/)(?:[^./]+|[^/]*\.ini)$")


def may_be_inventory(file: str) -> bool:
    """For one that is not named as YAML."""
    return bool(_ANY_NAME.search(file))


def may_declare(text: str) -> bool:
    return bool(VERSION.search(text) or HELM_TASK.search(text))
