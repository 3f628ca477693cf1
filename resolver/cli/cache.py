"""`envresolve cache`."""

from __future__ import annotations

import argparse
import re
import shutil
from pathlib import Path

from resolver.cli.console import Console
from resolver.net.cache import Cache

# The cache folder is the user's to name, so it may hold other things. Only these are ours.
_OURS = r"v[0-9]+-[0-9]+|conda-channels|conda-packages|installers"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", type=str.lower, choices=("dir", "clean"), help="print its folder, or empty it")


def run(args: argparse.Namespace, console: Console) -> int:
    folder = Cache.locate(args.cache_dir).folder.absolute()
    if args.action == "dir":
        console.report([], {"dir": str(folder)})
        console.say(str(folder))
        return 0
    parts = [part for part in folder.glob("*/") if re.fullmatch(_OURS, part.name) and not part.is_symlink()]
    size = sum(map(_remove, parts))
    console.report([], {"dir": str(folder), "removed_bytes": size})
    console.say(f"Removed {size / 1e6:.1f} MB from {folder}.")
    return 0


def _remove(part: Path) -> int:
    size = sum(path.lstat().st_size for path in part.rglob("*") if path.is_file())
    shutil.rmtree(part)
    return size
