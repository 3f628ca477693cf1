"""`envresolve dockerfile`, and what `export --format apptainer` shares with it."""

from __future__ import annotations

import argparse
import shlex
from pathlib import Path

from resolver.cli.arguments import add_group_flag, add_image_flags, add_spec_argument, add_target_flag
from resolver.cli.console import Console
from resolver.commands.image import make_recipe, write_recipe
from resolver.findings import InvalidInput, error, join_words
from resolver.matrix.loading import load_knowledge
from resolver.project.locked import open_lock
from resolver.project.recipes import format_build_command
from resolver.project.workspace import Workspace, find_default_spec
from resolver.writers.image.options import ImageOptions


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_spec_argument(parser)
    add_target_flag(parser)
    add_group_flag(parser)
    add("-o", "--output", type=Path, metavar="FILE", help="write here, with a folder of files beside it")
    add("--standalone", action="store_true", help="with -o, write one file that needs no context, as on stdout")
    add_image_flags(parser)
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add("--force", action="store_true", help="replace a file that envresolve did not write")


def run(args: argparse.Namespace, console: Console) -> int:
    return write_image(args, console, "dockerfile", args.standalone)


def write_image(args: argparse.Namespace, console: Console, form: str, standalone: bool = False) -> int:
    console.skeleton = {**dict.fromkeys(("target", "base", "output", "content", "verify", "run")), "format": form}
    to = None if str(args.output) == "-" else args.output
    command = () if args.cmd is None else _split_command(args.cmd)
    options = ImageOptions(form, args.base, args.devel, args.registry, {}, args.copy, command, {}, standalone)
    locked = open_lock(Workspace(args.spec or find_default_spec(), args.out), args.target).with_groups(args.group)
    recipe = make_recipe(locked, load_knowledge(), options, to, args.pin)
    written, findings = write_recipe(recipe, locked, to, args.force) if to else ([], ())
    base = str(recipe.plan.final.image)
    result = {
        "target": locked.lock.target_name,
        "base": base,
        "output": to and str(to),
        "content": recipe.text,
        "verify": recipe.verify,
        "run": recipe.run,
        "written": list(map(str, written)),
    }
    console.report([*locked.findings, *recipe.plan.findings, *findings], result)
    if to:
        commands = (format_build_command(recipe, to), recipe.verify, recipe.run)
        console.say(f"Wrote {join_words(written)}, from {base}.", "Next:", *(f"  {each}" for each in commands))
    elif not console.as_json:
        console.print_verbatim(recipe.text)
    return 0


def _split_command(text: str) -> list[str]:
    hint = 'Write it as one argument: `--cmd "python train.py"`. For a shell\'s syntax, start it with `sh -c`.'
    try:
        words = shlex.split(text)
    except ValueError as cause:
        raise InvalidInput(error("bad-value", f"`--cmd` cannot be split into words: {cause}", hint)) from cause
    if not words or not "".join(words).isprintable() or {"&&", "||", "|", ";", ">", "<"}.intersection(words):
        raise InvalidInput(error("bad-value", "`--cmd` must be one program and its arguments, on one line", hint))
    return words
