"""Pod annotations that fields have replaced."""

from collections.abc import Iterator

from compat.hazards import Severity
from migrations.documents.values import Json
from migrations.kubernetes.pods import (
    POD_KINDS,
    containers_of,
    pod_of,
    template_fix,
    with_recreation,
)
from migrations.rule import Context, Problem, words
from migrations.rules.declare import rule_at
from migrations.subjects import Field, Subject

_KEYS = "https://github.com/kubernetes/api/blob/v0.36.0/core/v1/annotation_key_constants.go"
_SECCOMP_POD = "seccomp.security.alpha.kubernetes.io/pod"
_SECCOMP = "container.seccomp.security.alpha.kubernetes.io/"
_APPARMOR = "container.apparmor.security.beta.kubernetes.io/"
_CRITICAL = "scheduler.alpha.kubernetes.io/critical-pod"
_PROFILES = {
    "runtime/default": "RuntimeDefault",
    "docker/default": "RuntimeDefault",
    "unconfined": "Unconfined",
}


@rule_at(
    "1.27",
    "seccomp-annotation",
    kinds=POD_KINDS,
    mentions=words(_SECCOMP_POD, _SECCOMP),
    sources=["https://github.com/kubernetes/kubernetes/pull/114947", _KEYS],
)
def seccomp_annotation(subject: Subject, context: Context) -> Iterator[Problem]:
    """The seccomp annotations stop working.

    New pods start as usual, but without the profile. Static pods lose it at 1.25 already.
    """
    if context.reaches("1.27") and (pod := pod_of(subject, context)):
        places = {_SECCOMP + each["name"].text: each for each in containers_of(pod)}
        for key, owner in {_SECCOMP_POD: pod["spec"], **places}.items():
            effect = "does nothing from 1.27, so new pods lose their seccomp profile"
            yield from _to_field(pod, key, owner, "seccompProfile", "1.19", "blocker", effect)


@rule_at("1.30", "apparmor-annotation", kinds=POD_KINDS, mentions=words(_APPARMOR), sources=[_KEYS])
def apparmor_annotation(subject: Subject, context: Context) -> Iterator[Problem]:
    """The AppArmor annotation is deprecated.

    It still works. The new field exists from 1.30, so the patch comes after that upgrade.
    """
    if context.reaches("1.30") and (pod := pod_of(subject, context)):
        for container in containers_of(pod):
            key, effect = _APPARMOR + container["name"].text, "is deprecated from 1.30"
            yield from _to_field(pod, key, container, "appArmorProfile", "1.30", "warning", effect)


def _to_field(
    pod: Field, key: str, owner: Field, name: str, since: str, severity: Severity, effect: str
) -> Iterator[Problem]:
    annotation, field = pod["metadata"]["annotations"][key], owner["securityContext"][name]
    if not annotation.text or field.value:
        return
    fix = None
    if profile := _profile(annotation.text):
        draft = field.draft().set(profile)
        draft.beside(annotation).remove_with_parent_if_last()
        fix = template_fix(f"Move the profile to securityContext.{name}", draft, since)
    yield Problem(
        annotation,
        "warning" if annotation.text == "unconfined" else severity,
        f"The annotation {key} {effect}.",
        with_recreation(f"Set securityContext.{name} in its place.", pod.subject),
        fix,
    )


def _profile(text: str) -> Json:
    if text.startswith("localhost/"):
        return {"type": "Localhost", "localhostProfile": text.removeprefix("localhost/")}
    return {"type": _PROFILES[text]} if text in _PROFILES else None


@rule_at(
    "1.16",
    "critical-pod",
    kinds=POD_KINDS,
    mentions=words(_CRITICAL),
    sources=["https://github.com/kubernetes/kubernetes/tree/v1.34.3/pkg/api/pod"],
)
def critical_pod(subject: Subject, context: Context) -> Iterator[Problem]:
    """The critical-pod annotation does nothing.

    A priority class protects a pod now. It also lets the pod preempt other pods, and there are two
    to choose from, so there is no patch.
    """
    if context.reaches("1.16") and (pod := pod_of(subject, context)):
        annotation = pod["metadata"]["annotations"][_CRITICAL]
        if annotation.exists and not pod["spec"]["priorityClassName"].text:
            yield Problem(
                annotation,
                "warning",
                f"The annotation {_CRITICAL} does nothing from 1.16, and the pod has no priority.",
                "Set priorityClassName to system-node-critical or system-cluster-critical.",
            )
