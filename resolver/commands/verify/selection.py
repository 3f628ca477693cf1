"""Which environment is verified, and against what."""

from __future__ import annotations

import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from resolver.findings import Finding, InvalidInput, error, warning
from resolver.lock import SUFFIX, Lock
from resolver.lock.groups import select_groups
from resolver.machine.prefix import Prefix, find_active_prefix, locate_default_prefix
from resolver.matrix.loading import Knowledge
from resolver.project.locked import open_lock
from resolver.project.workspace import Workspace
from resolver.spec.model import Spec
from resolver.spec.reader import read_spec


@dataclass(frozen=True)
class Selection:
    """The environment to verify, and the lock or spec to hold it to."""

    prefix: Prefix
    python: Path
    lock: Lock | None = None
    #: Only where there is no lock.
    spec: Spec | None = None
    findings: tuple[Finding, ...] = ()

    @property
    def stated(self) -> Lock | Spec | None:
        return self.lock or self.spec

    @property
    def allow(self) -> frozenset[str]:
        return frozenset(self.stated.allow if self.stated else ())

    @property
    def env(self) -> Mapping[str, str]:
        return self.stated.env if self.stated else {}

    @property
    def overridden(self) -> frozenset[str]:
        return frozenset(self.stated.overridden if self.stated else ())


def select_folder(folder: Path, lock: Lock | None = None, groups: Collection[str] = ()) -> Selection:
    """Return the environment in a folder. It is held to these groups, and to as much of the others as it has."""
    prefix = Prefix(folder)
    if prefix.executable is None:
        message = "it holds no Python" if folder.exists() else "there is no such environment"
        hint = "`envresolve sync` makes one, and `--prefix` names the folder of another."
        raise InvalidInput(error("no-environment", message, hint).at(str(folder)))
    return Selection(prefix, prefix.executable, lock and select_groups(lock, groups, prefix.list_names()))


def select_environment(
    workspace: Workspace | None,
    folder: Path | None,
    known: Knowledge,
    target: str | None = None,
    groups: Collection[str] = (),
) -> Selection:
    """Return the environment that the arguments mean. The workspace's `spec` may be a lock, or a spec that has none."""
    lock = spec = None
    findings: tuple[Finding, ...] = ()
    if workspace is None:
        usual = [find_active_prefix(), Path(".venv")]
    elif workspace.spec.name.endswith(SUFFIX) or workspace.lock.exists():
        locked = open_lock(workspace, target, by_host=True)
        lock, findings = locked.lock, tuple(locked.findings)
        usual = [locate_default_prefix(locked.path, lock.spec_file), find_active_prefix()]
    elif groups:
        raise InvalidInput(error("no-lock", "--group needs a lock", "Run `envresolve lock`.").at(str(workspace.lock)))
    else:
        whole = read_spec(workspace.spec, known, target=target)
        spec = replace(whole, packages=whole.always_installed)
        message = "there is no lock, so only the versions of torch and Python are compared with the spec"
        findings = (warning("no-lock", message, "Run `envresolve lock`.").at(str(workspace.lock)),)
        usual = [locate_default_prefix(workspace.lock, workspace.spec.name), find_active_prefix()]
    folder = folder or next((path for path in usual if path and path.exists()), None)
    program = shutil.which("python3") or shutil.which("python")
    if folder is None and workspace is None and program:
        python = Path(program).absolute()
        return Selection(Prefix(python.parents[python.parent.name in ("bin", "Scripts")]), python)
    return replace(select_folder(folder or next(filter(None, usual)), lock, groups), spec=spec, findings=findings)
