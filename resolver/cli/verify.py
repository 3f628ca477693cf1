"""`envresolve verify`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path

from resolver.cli.console import Console
from resolver.commands.verify import verify
from resolver.commands.verify.selection import Subject, find_subject
from resolver.files import write_all
from resolver.findings import Finding, Outage, Refusal, Severity
from resolver.matrix.loading import load
from resolver.probe.expectations import Options, add_options
from resolver.probe.report import COLUMNS, Report
from resolver.project.workspace import Workspace

SKELETON: dict[str, object] = {"ok": False, "gpu_verified": False, "installed": None, "devices": [], "stages": []}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", type=Path, nargs="?", metavar="SPEC", help="a spec, or its lock")
    add("--prefix", type=Path, metavar="DIR", help="the environment (default: the spec's .venv, or the active one)")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add_options(parser)


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"prefix": None, **SKELETON}
    subject = find_subject(Workspace(args.spec, args.out) if args.spec else None, args.prefix, load())
    report = prove(subject, Options.of(args), console)
    findings = [*subject.findings, *findings_of(report)]
    if report.rank:
        # In a job, stdout is rank 0's.
        Console(as_json=False).report([each for each in findings if each.severity is Severity.ERROR])
        return 0 if report.ok else Refusal.exit_code
    unwritten = _write(args.junit, report) if args.junit else ()
    show(subject, report, console)
    console.report([*findings, *unwritten], {"prefix": str(subject.prefix.path), **report.to_json()})
    if unwritten:
        return Outage.exit_code
    return 0 if report.ok else Refusal.exit_code


def prove(subject: Subject, options: Options, console: Console) -> Report:
    if options.distributed:
        # The ranks share one terminal.
        return verify(subject, options, load(), lambda _: None)
    with console.progress(f"Importing torch in {subject.prefix.path}") as progress:
        return verify(subject, options, load(), progress)


def findings_of(report: Report) -> list[Finding]:
    return [Finding(Severity(each.severity), each.code, each.message, each.hint) for each in report.problems]


def show(subject: Subject, report: Report, console: Console) -> None:
    console.say(f"Environment: {subject.prefix.path}")
    console.table(COLUMNS, report.rows())
    console.say(report.verdict)


def _write(path: Path, report: Report) -> Sequence[Finding]:
    """A file that cannot be written must not cost the report."""
    try:
        write_all({path: report.junit()})
    except Outage as failure:
        return failure.findings
    return ()
