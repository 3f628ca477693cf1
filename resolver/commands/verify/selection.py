"""Which environment is verified, and against what."""

from __future__ import annotations

import shutil
from dataclasses import dataclass
from pathlib import Path

from resolver.findings import Finding, InvalidInput, error, warning
from resolver.lock import SUFFIX, Lock
from resolver.machine.prefix import Prefix, active_prefix, default_prefix
from resolver.matrix.loading import Knowledge
from resolver.project.locked import open_lock
from resolver.project.workspace import Workspace
from resolver.spec.model import Spec
from resolver.spec.reader import read_spec


@dataclass(frozen=True)
class Subject:
    prefix: Prefix
    python: Path
    lock: Lock | None = None
    #: Only where there is no lock.
    spec: Spec | None = None
    findings: tuple[Finding, ...] = ()


def subject_at(folder: Path, lock: Lock | None = None) -> Subject:
    prefix = Prefix(folder)
    if prefix.executable is None:
        message = "it holds no Python" if folder.exists() else "there is no such environment"
        hint = "`envresolve sync` makes one, and `--prefix` names the folder of another."
        raise InvalidInput(error("no-environment", message, hint).at(str(folder)))
    return Subject(prefix, prefix.executable, lock)


def find_subject(workspace: Workspace | None, folder: Path | None, known: Knowledge) -> Subject:
    """The workspace's `spec` may be a lock, or a spec that has none."""
    lock = spec = None
    findings: tuple[Finding, ...] = ()
    if workspace is None:
        usual = [active_prefix(), Path(".venv")]
    elif workspace.spec.name.endswith(SUFFIX) or workspace.lock.exists():
        locked = open_lock(workspace)
        lock, findings = locked.lock, tuple(locked.findings)
        usual = [default_prefix(locked.path), active_prefix()]
    else:
        spec = read_spec(workspace.spec, known)
        message = "there is no lock, so only torch and Python are compared with the spec"
        findings = (warning("no-lock", message, "Run `envresolve lock`.").at(str(workspace.lock)),)
        usual = [default_prefix(workspace.lock), active_prefix()]
    folder = folder or next((each for each in usual if each and each.exists()), None)
    program = shutil.which("python3") or shutil.which("python")
    if folder is None and workspace is None and program:
        python = Path(program).absolute()
        return Subject(Prefix(python.parents[python.parent.name in ("bin", "Scripts")]), python)
    found = subject_at(folder or next(filter(None, usual)))
    return Subject(found.prefix, found.python, lock, spec, findings)
