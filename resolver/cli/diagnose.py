"""`envresolve diagnose`."""

from __future__ import annotations

import argparse
from pathlib import Path

from resolver.cli.arguments import add_spec_flags, add_target_flag, read_spec_flags
from resolver.cli.console import Console
from resolver.commands.diagnose import diagnose
from resolver.commands.diagnose.situation import read_given
from resolver.findings import Refusal
from resolver.matrix.loading import load_knowledge
from resolver.project.partial_target import parse_target
from resolver.project.workspace import find_optional_spec


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("log", metavar="FILE", help="a log or a saved notebook; - reads stdin")
    add("--torch", dest="installed_torch", metavar="V", help="the torch that ran, such as 2.8.0+cu128")
    add_spec_flags(parser, ("gpu", "driver"))
    add("--spec", type=Path, metavar="SPEC", help="a spec or its lock, for what the flags and the log do not say")
    add_target_flag(parser)
    add("--prefix", type=Path, metavar="DIR", help="the environment that failed; it is read, and not run")


def run(args: argparse.Namespace, console: Console) -> int:
    console.skeleton = {"cause": None, "environment_at_fault": None, "facts": None}
    known = load_knowledge()
    flags = parse_target(read_spec_flags(args), known)
    spec = find_optional_spec(args.spec, args.target)
    found = diagnose(args.log, read_given(args.installed_torch, flags, spec, args.prefix, known, args.target), known)
    cause = found.cause and {"id": found.cause.id, "line": found.cause.line.number}
    result = {"cause": cause, "environment_at_fault": found.environment_at_fault, "facts": found.situation.to_json()}
    console.report(found.findings, result, as_result=True)
    return 0 if found.cause else Refusal.exit_code
