"""The files that `lock` writes: the lock, each target's output, and the files of its later install steps."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from resolver.files import read_if_text, write_all
from resolver.findings import Finding, InvalidInput, Outage, error, format_targets, join_words, warning
from resolver.lock import Lock, make_spec_reference, name_output
from resolver.lock.file import Locks, dump_locks
from resolver.lock.groups import select_groups
from resolver.lock.steps import split_into_steps
from resolver.project.workspace import Workspace, claim
from resolver.spec.reader import Specs
from resolver.writers import requirements
from resolver.writers.header import parse_owner
from resolver.writers.output import modernize_output, render_output


def render_outputs(lock: Lock, workspace: Workspace) -> dict[Path, str]:
    """Return the text of one target's files, its output first. They hold no group."""
    lock, output = select_groups(lock), workspace.locate_output(lock)
    later = split_into_steps(lock)[1:]
    return {
        output: render_output(lock),
        **{requirements.locate_step_file(output, step): requirements.render(lock, step) for step in later},
    }


def read_output(path: Path) -> str | None:
    """Return an output's text, to be compared with what `render_outputs` gives."""
    text = read_if_text(path)
    return text and modernize_output(text)


def claim_outputs(specs: Specs, workspace: Workspace, earlier: Locks, force: bool) -> None:
    """Raise InvalidInput unless each target's output may be written."""
    users: dict[str, list[str | None]] = {}
    for name, spec in specs.items():
        output = name_output(spec.to_json(), name)
        users.setdefault(output.lower(), []).append(name)
        if len(users[output.lower()]) > 1:
            message = f"{format_targets(users[output.lower()])} have the same `output`, {output}"
            finding = error("contradiction", message, "Give each its own.")
            raise InvalidInput(finding.at(spec.file, spec.lines.get("output")))
        owners = _list_owners(spec.output, workspace, earlier)
        claim(workspace.folder / output, owners, force, "Set `output` in the spec to write another file.")


def list_stale_files(locks: Locks, earlier: Locks, workspace: Workspace, force: bool) -> dict[Path, str]:
    """Return the files that must change. Raise InvalidInput if a later step's would replace someone else's."""
    texts = {workspace.lock: dump_locks(locks)}
    for lock in locks.values():
        own = render_outputs(lock, workspace)
        for path in list(own)[1:]:
            owners = _list_owners(lock.spec["output"], workspace, earlier)
            claim(path, owners, force, "Set `output` in the spec to give these files another stem.")
        texts |= own
    return {path: text for path, text in texts.items() if read_if_text(path) != text}


def write_files(stale: Mapping[Path, str], obsolete: Iterable[Path]) -> None:
    """Write the files, all or none, and then remove the obsolete ones."""
    write_all({path: text.encode() for path, text in stale.items()})
    for path in obsolete:
        try:
            path.unlink()
        except OSError as cause:
            message = f"it is out of date, and cannot be removed: {cause.strerror}"
            raise Outage(error("write-failed", message).at(str(path))) from cause


def warn_of_displaced_files(workspace: Workspace, earlier: Locks, locks: Locks) -> Iterator[Finding]:
    """Warn of what the new lock replaces or leaves behind, where the user may not expect it."""
    outputs = set(map(workspace.locate_output, locks.values()))
    for lock in (earlier or locks).values():
        old = workspace.locate_output(lock)
        text = read_output(old)
        if text is not None and old not in outputs:
            if old not in list_obsolete(locks, earlier, workspace):
                yield warning("old-output", "this earlier output is no longer kept up to date", "Delete it.").at(
                    str(old)
                )
        elif text is not None and parse_owner(text) and text != render_outputs(lock, workspace)[old]:
            message = "it differed from its lock" if earlier else "it had no lock, so any edits to it went unseen"
            yield warning("edited-output", f"{message}; it is written anew").at(str(old))
    for name, previous in earlier.items() if workspace.is_moved else ():
        if name in locks and {"gpu", "platform"}.intersection(previous.changed_keys(locks[name].spec)):
            # A lock does not hold its spec's folder, so that its bytes are the same wherever it is written.
            message = f"it was for {join_words(previous.target.gpus)} on {previous.target.platform}, and is replaced"
            hint = (
                f"If that was another folder's {previous.spec_file}, give each spec its own `--out`, and lock it again."
            )
            yield warning("retargeted", message, hint).at(str(workspace.lock))


def list_obsolete(locks: Locks, earlier: Locks, workspace: Workspace) -> list[Path]:
    """Return the unedited files of the targets that are gone, and of the steps that are gone beside an output."""
    wanted = {path for lock in locks.values() for path in render_outputs(lock, workspace)}
    obsolete = []
    for name, lock in earlier.items():
        if workspace.locate_output(lock) in wanted or (name and name not in locks):
            files = render_outputs(lock, workspace).items()
            obsolete += [path for path, text in files if path not in wanted and read_output(path) == text]
    return obsolete


def _list_owners(output: str | None, workspace: Workspace, earlier: Locks) -> set[str]:
    """Return the spec's names as an output's header may have them."""
    names = {workspace.spec.name, *(lock.spec_file for lock in earlier.values())}
    return {make_spec_reference(output, name) for name in names}
