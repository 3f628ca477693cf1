"""`envresolve pin`."""

from __future__ import annotations

import argparse

from resolver.cli.arguments import add_spec_flags, add_torch_index_flag, read_spec_flags
from resolver.cli.console import Console
from resolver.commands.pin import Pinning, plan_pin, write_pin
from resolver.findings import Refusal, error, join_words
from resolver.matrix.loading import load_knowledge
from resolver.net.settings import Addresses

_FLAGS = ("gpu", "driver", "torch", "platform", "python", "glibc", "cuda", "allow")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="pyproject.toml", metavar="FILE", help="default: pyproject.toml")
    add_spec_flags(parser, _FLAGS)
    add_torch_index_flag(parser)
    parser.add_argument("--check", action="store_true", help="write nothing, and exit 1 if the file would change")


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"file": args.file, "tool": None, "changed": False, "builds": [], "lines": []}
    address = Addresses.find(torch_index=args.torch_index_url).torch
    pinning = plan_pin(args.file, read_spec_flags(args), address, load_knowledge())
    findings, builds = list(pinning.findings), _list_builds(pinning)
    if pinning.text is not None and args.check:
        findings.append(
            error("not-pinned", f"it is not pinned to {builds}", "Run `pin` without `--check`.").at(args.file)
        )
    elif pinning.text is not None:
        write_pin(args.file, pinning.text)
    result = {
        "tool": pinning.tool.value.lower(),
        "changed": pinning.text is not None,
        "builds": [{"target": name, **build.to_json()} for name, build in pinning.builds.items()],
        "lines": list(pinning.lines),
    }
    console.report(findings, result)
    if pinning.lines:
        console.say(f"# {args.file} is {pinning.tool.value}'s, and is left alone. For {builds}, write:", *pinning.lines)
    elif pinning.text is None:
        console.say(f"{args.file} has {builds} already.")
    elif args.check:
        return Refusal.exit_code
    else:
        console.say(f"Pinned {args.file} to {builds}. Now run:", "  uv lock")
    return 0


def _list_builds(pinning: Pinning) -> str:
    return "torch " + join_words(f"{build} for {name}" if name else build for name, build in pinning.builds.items())
