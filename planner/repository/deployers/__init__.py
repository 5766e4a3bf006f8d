"""All that is known of each deployer, in a module of its own."""

from compat.grouping import grouped
from migrations.documents.values import Json
from migrations.subjects import Field, Subject
from planner.repository.deployers.argocd import ArgoCD
from planner.repository.deployers.chart_dependencies import ChartDependencies
from planner.repository.deployers.deployer import Deployer
from planner.repository.deployers.derived_releases import DerivedReleases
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
    DerivedReleases(),
    Kustomize(),
    ChartDependencies(),
)
BY_NAME = {each.name: each for each in DEPLOYERS}
_BY_KIND = grouped((kind, each) for each in DEPLOYERS for kind in each.kinds)
KINDS = _BY_KIND.keys()
_MARKS = [mark for each in DEPLOYERS for mark in each.marks]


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
    deployers = _BY_KIND.get(subject.kind, ())
    return [field for each in deployers for field in each.kustomize_settings(subject)]
