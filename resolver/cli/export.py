"""`envresolve export`."""

from __future__ import annotations

import argparse
from pathlib import Path

from resolver.cli.arguments import add_group_flag, add_image_flags, add_spec_argument, add_target_flag
from resolver.cli.console import Console
from resolver.commands.export import FORMATS, export
from resolver.findings import InvalidInput, error
from resolver.project.locked import open_lock
from resolver.project.workspace import Workspace, find_default_spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_spec_argument(parser)
    add_target_flag(parser)
    add_group_flag(parser)
    add("--format", required=True, type=str.lower, choices=(*FORMATS, "apptainer"))
    add("--only", type=str.lower, choices=("conda", "pip"), help="write only this manager's packages")
    add("-o", "--output", type=Path, metavar="FILE", help="write here, not to stdout")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add("--force", action="store_true", help="replace a file that envresolve did not write")
    add_image_flags(parser.add_argument_group("with --format apptainer"))


def run(args: argparse.Namespace, console: Console) -> int:
    if args.format == "apptainer":
        from resolver.cli.dockerfile import write_image

        if args.only:
            raise InvalidInput(error("usage", "an image holds the whole lock, so --only does not go with it"))
        return write_image(args, console, "apptainer")
    if any((args.base, args.devel, args.pin, args.registry, args.copy, args.cmd)):
        raise InvalidInput(error("usage", "the flags of an image go only with `--format apptainer`"))
    to = None if str(args.output) == "-" else args.output
    locked = open_lock(Workspace(args.spec or find_default_spec(), args.out), args.target).with_groups(args.group)
    done = export(locked, args.format, to, args.force, args.only)
    result = {"target": locked.lock.target_name, "format": args.format, "output": to and str(to), "content": done.text}
    console.report(done.findings, result)
    if to:
        console.say(f"Wrote {to}")
    elif not console.as_json:
        console.print_verbatim(done.text)
    return 0
