"""What one `apply` would declare: a root module with one set of variables."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from compat.terraform import provider_facts
from migrations.derived.traced import Traced, as_written, gathered
from migrations.documents.hcl.expressions import Object
from migrations.documents.hcl.parse import body_of
from migrations.secrecy import is_secret_name
from planner.repository.terraform.lifecycle import with_ignored_locked
from planner.repository.terraform.modules import HclBlock, Module
from planner.repository.terraform.resources import READERS, TerraformResource
from planner.repository.terraform.roots import RootModule
from planner.repository.terraform.scope import MOST_INSTANCES, Evaluation, Scope
from planner.repository.terraform.values import computed
from planner.repository.tool_files import SourceOf, Unfollowed

_META = ("count", "for_each", "depends_on", "provider", "lifecycle", "provisioner", "connection")
_SUPPLEMENT = re.compile(r"(?i)secret|private|credential|(?<![a-z])(common|shared|globals?|base)\.")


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
        for file in root.automatic:
            self._inputs |= self._variables_in(file, scope)
        own = self._variables_in(var_file, scope) if var_file else self._inputs
        self.assigned = {e for e in own.keys() & scope.module.variables if not is_secret_name(e)}
        """What its tfvars file sets or, if it has none, the automatic ones."""
        self._inputs |= own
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
                body = with_ignored_locked(Traced(None, block.at, parts), block, address)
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
    def names(self) -> set[str]:
        """Those of its clusters that are known."""
        names = (each.cluster_name for each in self.clusters)
        return {each.text for each in names if each and not each.is_computed}

    @property
    def is_named_by_workspace(self) -> bool:
        return bool(self.clusters) and self.run.reads_workspace and not self.names

    @property
    def is_supplement(self) -> bool:
        """Whether its tfvars file seems to hold secrets, or what all environments share."""
        return not self.assigned or bool(
            _SUPPLEMENT.search(posixpath.basename(self.var_file or ""))
        )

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
    """One for each environment. A tfvars file that is none may just hold the secrets."""

    def declared(var_file: str | None, doubtful: Sequence[str] = ()) -> Declared:
        return Declared(root, var_file, doubtful, source_of, module_at)

    plain = declared(None)
    if not root.named:
        return [plain]
    runs = [declared(each) for each in root.named]
    own = [e for e in runs if e.identity != plain.identity or _is_alternative(e, runs)]
    files = [each.var_file for each in own]
    doubtful = [each for each in root.named if each not in files]
    is_used = not own or _is_environment(plain, own)
    return [declared(each, doubtful) for each in [None] * is_used + files]


def _is_alternative(run: Declared, runs: Sequence[Declared]) -> bool:
    """For a tfvars file that leaves the name and the version alone: whether it is passed in place
    of the others, and not along with them.
    """
    others = [each for each in runs if each is not run and not each.is_supplement]
    if run.is_supplement or not run.clusters or (not run.names and any(e.names for e in others)):
        return False
    return run.is_named_by_workspace or any(run.assigned & each.assigned for each in others)


def _is_environment(plain: Declared, others: Sequence[Declared]) -> bool:
    """Whether an apply without -var-file may be one too."""
    if plain.names - {name for each in others for name in each.names}:
        return True
    if plain.is_named_by_workspace and any(plain.assigned & each.assigned for each in others):
        return True
    if any(each.identity == plain.identity for each in others):
        return False
    versions = [each.version for each in plain.clusters or plain.resources if each.version]
    return any(
        each.at.address.file in plain.root.automatic
        or (plain.is_named_by_workspace and not each.is_computed)
        for each in versions
    )
