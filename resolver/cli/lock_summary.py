"""What `envresolve lock` says of the lock that it made."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from resolver.cli.console import Console
from resolver.cli.summary import format_build_fields
from resolver.findings import format_count, join_words
from resolver.lock import Lock
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin
from resolver.lock.steps import find_unreproducible, split_into_steps
from resolver.plan.locking import Outcome
from resolver.project.workspace import Workspace
from resolver.writers import requirements
from resolver.writers.env import format_create_command, get_environment_name, list_channels


def summary_to_json(outcome: Outcome, workspace: Workspace) -> dict[str, object]:
    lock, document = outcome.lock, outcome.lock.to_json()
    return {
        "target": document["target"],
        "build": document["build"],
        "packages": document["packages"],
        "why": outcome.why,
        "lock": str(workspace.lock),
        "output": str(workspace.locate_output(lock.spec)),
        "written": list(outcome.written),
        "changes": [asdict(change) for change in outcome.changes],
        "download_size": sum(pin.size or 0 for pin in _list_pins(lock)),
        "next": " && ".join(_list_install_commands(lock, workspace)),
        "not_reproducible": find_unreproducible(lock),
    }


def show_summary(outcome: Outcome, console: Console) -> None:
    lock, pins = outcome.lock, _list_pins(outcome.lock)
    count = format_count(len(pins), "package")
    console.say(f"Locked {count}." if outcome.written else f"The lock of {count} is up to date.")
    console.print_fields(format_build_fields(lock.build, outcome.why, lock.target, outcome.python_origin))
    console.print_fields(_count_by_manager(lock))
    sources = [f"{name} is not bit-reproducible: {why}" for name, why in find_unreproducible(lock).items()]
    console.print_fields(_label_first("Sources", sources))
    console.print_fields([("Download", _format_download_size(pins))])
    if outcome.written:
        console.print_fields([("Wrote", ", ".join(outcome.written))])
    console.print_fields(_label_first("Changes", [str(change) for change in outcome.changes]))


def show_next_steps(lock: Lock, workspace: Workspace, console: Console) -> None:
    where = "on the target" if lock.conda else f"in a Python {lock.target.python} environment on the target"
    console.say(f"Next, {where}:", *(f"  {command}" for command in _list_install_commands(lock, workspace)))
    console.say(f"Or, to make an environment of it: {_format_sync_command(workspace)}")


def _label_first(label: str, lines: Sequence[str]) -> list[tuple[str, str]]:
    return [(label if number == 0 else "", line) for number, line in enumerate(lines)]


def _format_sync_command(workspace: Workspace) -> str:
    command = f"envresolve sync {_quote(workspace.spec)}"
    return f"{command} --out {_quote(workspace.out)}" if workspace.out else command


def _quote(path: Path) -> str:
    return f'"{path}"' if os.name == "nt" else shlex.quote(str(path))


def _list_install_commands(lock: Lock, workspace: Workspace) -> list[str]:
    output, home = workspace.locate_output(lock.spec), workspace.spec.parent
    found = []
    # pip reads a path from the working folder, and the lock holds it from the spec's.
    if any(pin.is_relative for pin in lock.packages) and home.resolve() != Path.cwd():
        found.append(f"cd {_quote(home)}")
        output = Path(os.path.relpath(output, home))
    first, *later = split_into_steps(lock)
    if lock.conda:
        found.append(format_create_command(lock, _quote(output)))
        if later:
            found.append(f"conda activate {get_environment_name(lock)}")
    for step in later if lock.conda else (first, *later):
        found.append(
            requirements.format_install_command(lock, step, _quote(requirements.locate_step_file(output, step)))
        )
    return found


def _list_pins(lock: Lock) -> list[CondaPin | PipPin]:
    return [*lock.conda, *lock.packages]


def _count_by_manager(lock: Lock) -> list[tuple[str, str]]:
    if not lock.conda:
        return []
    from_pip = join_words(pin.name for pin in lock.packages) or "nothing"
    return [("conda", f"{len(lock.conda)} from {join_words(list_channels(lock))}"), ("pip", from_pip)]


def _format_download_size(pins: Sequence[CondaPin | PipPin]) -> str:
    size = sum(pin.size or 0 for pin in pins)
    unit, scale = "kB", 1e3
    if size >= 1e9:
        unit, scale = "GB", 1e9
    elif size >= 1e6:
        unit, scale = "MB", 1e6
    unknown = sum(pin.size is None for pin in pins)
    total = f"{size / scale:.1f} {unit}"
    return f"{total}, plus {unknown} of unknown size" if unknown else total
