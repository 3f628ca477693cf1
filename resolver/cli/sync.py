"""`envresolve sync`."""

from __future__ import annotations

import argparse
import os
import shlex
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

from packaging.utils import canonicalize_name

from resolver.cli.arguments import add_index_flags
from resolver.cli.console import Console
from resolver.commands.sync import SyncResult, sync
from resolver.commands.sync.settings import SyncSettings
from resolver.lock import Lock
from resolver.machine.prefix import locate_default_prefix
from resolver.net.cache import Cache
from resolver.net.settings import Addresses
from resolver.project.locked import open_lock
from resolver.project.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", type=Path, metavar="SPEC", help="a spec, or its lock")
    add("--prefix", type=Path, metavar="DIR", help="the environment (default: .venv beside the lock)")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add("--python", metavar="PROGRAM", help="the Python to make a venv from")
    add("--installer", choices=("uv", "pip"), help="for wheels (default: uv where there is one)")
    add("--keep", action="append", default=[], metavar="P", help="leave this package, which the lock lacks, installed")
    add("-n", "--dry-run", action="store_true", help="show the changes, and make none")
    add_index_flags(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"prefix": None, "created": False, "changes": []}
    locked = open_lock(Workspace(args.spec, args.out))
    settings = replace(
        make_sync_settings(args.spec, args),
        python=args.python,
        installer=args.installer,
        keep=frozenset(map(canonicalize_name, args.keep)),
        dry_run=args.dry_run,
    )
    outcome = install(locked.lock, args.prefix or locate_default_prefix(locked.path), settings, console)
    console.report([*locked.findings, *outcome.findings], result_to_json(outcome))
    show(outcome, console, args.dry_run)
    if outcome.changes and not args.dry_run:
        flags = []
        if args.out:
            flags += ["--out", args.out]
        if args.prefix:
            flags += ["--prefix", args.prefix]
        console.say("Next:", f"  {shlex.join(map(str, ['envresolve', 'verify', args.spec, *flags]))}")
    return 0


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
        return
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
    console.say(f"{intended if dry_run else done} {path}: {text}.", *(f"  {change}" for change in changes))
