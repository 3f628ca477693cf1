"""The steps of `lock` that deal with the earlier lock and with the files on disk."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from resolver.build import Source
from resolver.compat.choice import Option
from resolver.files import read_if_text, write_all
from resolver.findings import Finding, InvalidInput, error, join_words, suggest_spelling, warning
from resolver.lock import Lock, make_spec_reference
from resolver.matrix.conda_names import to_spec_name
from resolver.net.settings import Addresses
from resolver.plan.attempt import Solution
from resolver.plan.changes import Change
from resolver.plan.settings import LockSettings
from resolver.project import outputs
from resolver.project.request import Request
from resolver.project.workspace import Workspace, claim
from resolver.spec.model import Spec
from resolver.writers.header import parse_owner
from resolver.writers.output import render_output


@dataclass(frozen=True)
class Outcome:
    lock: Lock
    why: str
    python_origin: str
    findings: tuple[Finding, ...]
    changes: tuple[Change, ...]
    written: tuple[str, ...]


def refuse_unknown_upgrades(settings: LockSettings, request: Request, previous: Lock) -> None:
    names = {
        *(pin.name for pin in previous.packages),
        *(requirement.name for requirement in request.build_request.packages),
    }
    names |= {name for pin in previous.conda for name in (to_spec_name(pin.name), *pin.provides)}
    names |= {requirement.name for requirement in request.spec.packages}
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


def warn_of_displaced_files(workspace: Workspace, previous: Lock | None, new: Lock) -> Iterator[Finding]:
    """Warn of what the new lock replaces or leaves behind, where the user may not expect it."""
    output = workspace.locate_output(new.spec)
    old = workspace.locate_output(previous.spec) if previous else output
    text = read_if_text(old)
    if text is not None and old != output:
        yield warning("old-output", "this earlier output is no longer kept up to date", "Delete it.").at(str(old))
    elif text is not None and parse_owner(text) and text != render_output(previous or new):
        message = "it differed from its lock" if previous else "it had no lock, so any edits to it went unseen"
        yield warning("edited-output", f"{message}; it is written anew").at(str(old))
    if previous and workspace.is_moved and {"gpu", "platform"}.intersection(previous.changed_keys(new.spec)):
        # A lock does not hold its spec's folder, so that its bytes are the same wherever it is written.
        message = f"it was for {join_words(previous.target.gpus)} on {previous.target.platform}, and is replaced"
        hint = f"If that was another folder's {previous.spec_file}, give each spec its own `--out`, and lock it again."
        yield warning("retargeted", message, hint).at(str(workspace.lock))


def claim_output(spec: Spec, workspace: Workspace, previous: Lock | None, force: bool) -> set[str]:
    """Raise InvalidInput unless the spec's output may be written. Return the spec's names as its header has them."""
    names = [workspace.spec.name, previous.spec_file] if previous else [workspace.spec.name]
    owners = {make_spec_reference(spec.output, name) for name in names}
    claim(workspace.locate_output(spec.to_json()), owners, force, "Set `output` in the spec to write another file.")
    return owners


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
    )


def write_files(new: Lock, previous: Lock | None, workspace: Workspace, owners: set[str], force: bool) -> list[Path]:
    """Write the lock and its outputs, all or none, and return those that changed."""
    output = workspace.locate_output(new.spec)
    texts = {workspace.lock: new.dumps(), output: render_output(new)}
    texts |= outputs.claim_later_files(new, output, owners, force)
    stale = {path: text.encode() for path, text in texts.items() if read_if_text(path) != text}
    write_all(stale)
    outputs.remove_obsolete(previous, new, output)
    return list(stale)
