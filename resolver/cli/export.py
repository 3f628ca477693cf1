"""`envresolve export`."""

from __future__ import annotations

import argparse
from pathlib import Path

from resolver.cli.console import Console
from resolver.commands.export import FORMATS, export
from resolver.project.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", type=Path, metavar="SPEC", help="a spec, or its lock")
    add("--format", required=True, type=str.lower, choices=FORMATS)
    add("--only", type=str.lower, choices=("conda", "pip"), help="write only this manager's packages")
    add("-o", "--output", type=Path, metavar="FILE", help="write here, not to stdout")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add("--force", action="store_true", help="replace a file that envresolve did not write")


def run(args: argparse.Namespace, console: Console) -> int:
    to = None if str(args.output) == "-" else args.output
    done = export(Workspace(args.spec, args.out), args.format, to, args.force, args.only)
    console.report(done.findings, {"format": args.format, "output": to and str(to), "content": done.text})
    if to:
        console.say(f"Wrote {to}")
    elif not console.as_json:
        console.print_verbatim(done.text)
    return 0
