"""`envresolve why`."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from pathlib import Path

from resolver.cli.arguments import add_index_flags, add_target_flag, is_spec_name
from resolver.cli.console import Console
from resolver.commands.why import Account, explain_package
from resolver.commands.why.needs import Needer
from resolver.findings import InvalidInput, error, format_targets, join_words
from resolver.matrix.loading import load_knowledge
from resolver.net.cache import Cache
from resolver.net.settings import Addresses
from resolver.plan.settings import LockSettings
from resolver.project.locked import open_locks
from resolver.project.workspace import Workspace, find_default_spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("words", nargs="+", metavar="PACKAGE", help="a package of the lock; a spec or its lock may stand beside it")
    add("--spec", type=Path, metavar="SPEC", help="a spec, or its lock")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add("--offline", action="store_true", help="use the cache alone")
    add_target_flag(parser)
    add_index_flags(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"package": None, "targets": {}}
    # A package may be called ruamel.yaml, so only the second of two words is ever in doubt.
    package, *rest = sorted(args.words, key=lambda word: is_spec_name(word) + Path(word).is_file())
    if len(rest) > 1 or (rest and (args.spec or not is_spec_name(rest[0]))):
        raise InvalidInput(error("usage", "one package is explained at a time", "See `envresolve why --help`."))
    workspace = Workspace(Path(rest[0]) if rest else args.spec or find_default_spec(), args.out)
    locks, _, stale = open_locks(workspace)
    addresses = Addresses.find(args.index_url, args.torch_index_url)
    settings = LockSettings(Cache.locate(args.cache_dir), addresses, offline=args.offline)
    with console.show_progress(f"Looking for the newest {package}"):
        accounts, findings = explain_package(
            package, locks, workspace.spec.parent, args.target, load_knowledge(), settings
        )

    rows = {name: _to_json(account) for name, account in accounts.items()}
    result = {"package": package, **next(iter(rows.values())), "targets": {name: rows[name] for name in rows if name}}
    console.report([*stale, *findings], result)
    alike: dict[Account, list[str | None]] = {}
    for name, account in accounts.items():
        alike.setdefault(account, []).append(name)
    for account, names in alike.items():
        console.say(f"{package} {account.version}{f', on {format_targets(names)}' if names[0] else ''}:")
        _show(package, account, console)
    return 0


def _to_json(account: Account) -> dict[str, object]:
    return {**asdict(account), "needed_by": [needer._asdict() for needer in account.needed_by]}


def _show(package: str, account: Account, console: Console) -> None:
    console.print_list("Needed by", [_describe(needer) for needer in account.needed_by] or ["the environment itself"])
    if account.brought_by:
        console.print_fields([("Through", f"the spec's {join_words(account.brought_by)}")])
    if account.groups:
        console.print_fields([("Groups", f"only with {join_words(account.groups, 'or')}")])
    console.print_fields([("Newest", "this one" if account.is_newest else account.newest or "unknown")])
    if account.held_by:
        console.print_list("Held by", account.held_by)
    elif account.newest and not account.is_newest:
        console.print_fields([("Held by", f"nothing but the lock; `envresolve lock -P {package}` tries to move it")])


def _describe(needer: Needer) -> str:
    who = f"{needer.name} {needer.version}" if needer.version else needer.name
    return f"{who}: {needer.requirement}" if needer.requirement else who
