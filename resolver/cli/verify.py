"""`envresolve verify`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from resolver.cli.arguments import add_group_flag, add_target_flag, read_spec_flags
from resolver.cli.console import Console
from resolver.commands.verify import verify
from resolver.commands.verify.selection import Selection, select_environment
from resolver.files import write_all
from resolver.findings import Finding, InvalidInput, Outage, Refusal, Severity, error
from resolver.matrix.loading import load_knowledge
from resolver.probe.expectations import VerifyOptions, add_options
from resolver.probe.report import COLUMNS, VerifyReport
from resolver.probe.sharing import render_shared_report
from resolver.project.partial_target import PartialTarget, parse_target
from resolver.project.workspace import Workspace, find_optional_spec

SKELETON: dict[str, object] = {"ok": False, "gpu_verified": False, "installed": None, "devices": [], "stages": []}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", type=Path, nargs="?", metavar="SPEC", help="a spec, or its lock")
    add_target_flag(parser)
    add_group_flag(parser)
    add("--prefix", type=Path, metavar="DIR", help="the environment (default: the spec's .venv, or the active one)")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add("--gpu", metavar="G", action="append", help="judge the installed files for this GPU too; repeat it for a fleet")
    add("--driver", metavar="D", help="with --gpu or a spec, judge them for this driver")
    add_options(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"target": None, "prefix": None, **SKELETON}
    known = load_knowledge()
    asked = parse_target(read_spec_flags(args), known)
    spec = find_optional_spec(args.spec, args.target, args.group)
    if asked.driver and not (asked.gpus or spec):
        raise InvalidInput(error("usage", "--driver goes with --gpu or a spec", "See `envresolve verify --help`."))
    subject = select_environment(
        Workspace(spec, args.out) if spec else None, args.prefix, known, args.target, args.group
    )
    report = run_verification(subject, VerifyOptions.from_arguments(args), console, asked)
    findings = [*subject.findings, *list_findings(report)]
    if report.rank:
        # In a job, stdout is rank 0's.
        Console(as_json=False).report([finding for finding in findings if finding.severity is Severity.ERROR])
        return 0 if report.ok else Refusal.exit_code
    unwritten = [
        *_write_report(args.junit, report.to_junit()),
        *_write_report(args.share, render_shared_report(report)),
    ]
    show(subject, report, console)
    target = subject.stated.target_name if subject.stated else None
    result = {"target": target, "prefix": str(subject.prefix.path), **report.to_json()}
    console.report([*findings, *unwritten], result)
    if unwritten:
        return Outage.exit_code
    return 0 if report.ok else Refusal.exit_code


def run_verification(
    subject: Selection, options: VerifyOptions, console: Console, asked: PartialTarget | None = None
) -> VerifyReport:
    if options.distributed:
        # The ranks share one terminal.
        return verify(subject, options, load_knowledge(), lambda _: None, asked)
    with console.show_progress(f"Importing torch in {subject.prefix.path}") as progress:
        return verify(subject, options, load_knowledge(), progress, asked)


def list_findings(report: VerifyReport) -> list[Finding]:
    return [
        Finding(Severity(problem.severity), problem.code, problem.message, problem.hint) for problem in report.problems
    ]


def show(subject: Selection, report: VerifyReport, console: Console) -> None:
    console.say(f"Environment: {subject.prefix.path}")
    console.print_table(COLUMNS, report.format_rows())
    console.say(report.verdict)


def _write_report(path: Path | None, content: bytes) -> Sequence[Finding]:
    """Write the file, if one is asked for. A failure is returned, so that it does not cost the report."""
    try:
        write_all({path: content} if path else {})
    except Outage as failure:
        return failure.findings
    return ()
