"""Renew data/imports.yaml: run each package of data/survey/imported.yaml beside the releases of torch, on the CPU.

It needs Linux x86_64, uv, and about 60 GB for uv's cache. What the table records as run is not run again.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor
from datetime import date
from pathlib import Path
from threading import Lock, get_ident

from packaging.version import Version
from surveys.imports import ImportSurvey
from surveys.releases import SINCE
from surveys.sandbox import Sandbox
from surveys.tables import read_packages, read_settings, write_table

from resolver.findings import Failure
from resolver.matrix.loading import DATA
from resolver.matrix.schema.imports import RunRow

_HEADING = "# Written by scripts/survey_imports.py; do not edit. docs/reference/neighbours.md has the method."


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the packages to survey (default: all)")
    parser.add_argument("--table", type=Path, default=DATA / "imports.yaml")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--afresh", action="store_true", help="run again what the table records")
    parser.add_argument("--since", type=date.fromisoformat, default=SINCE, help="go back to the release of this day")
    parser.add_argument("--enough", type=Version, help="go no further back than a release that works beside this torch")
    return parser.parse_args()


def main() -> int:
    args, settings = parse_arguments(), read_settings("imported")
    if unknown := set(args.names).difference(settings["packages"]):
        sys.exit(f"data/survey/imported.yaml has no {', '.join(sorted(unknown))}")
    packages, writing = read_packages(args.table), Lock()
    surveys: dict[str, Future[bool]] = {}

    def survey_package(name: str, folder: Path) -> bool:
        def report(run: RunRow) -> None:
            print(
                name, run["version"], "beside", run["torch"], run.get("failure") or run.get("remedies", ""), flush=True
            )

        for earlier in settings["packages"][name].get("after", []):
            if earlier in surveys:
                surveys[earlier].result()
        sandbox = Sandbox(folder / str(get_ident()), folder / "bytecode")
        runs = packages[name]["runs"] if name in packages and not args.afresh else []
        try:
            row = ImportSurvey(name, settings, sandbox, runs, packages, report).survey(args.since, args.enough)
        except (Failure, subprocess.SubprocessError) as failure:
            print(f"{name} was not surveyed: {failure} {getattr(failure, 'stderr', '')}", file=sys.stderr, flush=True)
            return False
        with writing:
            packages[name] = row
            write_table(args.table, _HEADING, packages)
        return True

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(args.jobs) as pool:
        # In the file's order, so that none waits for a package that is queued behind it.
        for name in settings["packages"]:
            if name in args.names or not args.names:
                surveys[name] = pool.submit(survey_package, name, Path(folder))
    return 0 if all(survey.result() for survey in surveys.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
