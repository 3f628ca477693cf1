"""`envresolve lock --check`."""

from __future__ import annotations

import argparse

from resolver.cli.console import Console
from resolver.commands.lock_check import check_lock
from resolver.findings import Failure, Finding
from resolver.matrix.loading import load_knowledge
from resolver.project.workspace import Workspace, find_spec
from resolver.selection import select_asked
from resolver.spec.reader import read_specs


def run(args: argparse.Namespace, console: Console) -> int:
    # A spec, its lock and its output may all be named. Each result is reported once.
    builds: dict[str, object] = {}
    failures: dict[tuple[Finding, ...], int] = {}
    for path in args.specs:
        try:
            workspace = Workspace(find_spec(path), args.out)
            if args.skip_others and not workspace.has_lock():
                continue
            locks = select_asked(check_lock(read_specs(workspace.spec, load_knowledge()), workspace), args.target)
        except Failure as failure:
            failures[failure.findings] = failure.exit_code
        else:
            for lock in locks.values():
                line = f"{workspace.lock} and {workspace.locate_output(lock)} are up to date: torch {lock.torch}."
                builds[line] = lock.build
    console.say(*builds)
    result = {"build": next(iter(builds.values()))} if len(builds) == 1 else {}
    console.report([finding for findings in failures for finding in findings], result)
    return max(failures.values(), default=0)
