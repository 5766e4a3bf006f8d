"""What one `apply` would declare: a root module with one set of variables."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from compat.terraform import provider_facts
from migrations.derived.traced import Traced, as_written, gathered
from migrations.documents.hcl.expressions import Object
from migrations.documents.hcl.parse import body_of
from planner.repository.terraform.modules import HclBlock, Module
from planner.repository.terraform.resources import READERS, TerraformResource
from planner.repository.terraform.roots import RootModule
from planner.repository.terraform.scope import MOST_INSTANCES, Evaluation, Scope
from planner.repository.terraform.values import computed
from planner.repository.tool_files import SourceOf, Unfollowed

_META = ("count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection")


class Declared:
    def __init__(
        self,
        root: RootModule,
        var_file: str | None,
        doubtful: Sequence[str],
        source_of: SourceOf,
        module_at: Callable[[str], Module],
    ) -> None:
        """`doubtful` are tfvars files that may or may not be passed."""
        self.root, self.var_file, self.gaps = root, var_file, list[Unfollowed]()
        self.run = Evaluation(root.directory, source_of, module_at)
        self.constraints: list[Traced] = []
        """Each entry for the rke provider in required_providers."""
        self._inputs: dict[str, Callable[[], Traced]] = {}
        scope = Scope(self.run, self.run.module(root.directory), self._inputs)
        for file in (*root.automatic, *filter(None, [var_file])):
            self._inputs |= self._variables_in(file, scope)
        unsure = [name for file in doubtful for name in self._variables_in(file, scope)]
        for name in scope.module.variables.keys() & {*unsure, *root.wrapped}:
            self._inputs[name] = partial(computed, scope.module.variables[name].at)
        self.resources = list(self._resources(scope, None, is_many=False))

    def _variables_in(self, file: str, scope: Scope) -> dict[str, Callable[[], Traced]]:
        source, variables = self.run.source_of(file), scope.module.variables
        if source is None or source.is_encrypted:  # it may set any of them
            return {name: partial(computed, each.at) for name, each in variables.items()}
        if source.syntax == "yaml":
            entries = (each for root in source.roots[:1] for each in root.entries())
            return {each.key: partial(as_written, each) for each in entries}
        attributes = HclBlock([(source.file, body_of(source.text))]).attributes
        return {name: partial(scope.value, code) for name, code in attributes.items()}

    def _resources(
        self, scope: Scope, file: str | None, *, is_many: bool
    ) -> Iterator[TerraformResource]:
        """`file` is that of the root module, from which this module is reached."""
        self._note_provider(scope)
        for name, block in scope.module.resources.items():
            kind, own = block.labels[0], file or block.at.address.file
            if api := provider_facts().beta_resources.get(kind):
                reason = f"{name} always uses {api}, which newer Kubernetes versions have removed."
                remedy = "Change it to the resource type for the stable API before that version."
                self.gaps.append(Unfollowed(block.at, reason, remedy, "leftover-api"))
            for index, inner, is_unsure in scope.instances(block) if kind in READERS else ():
                whole, address = inner.body(block), f"{scope.address}{name}{index}"
                parts = {key: each for key, each in whole.entries.items() if key not in _META}
                body = Traced(None, block.at, parts)
                yield TerraformResource(
                    kind, address, own, body, self.run, is_many=is_many or is_unsure
                )
        for name, call in scope.module.calls.items():
            children = scope.children(name)
            if not children and self.run.scopes >= MOST_INSTANCES:
                reason = f"There are over {MOST_INSTANCES:,} modules, so this one was not read."
                self.gaps.append(Unfollowed(call.at, reason, "Pass fewer directories at a time."))
            for child, is_unsure in children:
                own = file or call.at.address.file
                yield from self._resources(child, own, is_many=is_many or is_unsure)

    def _note_provider(self, scope: Scope) -> None:
        for name, code in scope.module.required_providers:
            value, is_object = scope.value(code), isinstance(code.node, Object)
            source = value.get("source")
            if source.text.lower().endswith("rancher/rke") if source else name == "rke":
                own = value if is_object else gathered(code.at, {"version": value})
                self.constraints += [own] * all(own.at != each.at for each in self.constraints)

    @property
    def clusters(self) -> list[TerraformResource]:
        return [each for each in self.resources if each.is_cluster]

    @property
    def identity(self) -> list[object]:
        """What a tfvars file has to change to count as another cluster's."""
        return [
            (
                each.address,
                each.cluster_name and each.cluster_name.value,
                each.version and each.version.at,
            )
            for each in self.clusters or self.resources
        ]


def runs_of(
    root: RootModule, source_of: SourceOf, module_at: Callable[[str], Module]
) -> list[Declared]:
    """One for each tfvars file that gives other clusters. Others may just hold the secrets."""

    def declared(var_file: str | None, doubtful: Sequence[str] = ()) -> Declared:
        return Declared(root, var_file, doubtful, source_of, module_at)

    plain = declared(None)
    if not root.named:
        return [plain]
    own = [each for each in root.named if declared(each).identity != plain.identity]
    doubtful = [each for each in root.named if each not in own]
    versions = (each.version for each in plain.clusters or plain.resources if each.version)
    is_used = not own or any(each.at.address.file in root.automatic for each in versions)
    return [declared(each, doubtful) for each in [None] * is_used + own]
