"""Add the releases and builds that the compatibility matrix lacks, from their wheels, and print the difference."""

from __future__ import annotations

import argparse
import sys
from contextlib import closing
from pathlib import Path

from resolver.cli.console import Console
from resolver.commands.matrix.update import update_shipped
from resolver.discovery.wheel_reader import WheelReader
from resolver.findings import Failure
from resolver.index.client import IndexClient
from resolver.net.cache import Cache
from resolver.net.settings import Addresses


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matrix", nargs="?", type=Path, default=Path(__file__).parents[1] / "data/compat_matrix.yaml")
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the rows would change")
    parser.add_argument("--all", action="store_true", help="read all of PyPI's wheels again, not only the new ones")
    parser.add_argument("--wheels", choices=("auto", "pypi"), default="auto", help="pypi leaves PyTorch's index alone")
    args = parser.parse_args()
    console, cache = Console(as_json=False), Cache.locate()
    try:
        with closing(IndexClient(Addresses.find(), cache)) as client:
            reader = WheelReader(client, cache)
            survey = update_shipped(args.matrix, reader, args.wheels == "auto", afresh=args.all, write=not args.check)
    except Failure as failure:
        console.report(failure.findings)
        return failure.exit_code
    console.report(survey.findings)
    state = "is up to date" if not survey.was_stale else "is out of date" if args.check else "was rewritten"
    console.say(*survey.difference.format_lines(), f"{args.matrix.name} {state}")
    return int(args.check and survey.was_stale)


if __name__ == "__main__":
    sys.exit(main())
