"""`envresolve fetch`."""

from __future__ import annotations

import argparse
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

from resolver.cli.arguments import add_group_flag, add_index_flags, add_spec_argument, add_target_flag
from resolver.cli.console import Console
from resolver.cli.sync import make_sync_settings
from resolver.commands.fetch import fetch
from resolver.findings import format_count, format_size
from resolver.project.locked import open_lock
from resolver.project.workspace import Workspace, find_default_spec
from resolver.writers.shells import Shell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_spec_argument(parser)
    add_target_flag(parser)
    add_group_flag(parser)
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder to fill")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add("--python", metavar="PROGRAM", help="the Python to build sources with")
    add_index_flags(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"target": None, "output": str(args.output), "files": [], "size": None}
    spec = args.spec or find_default_spec()
    locked = open_lock(Workspace(spec, args.out), args.target).with_groups(args.group)
    lock = locked.lock
    console.skeleton = {**console.skeleton, "target": lock.target_name}
    console.tell(locked.findings)
    with console.show_progress("Fetching") as progress:
        settings = replace(make_sync_settings(spec, args), python=args.python, progress=progress)
        result = fetch(lock, args.output, settings, console.log)
    size = sum(file.path.stat().st_size for file in result.files)
    console.report(
        result.findings, {"files": [asdict(file) | {"path": str(file.path)} for file in result.files], "size": size}
    )
    ways = ", ".join(f"{count} {how}" for how, count in sorted(Counter(file.how for file in result.files).items()))
    given = [("--out", args.out), ("--target", lock.target_name), *(("--group", name) for name in lock.chosen_groups)]
    flags = [word for flag, value in given if value for word in (flag, value)]
    command = Shell.of_platform(lock.target.platform).format_command(
        "envresolve", "sync", spec, "--from", args.output, *flags
    )
    console.say(f"{args.output} has the lock's {format_count(len(result.files), 'file')}, {format_size(size)}: {ways}.")
    console.say("Next, on the target:", f"  {command}")
    return 0
