"""From a cluster.yml to a blueprint, in the order in which the parts build on each other."""

from collections.abc import Callable, Iterator

from compat.hazards import Severity
from compat.records import replace
from migrations.documents.values import KeyPath
from migrations.rke1.config import RANCHER_KEY, ClusterConfig
from migrations.rke1_to_rke2 import (
    api_server,
    components,
    etcd,
    for_rancher,
    ingress,
    nodes,
    packaged,
    providers,
    table,
)
from migrations.rke1_to_rke2.account import Account, KeyOutcome, is_blank
from migrations.rke1_to_rke2.blueprint import Blueprint
from migrations.rule import Context, Problem, Rule
from migrations.rules import all_rules
from migrations.subjects import Subject

_RULES = ("removed-flag", "feature-gate", "admission-plugin", "audit-policy-api", "request-matcher")
"""Those about the Kubernetes components. The other rules for cluster.yml are about RKE1 itself."""


def translate(
    new: Blueprint, context: Context, replace_ingress: Callable[[Blueprint], None] | None = None
) -> list[tuple[Rule, Problem]]:
    """Returns what the rules found. Their fixes are made in the blueprint, and in no file."""
    found = list(_migrate(new, context))
    packaged.choose_charts(new)
    components.translate_flags(new)
    table.translate_settings(new)
    api_server.translate_api_server(new)
    components.translate_containers(new)
    table.translate_values(new)
    packaged.translate_charts(new)
    if replace_ingress:
        replace_ingress(new)
    ingress.check_snippets(new, context.of_kind("Ingress"))
    etcd.translate_etcd(new)
    providers.translate_registries(new)
    providers.translate_cloud(new)
    for component, flags in new.flags.items():
        if arguments := [f"{name}={value}" for name, values in flags.items() for value in values]:
            new.settings[f"{component}-arg"] = arguments
    nodes.translate_nodes(new)
    if new.rancher_cluster:
        for_rancher.translate_for_rancher(new)
    table.explain_the_rest(new)
    _note_edits(new, found)
    return found


def account_for_rancher(new: Blueprint, settings: Subject) -> list[tuple[KeyPath, KeyOutcome]]:
    """The keys outside the RKE config in Rancher's cluster YAML."""
    account = Account()
    for field in (each for each in settings.root.entries() if each.key != RANCHER_KEY):
        if is_blank(field.value):
            account.enter(field, "default", "It is empty or off.")
        elif field.key == "docker_root_dir":
            account.enter(field, "obsolete", "RKE2 brings containerd, and does not use Docker.")
        else:
            remedy = "Set it on the new cluster in Rancher, if Rancher still offers it."
            severity: Severity = "note" if field.key in ("name", "description") else "warning"
            account.leave(field, "It is a setting of Rancher's, not of RKE's.", remedy, severity)
    new.account.remarks += account.remarks
    return list(account.entries.items())


def _migrate(new: Blueprint, context: Context) -> Iterator[tuple[Rule, Problem]]:
    for rule in map(all_rules().__getitem__, _RULES):
        seen = set()
        while True:
            subject, fix = new.config.subject, None
            for problem in rule.check(subject, replace(context, cluster=new.config)):
                assert isinstance(problem, Problem)
                key = (problem.at.path, problem.topic)
                if key not in seen and not (fix and problem.fix):  # the next round sees this fix
                    seen.add(key)
                    fix = fix or problem.fix
                    yield rule, problem
            if fix is None:
                break
            value = fix.drafts[0].whole
            new.config = ClusterConfig(
                context.catalog, Subject(subject.address, subject.kind, value)
            )


def _note_edits(new: Blueprint, found: list[tuple[Rule, Problem]]) -> None:
    """For a key that a rule changed or removed, record that rule's message as the outcome."""
    entries = new.account.entries
    for _, problem in found:
        if problem.fix is None:
            continue
        path, done = problem.at.path, f"{problem.fix.summary}."
        if known := entries.get(path):
            entries[path] = KeyOutcome(known.outcome, f"{known.detail} {done}")
        elif not new.config.subject.root.at(path).exists:
            is_renamed = any(each["op"] == "move" for each in problem.fix.drafts[0].operations)
            removed = KeyOutcome("obsolete", problem.message)
            entries[path] = KeyOutcome("translated", done) if is_renamed else removed
