"""`lock`, `explain` and `check` for Python programs. They print nothing.

Where the command would exit with 1, 2 or 3 and no result, they raise Refusal, InvalidInput or Outage.
Each of those has the `findings` that say why.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.build import Build
from resolver.findings import (
    Failure,
    Finding,
    InvalidInput,
    Outage,
    Refusal,
    Severity,
    error,
    select_errors,
    suggest_spelling,
)
from resolver.matrix.loading import load_knowledge
from resolver.project.workspace import Workspace

if TYPE_CHECKING:
    from resolver.commands.explain import Explanation
    from resolver.plan.locking import Outcome

__all__ = [
    "Build",
    "Failure",
    "Finding",
    "InvalidInput",
    "Outage",
    "Refusal",
    "Report",
    "Severity",
    "check",
    "explain",
    "lock",
]

AnyPath = str | os.PathLike[str]
#: Versions are text, since 3.10 as a number is 3.1.
Texts = str | Iterable[str]


@dataclass(frozen=True)
class Report:
    findings: tuple[Finding, ...]
    #: For each file, the likeliest build of each of its environments.
    builds: dict[str, tuple[Build, ...]]

    @property
    def ok(self) -> bool:
        return not select_errors(self.findings)


def lock(
    spec: AnyPath,
    *,
    out: AnyPath | None = None,
    target: str | None = None,
    dry_run: bool = False,
    upgrade: bool = False,
    upgrade_packages: Texts = (),
    offline: bool = False,
    allow_build: bool = False,
    force: bool = False,
    index_url: str | None = None,
    torch_index_url: str | None = None,
    cache_dir: AnyPath | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Outcome:
    """Write the spec's lock and outputs. The result has `lock`, `findings`, `changes` and `written`.

    For a spec with targets it is the result for `target`, or for the first, and `targets` holds that of each.
    """
    from packaging.utils import canonicalize_name

    from resolver.commands import lock as locking
    from resolver.net.cache import Cache
    from resolver.net.settings import Addresses
    from resolver.plan.settings import LockSettings

    known = load_knowledge()
    workspace = Workspace(Path(spec), None if out is None else Path(out))
    settings = LockSettings(
        Cache.locate(None if cache_dir is None else os.fspath(cache_dir)),
        Addresses.find(index_url, torch_index_url),
        upgrade=upgrade,
        upgrade_packages=frozenset(
            canonicalize_name(name.strip()) for name in _to_texts("upgrade_packages", upgrade_packages)
        ),
        offline=offline,
        force=force,
        progress=progress,
        allow_build=allow_build,
        dry_run=dry_run,
    )
    return locking.lock(workspace, known, settings, target)


def explain(spec: AnyPath | None = None, *, target: str | None = None, **keys: Texts) -> Explanation:
    """Return the build that a spec would get, offline.

    `keys` replace the spec's, or stand without one. `chosen` is None where nothing fits. For a spec with targets, see
    `Explanation.targets`.
    """
    from resolver.commands import explain as explaining
    from resolver.spec.keys import KEYS

    return explaining.explain(None if spec is None else Path(spec), _parse_keys(keys, KEYS), target, load_knowledge())


def check(*files: AnyPath, spec: AnyPath | None = None, target: str | None = None, **keys: Texts) -> Report:
    """Check files, and the environment files below folders, offline.

    The target comes from `keys`, then `spec`. A file that cannot be read is an error finding.
    """
    from resolver.commands.check import Checker
    from resolver.project import partial_target

    known = load_knowledge()
    given = partial_target.parse_target(_parse_keys(keys, partial_target.KEYS), known)
    checker = Checker(known, given, spec=None if spec is None else Path(spec), target=target)
    results = checker.check_paths(os.fspath(file) for file in files)
    findings = dict.fromkeys(problem.finding for result in results for problem in result.problems)
    return Report(tuple(findings), {result.file: tuple(result.builds) for result in results})


def _parse_keys(given: dict[str, Texts], valid: Iterable[str]) -> dict[str, list[str]]:
    found = {key.replace("_", "-"): _to_texts(key, value) for key, value in given.items()}
    if unknown := sorted(found.keys() - valid):
        raise InvalidInput(
            error("unknown-key", f"`{unknown[0]}` is not a key here", suggest_spelling(unknown[0], valid))
        )
    return found


def _to_texts(key: str, value: object) -> list[str]:
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(item, str) for item in items):
        raise InvalidInput(error("bad-value", f"`{key}` takes text, not {value!r}", "As a number, 3.10 is 3.1."))
    return list(map(str, items))
