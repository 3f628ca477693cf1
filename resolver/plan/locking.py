"""Deciding whether to solve, and writing the result."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from resolver.build import Source
from resolver.compat import known_issues, reasons
from resolver.compat.choice import Option, options
from resolver.compat.held_back import held_back
from resolver.files import current_text, write_all
from resolver.findings import Finding, InvalidInput, did_you_mean, error, listed, note, warning
from resolver.lock import Lock, seen_from
from resolver.matrix.conda_names import to_spec_name
from resolver.matrix.loading import Knowledge
from resolver.plan.changes import Change, changes
from resolver.plan.order import order
from resolver.plan.settings import Settings
from resolver.project import outputs
from resolver.project.host_defaults import host_findings
from resolver.project.request import Request, make_request, with_locked
from resolver.project.workspace import Workspace, claim
from resolver.spec.model import Spec
from resolver.writers.header import owner
from resolver.writers.output import render_output


@dataclass(frozen=True)
class Outcome:
    lock: Lock
    why: str
    python_origin: str
    findings: tuple[Finding, ...]
    changes: tuple[Change, ...]
    written: tuple[str, ...]


def lock(spec: Spec, workspace: Workspace, known: Knowledge, settings: Settings) -> Outcome:
    previous = workspace.read(settings.force)
    output = workspace.output(spec.to_json())
    owners = {seen_from(spec.output, name) for name in (workspace.spec.name, previous and previous.spec_file) if name}
    claim(output, owners, settings.force, "Set `output` in the spec to write another file.")
    recalled = with_locked(known, previous)
    request, matrix = make_request(spec, recalled, previous), recalled.matrix
    _check_upgrades(settings, request, previous)

    addresses = settings.addresses.or_else(previous.index, previous.torch_index) if previous else settings.addresses
    settings = replace(settings, addresses=addresses)
    considered = list(options(request.wish, matrix))
    # What the matrix lacks, an index or a channel may yet have.
    fits = any(option.usable for option in considered)
    kept = order(request, considered, previous, settings, matrix)[1] if fits else None
    findings: list[Finding] = []
    if previous and kept and _is_current(previous, kept, request, settings):
        chosen = kept
        new = replace(previous, spec_file=workspace.spec.name)
    else:
        from resolver.plan.solving import solve

        solved = solve(request, previous, known, settings)
        request, matrix, considered, found = solved.request, solved.matrix, solved.considered, solved.found
        chosen, findings = found.option, list(found.findings)
        kept = order(request, considered, previous, settings, matrix)[1]
        torch_index = addresses.torch_named if any(pin.page for pin in found.pins) else None
        build = chosen.build.to_json()
        new = Lock(
            workspace.spec.name,
            spec.to_json(),
            chosen.target,
            build,
            found.pins,
            addresses.named,
            torch_index,
            found.conda,
        )

    why = reasons.why_chosen(chosen, request.wish, considered)
    if kept and chosen.build.torch == kept.build.torch and kept is not next(each for each in considered if each.usable):
        why = f"the existing lock has this release, and {why}"
        findings.append(
            note("kept", f"torch {chosen.build.torch} is kept from the existing lock", "`--upgrade` chooses afresh.")
        )
    else:
        findings[:0] = held_back(chosen, request.wish, considered, matrix)
    findings += [each for each in chosen.findings if each.code != known_issues.RISK]
    findings += host_findings(request, chosen, known)
    findings += _displaced(workspace, previous, new)

    texts = {workspace.lock: new.dumps(), output: render_output(new)}
    texts |= outputs.claimed(new, output, owners, settings.force)
    stale = {path: text.encode() for path, text in texts.items() if current_text(path) != text}
    write_all(stale)
    outputs.remove_spent(previous, new, output)
    origin = request.python_origin(new.target.interpreter)
    return Outcome(new, why, origin, tuple(findings), changes(previous, new), tuple(map(str, stale)))


def _check_upgrades(settings: Settings, request: Request, previous: Lock | None) -> None:
    if previous is None:
        return
    names = {*(pin.name for pin in previous.packages), *(each.name for each in request.wish.packages)}
    names |= {name for pin in previous.conda for name in (to_spec_name(pin.name), *pin.provides)}
    names |= {each.name for each in request.spec.packages}
    for name in sorted(settings.upgrade_packages - names):
        message = f"--upgrade-package: `{name}` is in neither the lock nor the spec"
        raise InvalidInput(error("unknown-package", message, did_you_mean(name, sorted(names))))


def _is_current(previous: Lock, kept: Option, request: Request, settings: Settings) -> bool:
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


def _displaced(workspace: Workspace, previous: Lock | None, new: Lock) -> Iterator[Finding]:
    """What writing the new lock replaces or leaves behind, where the user may not expect it."""
    output = workspace.output(new.spec)
    old = workspace.output(previous.spec) if previous else output
    text = current_text(old)
    if text is not None and old != output:
        yield warning("old-output", "this earlier output is no longer kept up to date", "Delete it.").at(str(old))
    elif text is not None and owner(text) and text != render_output(previous or new):
        message = "it differed from its lock" if previous else "it had no lock, so any edits to it went unseen"
        yield warning("edited-output", f"{message}; it is written anew").at(str(old))
    if previous and workspace.is_moved and {"gpu", "platform"}.intersection(previous.changed_keys(new.spec)):
        # A lock does not hold its spec's folder, so that its bytes are the same wherever it is written.
        message = f"it was for {listed(previous.target.gpus)} on {previous.target.platform}, and is replaced"
        hint = f"If that was another folder's {previous.spec_file}, give each spec its own `--out`, and lock it again."
        yield warning("retargeted", message, hint).at(str(workspace.lock))
