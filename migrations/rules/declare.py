"""Short forms of `rule` for the most common kinds of rule."""

from collections.abc import Callable, Sequence
from functools import partial

from migrations.rule import Check, Mentions, Rule, at, rule
from migrations.subjects import CLUSTER_CONFIG, NODE_CONFIG

config_rule = partial(rule, kinds=[CLUSTER_CONFIG])
"""Checks cluster.yml at every step."""
packaged_rule = partial(rule, kinds=[NODE_CONFIG, "Cluster"], distributions=["rke2", "k3s"])
"""Checks config.yaml, and its keys in Rancher's Cluster object, at every step."""
argument_rule = partial(rule, kinds=[CLUSTER_CONFIG, NODE_CONFIG, "Cluster"])
"""Checks whatever passes flags to the components, at every step."""


def rule_at(
    minor: str, id: str, kinds: Sequence[str], sources: list[str], mentions: Mentions | None = None
) -> Callable[[Check], Rule]:
    """For a change that comes with one minor version of Kubernetes."""
    return rule(id, kinds=kinds, due=at(minor), versions=minor, sources=sources, mentions=mentions)
