"""Ingresses that a newer ingress-nginx ignores or refuses for their class, snippets or paths."""

import re
from collections.abc import Iterator

from compat.hazards import Severity
from compat.nginx_annotations import nginx_annotations
from compat.versions import version
from migrations.booleans import FALSE, TRUE
from migrations.deployed import Deployed
from migrations.kubernetes.nginx_controllers import (
    REPOSITORY,
    NginxController,
    class_of,
    controllers_of,
    under_nginx,
)
from migrations.rule import Context, Fix, Problem, at, rule, words
from migrations.subjects import Field, Subject
from migrations.wording import is_placeholder, listed

_CONFIG = "internal/ingress/controller/config/config.go"
_FILLED_IN = re.compile(r"\{\{.*?\}\}|\$\{.*?\}|\$\(\w+\)")


@rule(
    "ingress-nginx-class",
    kinds=["Ingress"],
    due=at(),
    components=["ingress-nginx"],
    versions="ingress-nginx 1.0",
    sources=[f"{REPOSITORY}/issues/7567", f"{REPOSITORY}/blob/controller-v1.1.3/docs/index.md"],
)
def ingress_nginx_class(subject: Subject, context: Context) -> Iterator[Problem]:
    """ingress-nginx no longer serves an Ingress that names no class.

    A default IngressClass helps only the Ingresses that are created after it. There is no patch,
    since naming a class also takes the Ingress away from any other controller that serves it.
    """
    if class_of(subject) or context.overlays.is_fragment(subject):
        return
    controllers = controllers_of(subject, context, "1.0", with_bundled=False)
    if any(each.takes_classless for each in controllers):
        return
    # A controller that was given a class of its own never served these.
    controllers = [c for c in controllers if "nginx" in (c.flag("ingress-class") or ["nginx"])]
    if not controllers:
        return
    message = "This Ingress names no class, so ingress-nginx 1.0 and later ignore it."
    caveat = ""
    if _has_default_class(controllers, context):
        if not any(each.deployed.crosses("1.0") for each in controllers):
            return
        caveat = " The default IngressClass covers it only if it was created after that class."
    elif file := context.overlays.patch_for(subject):
        caveat = f" The Kustomize patch in {file} may set one."
    elif not all(each.is_complete for each in controllers):
        caveat = " Controller settings outside these files may change that."
    yield Problem(
        subject["spec"]["ingressClassName"],
        "warning" if caveat else "blocker",
        message + caveat,
        "Set spec.ingressClassName to the controller's IngressClass. Or run the controller with "
        "--watch-ingress-without-class=true (controller.watchIngressWithoutClass in the chart).",
    )


def _has_default_class(controllers: list[NginxController], context: Context) -> bool:
    key = "ingressclass.kubernetes.io/is-default-class"
    marks = [each["metadata"]["annotations"][key].text for each in context.of_kind("IngressClass")]
    for each in controllers:
        marks += each.chart_values("controller.ingressClassResource.default")
    return "true" in marks


@rule(
    "ingress-nginx-snippet",
    kinds=["Ingress"],
    among=under_nginx("1.9"),
    mentions=words("-snippet"),
    components=["ingress-nginx"],
    versions="ingress-nginx 1.9.1, and again 1.12",
    sources=[
        f"{REPOSITORY}/issues/14022",
        "https://github.com/rancher-archives/rke/issues/3774",
        f"{REPOSITORY}/blob/controller-v1.9.1/{_CONFIG}",
        f"{REPOSITORY}/blob/controller-v1.12.1/docs/user-guide/nginx-configuration/annotations-risk.md",
    ],
)
def ingress_nginx_snippet(subject: Subject, context: Context) -> Iterator[Problem]:
    """ingress-nginx turns snippet annotations off.

    From 1.9.1 they need allow-snippet-annotations, and from 1.12 annotations-risk-level as well.
    Both let anyone who can edit an Ingress change NGINX's configuration. That is a security
    decision, so there is no patch.
    """
    annotations = subject["metadata"]["annotations"]
    if not any(entry.key.endswith("-snippet") for entry in annotations.entries()):
        return
    problems: dict[str, Problem] = {}
    for controller in controllers_of(subject, context, "1.9"):
        for problem in _snippet_problems(annotations, controller):
            if problem.severity == "blocker" or problem.topic not in problems:
                problems[problem.topic] = problem
    yield from problems.values()


def _snippet_problems(annotations: Field, controller: NginxController) -> Iterator[Problem]:
    critical = nginx_annotations().critical
    snippets = [annotations[f"{each}/{name}"] for each in controller.prefixes for name in critical]
    snippets = [each for each in snippets if each.exists]
    if not snippets or controller.deployed.version == version("1.9.0"):
        return
    names = listed(each.key.rpartition("/")[2] for each in snippets)
    for release, key, chart_value, wanted, loss in (
        ("1.9", "allow-snippet-annotations", "allowSnippetAnnotations", TRUE, f"refuse {names}"),
        ("1.12", "annotations-risk-level", None, ("critical",), f"drop an Ingress with {names}"),
    ):
        texts = controller.setting(key, chart_value)
        is_met = [text in wanted for text in texts]
        if not controller.deployed.reaches(release):
            continue
        if chart_value and controller.is_from_rke:
            continue  # RKE's templates differ in this, and the hazard ingress-snippets has them
        if texts and all(is_met):
            if chart_value and controller.containers and controller.deployed.crosses(release):
                yield Problem(
                    snippets[0],
                    "warning",
                    f"This Ingress needs {key}, which the stock manifests turn on only until 1.9.",
                    "Keep that setting when you replace the controller's manifest.",
                    topic="manifest",
                )
            continue
        is_plain = texts and not any(is_met) and not any(map(is_placeholder, texts))
        is_sure = is_plain and controller.is_complete and controller.serves(annotations.subject)
        value = '"true"' if chart_value else "Critical"
        yield Problem(
            snippets[0],
            "blocker" if is_sure else "warning",
            f"ingress-nginx {release} and later {loss} unless {key} is {value}, "
            + ("and it is not." if is_sure else "and these files do not show whether it is."),
            f"Remove the snippet. Or, if you trust everyone who can write an Ingress, set {key}: "
            f"{value} {controller.place_of(chart_value or 'config')}.",
            topic=key,
        )


@rule(
    "ingress-nginx-path",
    kinds=["Ingress"],
    among=under_nginx("1.12"),
    components=["ingress-nginx"],
    versions="ingress-nginx 1.12",
    sources=[
        f"{REPOSITORY}/issues/12637",
        f"{REPOSITORY}/blob/controller-v1.12.1/internal/ingress/inspector/rules.go",
        f"{REPOSITORY}/blob/controller-v1.13.2/internal/ingress/inspector/rules.go",
        f"{REPOSITORY}/blob/controller-v1.12.1/internal/k8s/main.go",
    ],
)
def ingress_nginx_path(subject: Subject, context: Context) -> Iterator[Problem]:
    """ingress-nginx refuses a Prefix or Exact path with special characters.

    Its admission webhook allows letters, digits, slashes, hyphens and underscores, and from 1.12.6
    and 1.13.2 dots. The controller treats ImplementationSpecific as Prefix, so a Prefix path is
    patched. An Exact path is not patched, since it could then match more requests.
    """
    paths = subject.root.select("spec.rules.*.http.paths.*")
    paths = [each for each in paths if each["pathType"].text in ("Prefix", "Exact")]
    if all(_is_valid(each, dots=False) for each in paths):
        return
    key = "strict-validate-path-type"
    strict = [
        each
        for each in controllers_of(subject, context, "1.12")
        if not all(text in FALSE for text in each.setting(key) or [""])
    ]
    if not strict:
        return
    dots = all(_allows_dots(each.deployed) for each in strict)
    is_ours = all(each.serves(subject) for each in strict)
    severity: Severity = "blocker" if is_ours else "warning"
    for path_type in ("Prefix", "Exact"):
        bad = [p for p in paths if p["pathType"].text == path_type and not _is_valid(p, dots=dots)]
        if not bad:
            continue
        shown = listed(dict.fromkeys(each["path"].text for each in bad), most=3)
        message = f"ingress-nginx 1.12 and later reject {shown} with pathType {path_type}."
        remedy, fix = "Use ImplementationSpecific, which matches the same requests.", None
        if path_type == "Exact":
            remedy = (
                f'Set {key}: "false" {strict[0].place_of()}. Or use '
                "ImplementationSpecific, if the path may match as a prefix."
            )
        elif is_ours:
            draft = subject.root
            for each in bad:
                draft.beside(each["pathType"]).set("ImplementationSpecific")
            fix = Fix("Use pathType ImplementationSpecific", "none", [draft])
        if not is_ours:
            remedy = f"First check that ingress-nginx serves this Ingress. {remedy}"
        yield Problem(bad[0]["pathType"], severity, message, remedy, fix, path_type)


def _is_valid(path: Field, *, dots: bool) -> bool:
    text = _FILLED_IN.sub("/", path["path"].text) or "/"
    return bool(re.fullmatch(r"/[\w/.-]*" if dots else r"/[\w/-]*", text, re.ASCII))


def _allows_dots(deployed: Deployed) -> bool:
    return deployed.reaches("1.13.2" if deployed.reaches("1.13") else "1.12.6")
