"""What `envresolve lock` says of the lock that it made."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from resolver.cli.console import Console
from resolver.cli.summary import format_build_fields
from resolver.findings import format_count, format_size, join_words
from resolver.lock import Lock
from resolver.lock.conda import CondaPin
from resolver.lock.groups import select_groups
from resolver.lock.pip import PipPin
from resolver.lock.steps import find_unreproducible, split_into_steps
from resolver.plan.locking import Outcome
from resolver.project.workspace import Workspace
from resolver.writers import requirements
from resolver.writers.env import format_create_command, get_environment_name, list_channels
from resolver.writers.shells import Shell


def summary_to_json(outcome: Outcome, workspace: Workspace, target: str | None = None) -> dict[str, object]:
    """`target` names the one whose keys stand at the top, if that is not the outcome's own."""
    whole = {"lock": str(workspace.lock), "written": list(outcome.written), "stale": list(outcome.stale)}
    targets = {name: _target_to_json(each, workspace) for name, each in outcome.targets.items()}
    top = targets[target] if target else _target_to_json(outcome, workspace)
    return {**top, **whole, **({"targets": targets} if targets else {})}


def _target_to_json(outcome: Outcome, workspace: Workspace) -> dict[str, object]:
    lock, document = select_groups(outcome.lock), outcome.lock.to_json()
    return {
        "target_name": lock.target_name,
        "target": document["target"],
        "build": document["build"],
        "packages": document["packages"],
        "why": outcome.why,
        "output": str(workspace.locate_output(lock)),
        "changes": [asdict(change) for change in outcome.changes],
        "download_size": sum(pin.size or 0 for pin in _list_pins(lock)),
        "next": Shell.of_platform(lock.target.platform).chain(_list_install_commands(lock, workspace)),
        "not_reproducible": find_unreproducible(outcome.lock),
    }


def show_summary(outcome: Outcome, console: Console) -> None:
    count = format_count(len(_list_pins(outcome.lock)), "package")
    if outcome.targets:
        count = format_count(len(outcome.targets), "target")
    if outcome.stale:
        console.say(f"Locked {count}." if outcome.written else f"Would lock {count}.")
    else:
        console.say(f"The lock of {count} is up to date.")
    has_earlier = bool(outcome.dropped_targets) or not all(each.is_new for each in outcome.targets.values())
    for name, each in outcome.targets.items():
        is_added = each.is_new and has_earlier
        console.say(
            f"Target {name}{' (new)' if is_added else ''}: {format_count(len(_list_pins(each.lock)), 'package')}"
        )
        _show_target(each, console)
    if not outcome.targets:
        _show_target(outcome, console)
    console.say(*(f"Target {name} is gone from the spec, and so from the lock." for name in outcome.dropped_targets))
    if outcome.written and not outcome.targets:
        console.print_fields([("Wrote", ", ".join(outcome.written))])
    elif outcome.stale:
        console.say(f"{'Wrote' if outcome.written else 'Would write'} {', '.join(outcome.stale)}")


def _show_target(outcome: Outcome, console: Console) -> None:
    lock = outcome.lock
    console.print_fields(format_build_fields(lock.build, outcome.why, lock.target, outcome.python_origin))
    console.print_fields(_count_by_manager(lock))
    sources = [f"{name} is not bit-reproducible: {why}" for name, why in find_unreproducible(lock).items()]
    console.print_list("Sources", sources)
    counts = {group: sum(group in pin.groups for pin in _list_pins(lock)) for group in lock.groups}
    if counts:
        console.print_fields([("Groups", ", ".join(f"{group} adds {count}" for group, count in counts.items()))])
    console.print_fields([("Download", _format_download_size(_list_pins(select_groups(lock))))])
    console.print_list("Changes", map(str, outcome.changes))


def show_next_steps(outcome: Outcome, workspace: Workspace, console: Console) -> None:
    lock = select_groups(outcome.lock)
    if outcome.targets:
        command = _format_sync_command(workspace, Shell.of_host())
        console.say("Next, on each machine, which picks its own target:", f"  {command}")
        return
    where = "on the target" if lock.conda else f"in a Python {lock.target.python} environment on the target"
    console.say(f"Next, {where}:", *(f"  {command}" for command in _list_install_commands(lock, workspace)))
    command = _format_sync_command(workspace, Shell.of_platform(lock.target.platform))
    console.say(f"Or, to make an environment of it: {command}")


def _format_sync_command(workspace: Workspace, shell: Shell) -> str:
    return shell.format_command(
        "envresolve", "sync", workspace.spec, *(("--out", workspace.out) if workspace.out else ())
    )


def _list_install_commands(lock: Lock, workspace: Workspace) -> list[str]:
    output, home = workspace.locate_output(lock), workspace.spec.parent
    shell = Shell.of_platform(lock.target.platform)
    found = []
    # pip reads a path from the working folder, and the lock holds it from the spec's.
    if any(pin.is_relative for pin in lock.packages) and home.resolve() != Path.cwd():
        found.append(shell.format_cd(home))
        output = Path(os.path.relpath(output, home))
    first, *later = split_into_steps(lock)
    if lock.conda:
        found.append(format_create_command(lock, shell.quote(output)))
        if later:
            found.append(f"conda activate {get_environment_name(lock)}")
    for step in later if lock.conda else (first, *later):
        found.append(
            requirements.format_install_command(lock, step, shell.quote(requirements.locate_step_file(output, step)))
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
    total, unknown = format_size(sum(pin.size or 0 for pin in pins)), sum(pin.size is None for pin in pins)
    return f"{total}, plus {unknown} of unknown size" if unknown else total
