"""A Corefile of your own, whether RKE deploys CoreDNS or you do."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec import Struct

from compat.hazards import Severity
from migrations.deployed import Deployed
from migrations.kubernetes.pods import POD_KINDS, pod_of
from migrations.kubernetes.scopes import may_share_namespace
from migrations.rule import Context, Fix, Problem, installed, rule
from migrations.subjects import Field, Subject
from migrations.wording import listed

_NAME = "coredns"
_MIGRATIONS = (
    "https://github.com/coredns/corefile-migration/blob/1dc6c9e447b1/migration/versions.go"
)
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|#[^\n]*|[^\s#]+|\n', re.DOTALL)


class _Statement(Struct):
    words: list[str]
    start: int
    end: int
    block: "list[_Statement] | None" = None

    @property
    def name(self) -> str:
        return self.words[0]


class _Plugin(Struct):
    name: str
    at: Field
    """The string in which its options are written."""
    options: list[_Statement] = []


def _statements(text: str) -> list[_Statement]:
    stack: list[list[_Statement]] = [[]]
    current = None
    for token in _TOKEN.finditer(text):
        word = token[0]
        if word == "{":
            stack.append([])
            if stack[-2]:
                stack[-2][-1].block = stack[-1]
        elif word == "}" and stack[1:]:
            stack.pop()
        if word in ("{", "}", "\n") or word.startswith("#"):
            current = None
        elif current:
            current.words.append(word)
            current.end = token.end()
        else:
            current = _Statement([word], token.start(), token.end())
            stack[-1].append(current)
    return stack[0]


def _plugins_in(corefile: Field) -> list[_Plugin]:
    servers = _statements(corefile.text)
    plugins = [plugin for server in servers for plugin in server.block or ()]
    first = servers[0] if servers else None
    if first and first.block is None and first.name != "import" and first.words[-1][-1] != ",":
        plugins = servers[1:]  # a lone server needs no braces
    return [_Plugin(each.name, corefile, each.block or []) for each in plugins]


class _Config(Struct, frozen=True):
    plugins: Sequence[_Plugin]
    readers: Sequence[Deployed]
    is_certain: bool = True
    """Whether one of `readers` is known to load it."""

    def reaches(self, release: str) -> bool:
        return any(each.reaches(release) for each in self.readers)

    @property
    def severity(self) -> Severity:
        return "blocker" if self.is_certain else "warning"


def _configs(subject: Subject, context: Context) -> Iterator[_Config]:
    installs = context.deployed(_NAME)
    for deployed in installs:
        for values in context.values_of(deployed, subject):
            plugins = [
                _Plugin(each["name"].text, block, _statements(block.text))
                if (block := each["configBlock"]).text
                else _Plugin(each["name"].text, each)
                for each in values["servers"].select("*.plugins.*")
            ]
            yield _Config(plugins, [deployed])
    if subject.kind != "ConfigMap" or not subject["data"]["Corefile"].text:
        return
    users = [each for each in context.of_kind(*POD_KINDS) if _mounts(each, subject, context)]
    is_stock = subject.name == _NAME and may_share_namespace(subject.namespace, "kube-system")
    readers = [
        each
        for each in installs
        if any(map(each.containers_in, users)) or (is_stock and each.is_bundled)
    ]
    plugins = _plugins_in(subject["data"]["Corefile"])
    if readers:
        yield _Config(plugins, readers)
    elif not users:  # otherwise it is another program's, such as a node-local cache's
        yield _Config(plugins, installs, subject.name == _NAME and len(installs) == 1)


def _mounts(workload: Subject, config_map: Subject, context: Context) -> bool:
    pod = pod_of(workload, context)
    if not pod or not may_share_namespace(workload.namespace, config_map.namespace):
        return False
    names = pod.select("spec.volumes.*.configMap.name")
    names += pod.select("spec.volumes.*.projected.sources.*.configMap.name")
    return any(name.text == config_map.name for name in names)


_rule = partial(rule, kinds=None, among=installed(_NAME, also=["ConfigMap"]), components=[_NAME])


@_rule(
    "coredns-options",
    versions="CoreDNS 1.7, which RKE deploys from Kubernetes 1.19",
    sources=["https://github.com/traefik/mesh/issues/685", _MIGRATIONS],
)
def coredns_options(subject: Subject, context: Context) -> Iterator[Problem]:
    """A Corefile sets upstream or resyncperiod in the kubernetes plugin.

    CoreDNS ignored both for some releases, and from 1.7 does not start with either. The patch
    deletes those lines and leaves the rest of the Corefile as it is.
    """
    for config in _configs(subject, context):
        gone: dict[str, tuple[Field, list[_Statement]]] = {}
        for plugin in config.plugins if config.reaches("1.7") else ():
            for option in plugin.options if plugin.name == "kubernetes" else ():
                if option.name in ("upstream", "resyncperiod"):
                    gone.setdefault(str(plugin.at), (plugin.at, []))[1].append(option)
        for text, options in gone.values():
            names = listed(dict.fromkeys(option.name for option in options))
            is_safe = config.is_certain and all(each.reaches("1.5") for each in config.readers)
            rest, fix = _without(text.text, options), None
            if is_safe and rest is not None:
                fix = Fix(f"Delete {names} from the Corefile", "none", [text.draft().set(rest)])
            message = (
                f"This Corefile sets {names} in the kubernetes plugin, so CoreDNS 1.7 and later do "
                "not start."
            )
            yield Problem(text, config.severity, message, f"Delete {names}.", fix)


def _without(text: str, statements: Sequence[_Statement]) -> str | None:
    """None unless each has its line to itself."""
    for statement in reversed(statements):
        start = text.rfind("\n", 0, statement.start) + 1
        end = text.find("\n", statement.end) + 1 or len(text)
        beside = text[start : statement.start] + text[statement.end : end].partition("#")[0]
        if beside.strip() or statement.block is not None:
            return None
        text = text[:start] + text[end:]
    return text


@_rule(
    "coredns-plugins",
    versions="CoreDNS 1.5 for proxy; 1.7 for federation; 1.8 for transfer",
    sources=[_MIGRATIONS, "https://github.com/coredns/coredns/tree/4b26cced3271/notes"],
)
def coredns_plugins(subject: Subject, context: Context) -> Iterator[Problem]:
    """A Corefile uses proxy, federation or the transfer option, which CoreDNS has dropped.

    CoreDNS does not start with such a Corefile. There is no patch, because the replacements answer
    queries differently or need different server blocks.
    """
    for config in _configs(subject, context):
        found = {
            (str(plugin.at), what): (plugin.at, what, release, remedy)
            for plugin in config.plugins
            for what, release, remedy in _dropped(plugin)
            if config.reaches(release)
        }
        for place, what, release, remedy in found.values():
            message = f"This Corefile uses {what}, so CoreDNS {release} and later do not start."
            yield Problem(place, config.severity, message, remedy, topic=what)


def _dropped(plugin: _Plugin) -> Iterator[tuple[str, str, str]]:
    if plugin.name == "proxy":
        remedy = "Use forward, with a server block for each stub domain, and review its options."
        yield "the proxy plugin", "1.5", remedy
    if plugin.name == "federation":
        yield "the federation plugin", "1.7", "Delete it, once nothing looks up federated names."
    if plugin.name in ("kubernetes", "file", "auto", "secondary") and any(
        option.words[:2] == ["transfer", "to"] for option in plugin.options
    ):
        remedy = "Name those addresses in a block of the transfer plugin instead."
        yield f"the transfer option of {plugin.name}", "1.8", remedy
