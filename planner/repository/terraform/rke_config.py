"""An rke_cluster, or the rke_config of a rancher2_cluster, in the form of cluster.yml."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial

from compat.records import replace
from compat.terraform import provider_facts
from migrations.derived.traced import Traced, UnwritableError
from migrations.documents.values import Json, KeyPath
from planner.repository.terraform.values import Evaluated, is_null

_BOOLEANS = {"true": True, "false": False}
_OWN_WINS = ("enable_cri_dockerd", "ignore_docker_version")
"""For all other keys, the resource's argument replaces the whole section of cluster_yaml."""


def as_cluster_yml(body: Traced, *, remembers: bool = False) -> Traced:
    """`remembers` if the provider keeps the last value of any argument that is taken out.

    Both do that under `services`, whose arguments are optional and computed.
    """
    config = _converted(body, "", remembers)
    # RKE would turn it on from 1.24, but both providers pass false unless it is set.
    key = "enable_cri_dockerd"
    default = {key: Traced(False, body.at.at((key,)), obstacle=_obstacle_to(key, body))}
    return config if config.parts is None else replace(config, parts={**default, **config.entries})


def _converted(body: Traced, path: str, remembers: bool) -> Traced:
    facts, parts = provider_facts(), {}
    for name, each in body.entries.items():
        inner = f"{path}.{name}".removeprefix(".")
        if is_null(each) or inner in facts.not_for_rke:
            continue
        value = replace(each, value=_BOOLEANS.get(each.text, each.value))
        if isinstance(each, Evaluated) and each.is_blocks:
            blocks = [_converted(block, inner, remembers) for block in each.items]
            value = replace(each, parts=blocks) if name in facts.repeated else blocks[0]
        is_kept = remembers or inner.startswith("services")
        parts[facts.renamed.get(inner, name)] = replace(value, entry=None) if is_kept else value
    spelling = partial(_new, body, path)
    return body if body.parts is None else replace(body, parts=parts, spelling=spelling)


def _obstacle_to(name: str, body: Traced) -> str:
    """Why an argument cannot be added."""
    try:
        if body.spelling:
            body.spelling(name, None)
    except UnwritableError as error:
        return str(error)
    return body.obstacle


def over_cluster_yaml(arguments: Traced, written: Traced) -> Traced:
    """The provider has a default for kubernetes_version, which outranks the one in cluster_yaml."""
    own = {key: each for key, each in written.entries.items() if key != "kubernetes_version"}
    parts = own | {
        k: replace(e, entry=None) if k in own else e for k, e in arguments.entries.items()
    }
    parts |= {key: own[key] for key in _OWN_WINS if key in own}
    return replace(arguments, parts=parts)


def _new(body: Traced, path: str, key: str, value: Json) -> tuple[KeyPath, Json]:
    ((name, written),) = _spelled(path, {key: value}).items()
    if obstacle := _obstacle_to(name, body):
        raise UnwritableError(obstacle)
    for each in _paths(written, f"{path}.{name}".removeprefix(".")):
        if not any(fnmatchcase(each, known) for known in provider_facts().can_be_added):
            raise UnwritableError(
                f"Your version of the provider may have no argument for {each}, so add it by hand."
            )
    return (name,), written


def _spelled(path: str, value: Json) -> Json:
    if not isinstance(value, dict):
        return value
    renamed = (each.rpartition(".") for each in provider_facts().renamed)
    names = {provider_facts().renamed[f"{at}.{e}"]: e for at, _, e in renamed if at == path}
    pairs = ((names.get(key, key), each) for key, each in value.items())
    return {name: _spelled(f"{path}.{name}".removeprefix("."), each) for name, each in pairs}


def _paths(value: Json, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _paths(each, f"{path}.{key}")
    else:
        yield path
