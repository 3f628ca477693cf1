"""The steps of `lock` that deal with the earlier lock and the new one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from resolver.build import Source
from resolver.compat.choice import Option
from resolver.findings import Finding, InvalidInput, error, suggest_spelling
from resolver.lock import Lock
from resolver.lock.file import Locks
from resolver.matrix.conda_names import to_spec_name
from resolver.net.settings import Addresses
from resolver.plan.attempt import Solution
from resolver.plan.changes import Change
from resolver.plan.settings import LockSettings
from resolver.project.request import Request
from resolver.project.workspace import Workspace
from resolver.spec.model import Spec


@dataclass(frozen=True)
class Outcome:
    lock: Lock
    why: str
    python_origin: str
    findings: tuple[Finding, ...]
    changes: tuple[Change, ...]
    written: tuple[str, ...]
    #: The files that were out of date, which a dry run leaves as they are.
    stale: tuple[str, ...] = ()
    #: The target had no earlier lock.
    is_new: bool = False
    #: Each target's own outcome, if the spec has targets; and the targets that it no longer has.
    targets: Mapping[str, Outcome] = field(default_factory=dict)
    dropped_targets: tuple[str, ...] = ()


def refuse_unknown_upgrades(settings: LockSettings, requests: Iterable[Request], earlier: Locks) -> None:
    names = {each.name for request in requests for each in (*request.build_request.packages, *request.spec.packages)}
    for lock in earlier.values():
        names |= {pin.name for pin in lock.packages}
        names |= {name for pin in lock.conda for name in (to_spec_name(pin.name), *pin.provides)}
    for name in sorted(settings.upgrade_packages - names):
        message = f"--upgrade-package: `{name}` is in neither the lock nor the spec"
        raise InvalidInput(error("unknown-package", message, suggest_spelling(name, sorted(names))))


def is_current(previous: Lock, kept: Option, request: Request, settings: LockSettings) -> bool:
    addresses = settings.addresses
    moved = any(pin.page and not pin.page.startswith(addresses.torch + "/") for pin in previous.packages)
    return (
        not settings.upgrade_packages
        and not previous.changed_keys(request.spec.to_json())
        and str(kept.build) == previous.torch
        and kept.build.source.is_conda == Source(previous.build["source"]).is_conda
        and addresses.named == previous.index
        and not moved
    )


def make_lock(spec: Spec, workspace: Workspace, solution: Solution, addresses: Addresses) -> Lock:
    uses_torch_index = any(pin.page for pin in solution.pins)
    return Lock(
        spec_file=workspace.spec.name,
        spec=spec.to_json(),
        target=solution.option.target,
        build=solution.option.build.to_json(),
        packages=solution.pins,
        index=addresses.named,
        torch_index=addresses.torch_named if uses_torch_index else None,
        conda=solution.conda,
        target_name=spec.target_name,
    )
