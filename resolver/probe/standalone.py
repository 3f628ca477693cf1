"""`verify` for an image: the running Python is the environment, and envresolve is not installed."""

from __future__ import annotations

import argparse
import json
import os
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from resolver.probe.causes import Cause, explained
from resolver.probe.expectations import Brief, Options, add_options
from resolver.probe.job import all_stages
from resolver.probe.launch import read_launch
from resolver.probe.local_run import Trial
from resolver.probe.report import COLUMNS, Report, escaped
from resolver.probe.runner import Runner


def main(brief_file: Path) -> int:
    parser = argparse.ArgumentParser(description="Prove that this environment's torch works.", allow_abbrev=False)
    add_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    args = parser.parse_args()
    try:
        launch = read_launch(os.environ) if args.distributed else None
    except ValueError as cause:
        parser.error(str(cause))
    told = json.loads(brief_file.read_bytes())
    try:
        with closing(Runner(sys.executable)) as runner:
            trial = Trial(runner, Brief(**told["brief"]), Options.of(args), launch)
            stages = explained(all_stages(trial, trial.stages()), [Cause(**row) for row in told["causes"]])
        report = Report.of(trial, stages)
        _show(report, args.json)
        if args.junit and not report.rank:
            args.junit.write_bytes(report.junit())
    except KeyboardInterrupt:
        return 130
    except OSError as cause:
        print(f"error[disk-failed] {cause}", file=sys.stderr)
        return 3
    return 0 if report.ok else 1


def _show(report: Report, as_json: bool) -> None:
    """In a job, stdout is rank 0's."""
    if as_json and not report.rank:
        print(json.dumps({**report.to_json(), "findings": [asdict(each) for each in report.problems]}, indent=2))
        return
    if not report.rank:
        rows = [COLUMNS, *report.rows()]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        print(escaped("\n".join([*lines, report.verdict])), flush=True)
    for problem in report.problems:
        hints = "".join(f"\n  hint: {line}" for line in problem.hint.splitlines())
        message = problem.message.replace("\n", "\n  - ")
        print(escaped(f"{problem.severity}[{problem.code}] {message}{hints}"), file=sys.stderr)
