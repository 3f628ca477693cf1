"""`envresolve dockerfile`."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path

from resolver.cli.arguments import add_group_flag, add_spec_argument, add_target_flag
from resolver.cli.console import Console
from resolver.matrix.images import Reference
from resolver.matrix.loading import load_knowledge
from resolver.project.locked import open_lock, write_derived
from resolver.project.workspace import Workspace, find_default_spec
from resolver.writers.dockerfile import Images, format_build_command, render_dockerfile


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_spec_argument(parser)
    add_target_flag(parser)
    add_group_flag(parser)
    add("-o", "--output", type=Path, metavar="FILE", help="write here, not to stdout")
    add("--base", metavar="IMAGE", help="start from this image, not a slim one")
    add("--devel", metavar="IMAGE", help="compile all that builds against torch in this image")
    add("--pin", action="store_true", help="ask the registry for each image's digest, and record it")
    add("--registry", metavar="HOST", help="take the images that envresolve chooses from this mirror")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add("--force", action="store_true", help="replace a file that envresolve did not write")


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = dict.fromkeys(("target", "base", "output", "content", "verify"))
    to = None if str(args.output) == "-" else args.output
    locked = open_lock(Workspace(args.spec or find_default_spec(), args.out), args.target).with_groups(args.group)
    made = render_dockerfile(
        locked.lock, load_knowledge(), Images(args.base, args.devel, args.registry), _pin_image if args.pin else None
    )
    if to:
        write_derived(locked, to, made.text, args.force)
    result = {"base": made.base, "output": to and str(to), "content": made.text, "verify": made.verify}
    console.report([*locked.findings, *made.findings], {"target": locked.lock.target_name, **result})
    if to:
        build = format_build_command(
            shlex.quote(str(to)), shlex.quote(str(locked.named.parent)) if made.needs_context else None
        )
        console.say(f"Wrote {to}, from {made.base}.", "Next:", f"  {build}", f"  {made.verify}")
    elif not console.as_json:
        console.print_verbatim(made.text)
    return 0


def _pin_image(reference: Reference, platform: str) -> Reference:
    from resolver.index.registry import pin_digest
    from resolver.net.settings import Addresses

    return pin_digest(reference, platform, Addresses.find().certificates)
