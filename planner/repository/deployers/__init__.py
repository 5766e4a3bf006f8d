"""All that is known of each deployer, in a module of its own."""

from migrations.documents.values import Json
from migrations.subjects import Field, Subject
from planner.repository.deployers.argocd import ArgoCD
from planner.repository.deployers.chart_dependencies import ChartDependencies
from planner.repository.deployers.deployer import Deployer
from planner.repository.deployers.fleet import Fleet
from planner.repository.deployers.flux import Flux
from planner.repository.deployers.helm_controller import HelmController
from planner.repository.deployers.helmfile import Helmfile
from planner.repository.deployers.kustomize import Kustomize

DEPLOYERS: tuple[Deployer, ...] = (
    Flux(),
    HelmController(),
    ArgoCD(),
    Fleet(),
    Helmfile(),
    Kustomize(),
    ChartDependencies(),
)
BY_NAME = {each.name: each for each in DEPLOYERS}
KINDS = dict.fromkeys(kind for each in DEPLOYERS for kind in each.kinds).keys()
_BY_KIND = {kind: [each for each in DEPLOYERS if kind in each.kinds] for kind in KINDS}
_MARKS = [mark for each in DEPLOYERS for mark in each.marks]


def deployers_of(subject: Subject) -> list[Deployer]:
    return _BY_KIND.get(subject.kind, [])


def kind_of(file: str, document: Json) -> str | None:
    """For a document that has no kind of its own."""
    # A kustomization or a Chart.yaml is one by its name, whatever keys it has.
    return next(filter(None, (each.kind_of(file, document) for each in DEPLOYERS[::-1])), None)


def is_deployers_file(file: str) -> bool:
    return any(each.file_names and each.file_names.search(file) for each in DEPLOYERS)


def may_deploy(file: str, text: str) -> bool:
    """A quick test, true of every file that configures any deployer."""
    return any(mark in text for mark in _MARKS) or is_deployers_file(file)


def kustomize_settings(subject: Subject) -> list[Field]:
    return [field for each in deployers_of(subject) for field in each.kustomize_settings(subject)]
