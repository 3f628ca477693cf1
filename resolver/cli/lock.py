"""`envresolve lock`."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.cli.arguments import add_index_flags, add_target_flag
from resolver.cli.console import Console
from resolver.findings import InvalidInput, Refusal, error
from resolver.project.workspace import Workspace, find_default_spec

if TYPE_CHECKING:
    from resolver.lock.file import Locks
    from resolver.plan.locking import Outcome


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "specs",
        type=Path,
        nargs="*",
        metavar="SPEC",
        help="default: spec.yaml, else pyproject.toml. With --check, several; a lock or output stands for its spec",
    )
    add("--out", type=Path, metavar="DIR", help="write here, not beside the spec")
    add("--check", action="store_true", help="write nothing; exit 1 if the lock is stale or its output edited")
    add("-n", "--dry-run", action="store_true", help="solve and show the changes, and write nothing")
    add("--skip-others", action="store_true", help="with --check, pass over files that belong to no lock")
    add("-U", "--upgrade", action="store_true", help="move every pin to the newest that fits")
    add("-P", "--upgrade-package", action="append", default=[], metavar="P", help="move this package's pin")
    add("--offline", action="store_true", help="use the cache alone")
    add("--allow-build", action="store_true", help="run a source's own code where nothing else tells its dependencies")
    add("--force", action="store_true", help="replace an output that envresolve did not write, or a damaged lock")
    add("--verify", action="store_true", help="then sync an environment to the lock, and verify it")
    add("--prefix", type=Path, metavar="DIR", help="with --verify, the environment (default: .venv beside the lock)")
    add("--no-gpu", action="store_true", help="with --verify, run what needs no GPU")
    add_target_flag(parser)
    add_index_flags(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    if misuse := _find_misuse(args):
        raise InvalidInput(error("usage", misuse, "See `envresolve lock --help`."))
    args.specs = args.specs or [find_default_spec()]
    if args.check:
        from resolver.cli import lock_check

        return lock_check.run(args, console)

    from resolver import api
    from resolver.cli.lock_summary import show_next_steps, show_summary, summary_to_json

    workspace = Workspace(args.specs[0], args.out)
    with console.show_progress("Choosing a build") as progress:
        outcome = api.lock(
            workspace.spec,
            out=args.out,
            target=args.target,
            dry_run=args.dry_run,
            upgrade=args.upgrade,
            upgrade_packages=args.upgrade_package,
            offline=args.offline,
            allow_build=args.allow_build,
            force=args.force,
            index_url=args.index_url,
            torch_index_url=args.torch_index_url,
            cache_dir=args.cache_dir,
            progress=progress,
        )
    if args.verify:
        return _sync_and_verify(outcome, workspace, args, console)
    console.report(outcome.findings, summary_to_json(outcome, workspace))
    show_summary(outcome, console)
    if not args.dry_run:
        show_next_steps(outcome, workspace, console)
    return 0


def _sync_and_verify(outcome: Outcome, workspace: Workspace, args: argparse.Namespace, console: Console) -> int:
    from resolver.cli import sync, verify
    from resolver.cli.lock_summary import show_summary, summary_to_json
    from resolver.commands.verify.selection import select_folder
    from resolver.lock.groups import select_groups
    from resolver.machine.prefix import locate_default_prefix
    from resolver.probe.expectations import VerifyOptions
    from resolver.project.locked import choose_here

    console.tell(outcome.findings)
    show_summary(outcome, console)
    # The one JSON object holds all three steps, and the lock even where a later one fails.
    console.skeleton = {**summary_to_json(outcome, workspace), "sync": None, "verify": None}
    locks: Locks = {name: each.lock for name, each in outcome.targets.items()} or {None: outcome.lock}
    lock, told = choose_here(locks, args.target)
    console.tell(told)
    console.skeleton = {**console.skeleton, **summary_to_json(outcome, workspace, lock.target_name)}
    prefix = args.prefix or locate_default_prefix(workspace.lock, lock.spec_file)
    synced = sync.install(select_groups(lock), prefix, sync.make_sync_settings(workspace.spec, args), console)
    sync.show(synced, console)
    subject = select_folder(prefix, lock)
    report = verify.run_verification(subject, VerifyOptions(no_gpu=args.no_gpu), console)
    verify.show(subject, report, console)
    findings = [*synced.findings, *subject.findings, *verify.list_findings(report)]
    console.report(findings, {"sync": sync.result_to_json(synced), "verify": report.to_json()})
    return 0 if report.ok else Refusal.exit_code


def _find_misuse(args: argparse.Namespace) -> str | None:
    if args.check and (args.upgrade or args.upgrade_package):
        return "--check changes nothing, so it cannot upgrade"
    if args.dry_run and (args.check or args.verify):
        return "--dry-run goes with neither --check nor --verify"
    if args.verify and (args.check or args.offline):
        return "--verify downloads and installs, so it goes with neither --check nor --offline"
    if not args.verify and (args.prefix or args.no_gpu):
        return "--prefix and --no-gpu go only with --verify"
    if not args.check and (len(args.specs) > 1 or args.skip_others):
        return "several files, and --skip-others, go only with --check"
    return None
