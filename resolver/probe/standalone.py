"""`verify` for an image: the running Python is the environment, and envresolve is not installed."""

from __future__ import annotations

import argparse
import json
import os
import signal
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from resolver.probe.causes import Cause, add_causes
from resolver.probe.expectations import Expectations, VerifyOptions, add_options
from resolver.probe.job import run_all_stages
from resolver.probe.launch import read_launch
from resolver.probe.local_run import LocalRun
from resolver.probe.report import COLUMNS, VerifyReport, escape_controls
from resolver.probe.runner import Runner
from resolver.probe.sharing import render_shared_report


def main(expectations_file: Path) -> int:
    parser = argparse.ArgumentParser(description="Prove that this environment's torch works.", allow_abbrev=False)
    add_options(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    args = parser.parse_args()
    try:
        launch = read_launch(os.environ) if args.distributed else None
    except ValueError as cause:
        parser.error(str(cause))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    told = json.loads(expectations_file.read_bytes())
    try:
        with closing(Runner(sys.executable)) as runner:
            local_run = LocalRun(runner, Expectations(**told["brief"]), VerifyOptions.from_arguments(args), launch)
            stages = add_causes(
                run_all_stages(local_run, local_run.run_stages()), [Cause(**row) for row in told["causes"]]
            )
        report = VerifyReport.from_run(local_run, stages)
        _show(report, args.json)
        if args.junit and not report.rank:
            args.junit.write_bytes(report.to_junit())
        if args.share and not report.rank:
            args.share.write_bytes(render_shared_report(report))
    except KeyboardInterrupt:
        return 130
    except OSError as cause:
        print(f"error[disk-failed] {cause}", file=sys.stderr)
        return 3
    return 0 if report.ok else 1


def _show(report: VerifyReport, as_json: bool) -> None:
    """Print the report. In a job, stdout is rank 0's."""
    if as_json and not report.rank:
        print(json.dumps({**report.to_json(), "findings": [asdict(problem) for problem in report.problems]}, indent=2))
        return
    if not report.rank:
        rows = [COLUMNS, *report.format_rows()]
        widths = [max(map(len, column)) for column in zip(*rows)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        print(escape_controls("\n".join([*lines, report.verdict])), flush=True)
    for problem in report.problems:
        hints = "".join(f"\n  hint: {line}" for line in problem.hint.splitlines())
        message = problem.message.replace("\n", "\n  - ")
        print(escape_controls(f"{problem.severity}[{problem.code}] {message}{hints}"), file=sys.stderr)
