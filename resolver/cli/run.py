"""`envresolve run`."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from resolver.cli.arguments import add_group_flag, add_index_flags, add_sync_flags, add_target_flag, is_spec_name
from resolver.cli.console import Console
from resolver.commands.run import become, prepare_program, run_as_child
from resolver.commands.run.stamp import Stamp
from resolver.findings import Finding, InvalidInput, error, note
from resolver.lock import SUFFIX, Lock
from resolver.lock.file import read_locks
from resolver.lock.groups import parse_groups, select_groups
from resolver.machine.prefix import Prefix, locate_default_prefix
from resolver.matrix.loading import load_knowledge
from resolver.project.locked import choose_here
from resolver.project.staleness import read_current_locks
from resolver.project.workspace import Workspace, find_default_spec
from resolver.spec.reader import read_specs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [SPEC] [--target T] [--group G] [other flags] -- CMD..."
    parser.add_argument("words", nargs=argparse.REMAINDER, metavar="CMD", help="a program and its arguments")
    parser.add_argument("--spec", type=Path, metavar="SPEC", help="a spec, or its lock; it may also stand first")
    add_target_flag(parser)
    add_group_flag(parser)
    add_sync_flags(parser)
    add_index_flags(parser)
    parser.set_defaults(parser=parser)


def run(args: argparse.Namespace, console: Console) -> int:
    words = _read_command(args)
    console.as_json = args.json
    console.skeleton = {"target": None, "prefix": None, "changes": [], "exit_code": None}
    if not words:
        raise InvalidInput(error("usage", "no command is given", "Write it as `envresolve run -- python train.py`."))

    workspace = Workspace(args.spec or find_default_spec(), args.out)
    if workspace.spec.name.endswith(SUFFIX):
        path, locks = workspace.spec, read_locks(workspace.spec)
    else:
        path, locks = workspace.lock, read_current_locks(read_specs(workspace.spec, load_knowledge()), workspace)
    lock, findings = choose_here(locks, args.target)
    groups = parse_groups(lock, args.group)
    prefix = Prefix(args.prefix or locate_default_prefix(path, lock.spec_file))
    console.skeleton = {**console.skeleton, "target": lock.target_name, "prefix": str(prefix.path)}
    console.tell(findings)

    stamp = Stamp(lock, prefix, workspace.spec.parent)
    # The lock does not tell which wheel a folder was carried as.
    may_be_carried = args.source and any(pin.is_built_folder for pin in lock.packages)
    if args.python or may_be_carried or not stamp.holds(groups):
        console.tell(_sync(lock, prefix, workspace, args, console))
        stamp.renew(groups)
    program = prepare_program(words, lock, prefix)
    if args.owns_process and os.name == "posix" and not args.json:
        become(program)
    code = run_as_child(program, keeps_stdout=args.json)
    console.report([], {"exit_code": code})
    return code


def _read_command(args: argparse.Namespace) -> list[str]:
    """Return the command. A spec may stand before it, and more flags after that."""
    if args.words and is_spec_name(args.words[0]):
        args.spec = Path(args.words[0])
        args.parser.parse_args(args.words[1:], args)
    words: list[str] = args.words
    return words[1:] if words[:1] == ["--"] else words


def _sync(
    lock: Lock, prefix: Prefix, workspace: Workspace, args: argparse.Namespace, console: Console
) -> list[Finding]:
    """Bring the environment up to the lock. The groups that it has stay, since another program may be using them."""
    from resolver.cli import sync

    wanted = select_groups(lock, args.group, prefix.list_names())
    result = sync.install(wanted, prefix.path, sync.read_sync_settings(workspace.spec, args), console)
    console.skeleton = {**console.skeleton, **sync.result_to_json(result)}
    if not result.changes:
        return list(result.findings)
    headline, *changes = sync.describe_changes(result)
    return [*result.findings, note("synced", f"{headline} {', '.join(changes)}".strip())]
