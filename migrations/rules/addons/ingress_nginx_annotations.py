"""Annotations that a newer ingress-nginx drops, or refuses for their value."""

import re
from collections.abc import Iterator

from compat.hazards import Severity
from compat.nginx_annotations import Loss, Validator, nginx_annotations
from compat.records import replace
from migrations.booleans import FALSE, TRUE
from migrations.kubernetes.nginx_controllers import NginxController, controllers_of, under_nginx
from migrations.rule import Context, Problem, rule
from migrations.subjects import Field, Subject
from migrations.wording import is_placeholder, listed

_FIRST_CHANGE = "1.7"
_CROSS_NAMESPACE = "allow-cross-namespace-resources"
# NGINX's own variables, as in $host, $1 or ${1}, look much like those of other tools.
_FILLED_IN = re.compile(r"\{\{|\{%|\$\(|\$\{[A-Za-z_]|\$[A-Z_]{2}|<[\w -]+>")
_NAMES = {" ": "a space", "\n": "a line break", "\t": "a tab", ",": "a comma", ".": "a dot"}
_LOSSES: dict[Loss, str] = {
    "ingress": "It rejects the whole Ingress, and stops serving it if it already exists.",
    "requests": "It then denies every request to this Ingress.",
    "authentication": "It then skips auth-url, and serves this Ingress without that check.",
    "origins": "It then allows every origin.",
    "annotation": "It ignores the annotation.",
}


@rule(
    "ingress-nginx-annotation",
    kinds=["Ingress"],
    among=under_nginx(_FIRST_CHANGE),
    components=["ingress-nginx"],
    versions="ingress-nginx 1.7.1 to 1.14.4, by annotation; most at 1.12",
    sources=[
        "https://github.com/kubernetes/ingress-nginx/issues/13185",
        "https://github.com/kubernetes/ingress-nginx/issues/12917",
    ],
)
def ingress_nginx_annotation(subject: Subject, context: Context) -> Iterator[Problem]:
    """ingress-nginx drops an annotation, or no longer accepts its value.

    From 1.12 it validates values, and rejects Secrets and ConfigMaps from other namespaces. Some
    bad values disable the whole Ingress, and others are silently ignored. Turning the checks off is
    a security decision, so there is no patch.
    """
    annotations = subject["metadata"]["annotations"].entries()
    problems: dict[tuple[str, str], Problem] = {}
    for controller in controllers_of(subject, context, _FIRST_CHANGE) if annotations else ():
        for prefix in controller.prefixes:
            named = {
                each.key.removeprefix(f"{prefix}/"): each
                for each in annotations
                if each.key.startswith(f"{prefix}/") and each.text
            }
            for problem in _problems(named, controller):
                if not controller.serves(subject):
                    problem = _qualified(problem, "if it serves this Ingress")
                key = problem.at.key, problem.topic
                if problem.severity == "blocker" or key not in problems:
                    problems[key] = problem
    yield from problems.values()


def _problems(named: dict[str, Field], controller: NginxController) -> Iterator[Problem]:
    facts, deployed = nginx_annotations(), controller.deployed
    for gone in facts.removed:
        field = named.get(gone.annotation)
        if field and deployed.version >= gone.since and gone.value in (None, field.text.lower()):
            shown = f"{gone.annotation}: {field.text}" if gone.value else gone.annotation
            message = f"ingress-nginx {gone.since} and later ignore {shown}. {gone.loses}"
            topic = f"{gone.annotation} removed"
            yield Problem(field, "warning", message, gone.remedy, None, topic, gone.sources)
    if deployed.version < facts.validated_from:
        return
    read = {name: field for name, field in named.items() if _is_read(name, named)}
    for name in facts.references:
        if name in read:
            yield from _other_namespace(name, read[name], controller)
    switch = controller.flag("enable-annotation-validation")
    if switch and all(text.lower() in FALSE for text in switch):
        return
    is_sure = controller.is_complete and all(text.lower() in TRUE for text in switch)
    for validator in facts.validators:
        if validator.releases is None or deployed.version in validator.releases:
            for name in (each for each in validator.annotations if each in read):
                if problem := _invalid(name, read[name], validator, controller):
                    yield (problem if is_sure else _qualified(problem, "unless validation is off"))


def _is_read(name: str, named: dict[str, Field]) -> bool:
    needed = nginx_annotations().needs.get(name)
    if needed and not (needed in named and named[needed].text.lower() not in FALSE):
        return False
    return not _FILLED_IN.search(named[name].text)


def _qualified(problem: Problem, condition: str) -> Problem:
    severity: Severity = "note" if problem.severity == "note" else "warning"
    return replace(
        problem, severity=severity, message=f"{problem.message} This applies {condition}."
    )


def _invalid(
    name: str, field: Field, validator: Validator, controller: NginxController
) -> Problem | None:
    texts = field.text.split(",") if validator.is_list else [field.text]
    if validator.spaces != "kept":
        texts = [t.strip() if validator.spaces == "trimmed" else t.replace(" ", "") for t in texts]
    # The value itself is not shown, since an address in it can hold a token.
    if validator.pattern is not None:
        if all(re.fullmatch(validator.pattern, text, re.ASCII) for text in texts):
            return None
        fault, remedy = "", f"Write {validator.expects}."
        if field.text.endswith("\n"):
            fault, remedy = ", which ends in a line break", f"{remedy} In YAML, use >- and not >."
    else:
        allowed = validator.characters or ""
        others = dict.fromkeys(re.sub(r"[A-Za-z0-9]", "", "".join(texts)))
        if not (bad := [_NAMES.get(each, f"'{each}'") for each in others if each not in allowed]):
            return None
        fault = f", which contains {listed(bad, most=4)}"
        remedy = f"Use only letters, digits and the characters {' '.join(allowed)} in it."
    facts, loss = nginx_annotations(), validator.annotations[name]
    if controller.is_from_rke:
        switch = 'set enable-annotation-validation: "false" under ingress.extra_args'
    else:
        switch = (
            "run the controller with --enable-annotation-validation=false "
            "(controller.enableAnnotationValidations in the chart)"
        )
    return Problem(
        field,
        "blocker",
        f"ingress-nginx {controller.deployed.version} does not accept this value of {name}{fault}. "
        f"{_LOSSES[loss]}",
        f"{remedy} Or, if you trust everyone who can write an Ingress, {switch}.",
        topic=name,
        sources=facts.sources,
    )


def _other_namespace(name: str, field: Field, controller: NginxController) -> Iterator[Problem]:
    theirs, slash, _ = field.text.strip().partition("/")
    ours, texts = field.subject.namespace, controller.setting(_CROSS_NAMESPACE)
    if not slash or theirs in ("", ours) or (texts and all(text in TRUE for text in texts)):
        return
    facts = nginx_annotations()
    problem = Problem(
        field,
        "blocker",
        f"{name} names an object in the namespace {theirs}. ingress-nginx {facts.validated_from} "
        f"and later allow only the Ingress's own namespace. {_LOSSES['requests']}",
        "Copy the object to the namespace of the Ingress. Or, if you trust everyone who can write "
        f'an Ingress, set {_CROSS_NAMESPACE}: "true" {controller.place_of()}.',
        topic=f"{name} namespace",
        sources=facts.sources,
    )
    if not ours or is_placeholder(ours):
        # Such an Ingress nearly always names the namespace that it is going to get.
        yield _qualified(replace(problem, severity="note"), "if the namespaces differ")
    elif controller.is_complete and all(text in (*FALSE, "") for text in texts):
        yield problem
    else:
        yield _qualified(problem, f"unless {_CROSS_NAMESPACE} is on")
