"""`envresolve sync`."""

from __future__ import annotations

import argparse
import os
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

from packaging.utils import canonicalize_name

from resolver.cli.arguments import add_group_flag, add_index_flags, add_spec_argument, add_sync_flags, add_target_flag
from resolver.cli.console import Console
from resolver.install import SyncResult, sync
from resolver.install.settings import SyncSettings
from resolver.lock import Lock
from resolver.machine.prefix import locate_default_prefix
from resolver.net.cache import Cache
from resolver.net.settings import Addresses
from resolver.project.locked import open_lock
from resolver.project.workspace import Workspace, find_default_spec
from resolver.writers.shells import Shell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_spec_argument(parser)
    add_target_flag(parser)
    add_group_flag(parser)
    add_sync_flags(parser)
    parser.add_argument("-n", "--dry-run", action="store_true", help="show the changes, and make none")
    add_index_flags(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"target": None, "prefix": None, "created": False, "changes": []}
    spec = args.spec or find_default_spec()
    locked = open_lock(Workspace(spec, args.out), args.target, by_host=True).with_groups(args.group)
    console.skeleton = {**console.skeleton, "target": locked.lock.target_name}
    console.tell(locked.findings)
    prefix = args.prefix or locate_default_prefix(locked.path, locked.lock.spec_file)
    outcome = install(locked.lock, prefix, replace(read_sync_settings(spec, args), dry_run=args.dry_run), console)
    console.report(outcome.findings, result_to_json(outcome))
    show(outcome, console, args.dry_run)
    if outcome.changes and not args.dry_run:
        given = {"--out": args.out, "--prefix": args.prefix, "--target": args.target}
        flags = [word for flag, value in given.items() if value for word in (flag, value)]
        console.say("Next:", f"  {Shell.of_host().format_command('envresolve', 'verify', spec, *flags)}")
    return 0


def read_sync_settings(spec: Path, args: argparse.Namespace) -> SyncSettings:
    """Return the settings of a sync, for a command that has the flags of one."""
    keep = frozenset(map(canonicalize_name, args.keep))
    return replace(
        make_sync_settings(spec, args), python=args.python, installer=args.installer, keep=keep, source=args.source
    )


def make_sync_settings(spec: Path, args: argparse.Namespace) -> SyncSettings:
    """Return the settings of a sync, for any command that has the index flags."""
    is_cache_named = args.cache_dir or os.environ.get("ENVRESOLVE_CACHE_DIR")
    cache = Cache.locate(args.cache_dir).folder if is_cache_named else None
    return SyncSettings(Addresses.find(args.index_url, args.torch_index_url), spec.parent, cache)


def install(lock: Lock, prefix: Path, settings: SyncSettings, console: Console) -> SyncResult:
    with console.show_progress(f"Comparing {prefix} with the lock") as progress:
        return sync(lock, prefix, replace(settings, progress=progress))


def result_to_json(outcome: SyncResult) -> dict[str, object]:
    changes = [asdict(change) for change in outcome.changes]
    return {"prefix": str(outcome.prefix.path), "created": outcome.created, "changes": changes}


def show(outcome: SyncResult, console: Console, dry_run: bool = False) -> None:
    path = outcome.prefix.path
    if not outcome.changes:
        console.say(f"{path} is equal to the lock." if outcome.was_equal else f"{path} has the lock's packages.")
    else:
        headline, *changes = describe_changes(outcome, dry_run)
        console.say(headline, *(f"  {change}" for change in changes))


def describe_changes(outcome: SyncResult, dry_run: bool = False) -> list[str]:
    """Return a headline, and a line for each change."""
    counts: Counter[str] = Counter()
    for change in outcome.changes:
        if change.new:
            counts["replaced" if change.old else "installed"] += 1
        else:
            counts["removed"] += 1
    done, intended = ("Created", "Would create") if outcome.created else ("Changed", "Would change")
    text = ", ".join(f"{count} {what}" for what, count in sorted(counts.items()))
    # A new environment holds what the lock lists.
    changes = outcome.changes if dry_run or not outcome.created else ()
    return [f"{intended if dry_run else done} {outcome.prefix.path}: {text}.", *map(str, changes)]
