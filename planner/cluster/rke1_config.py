"""Choose among the RKE configs, and name those that are left out."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from migrations.documents.yaml.parse import ParseError
from migrations.wording import listed
from planner.errors import UpgradePlanError
from planner.files.paths import absolute
from planner.files.read import text_or_nothing
from planner.model.findings import Location, unassessed
from planner.model.plan import Unassessed
from planner.repository.reader import Repository, repair_advice
from planner.repository.rke1_versions import (
    state_file_of,
)
from planner.repository.source_file import Source


class SeveralClustersError(UpgradePlanError):
    """The files hold more than one, and none was named."""


def chosen_config(
    repository: Repository, wanted: str | None, others: Sequence[str]
) -> Source | None:
    configs, root = repository.configs, repository.checkout.root
    readable = {file: each for file, each in configs.items() if isinstance(each, Source)}
    plain = [file for file, each in readable.items() if not each.is_encrypted]
    choices = plain or list(readable or configs)
    if wanted is not None:
        names = {file: names_of(each) for file, each in readable.items()}
        path = absolute(Path(wanted))
        choices = [f for f in configs if wanted in (f, *names.get(f, ())) or path == root / f]
        if not choices:
            every = [*configs, *repository.other_configs, *others]
            known = f"There is {listed(every)}." if every else "There is none."
            raise UpgradePlanError(f"--cluster {wanted}: no such cluster config. {known}")
    elif repository.other_configs:
        every = [*choices, *repository.other_configs, *others]
        raise SeveralClustersError(
            f"The files declare {len(every)} clusters: {listed(every, most=12)}. Choose one with "
            "--cluster NAME."
        )
    if len(choices) > 1:
        raise SeveralClustersError(
            f"There are {len(choices)} cluster configs: {listed(choices, most=12)}. "
            "Choose one with --cluster FILE."
        )
    for file in set(choices) - readable.keys():
        remedy = repair_advice(text_or_nothing(root / file))
        raise UpgradePlanError(f"{file}, {configs[file]}. {remedy}")
    return readable[choices[0]] if choices else None


def other_configs(repository: Repository, chosen: Source | None) -> Iterator[Unassessed]:
    for file, config in repository.configs.items():
        if isinstance(config, ParseError):
            reason = f"This file looks like a cluster config, but does not parse: {config}."
            remedy = repair_advice(text_or_nothing(repository.checkout.root / file))
            yield unassessed("unreadable-file", reason, remedy, Location(file, config.line))
        elif config is not chosen and not config.is_encrypted:
            reason = "This is another cluster's config."
            yield unassessed("other-cluster", reason, "Plan it with --cluster.", Location(file))


def stray_states(repository: Repository, own: str) -> Iterator[Unassessed]:
    known = {own, *map(state_file_of, repository.configs)}
    for file in (each for each in repository.states if each not in known):
        reason = "This RKE state file belongs to no cluster config here."
        remedy = "Put it beside its config, with the same name: cluster.rkestate for cluster.yml."
        yield unassessed("other-cluster", reason, remedy, Location(file))


def names_of(source: Source) -> Sequence[str]:
    assert source.config
    if derived := source.derived_config:
        return derived.aliases
    outer = source.values[0].get("name") if source.config.address.item else None
    name = outer if isinstance(outer, str) else source.config["cluster_name"].text
    return [name] if name else []
