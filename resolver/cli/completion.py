"""`envresolve completion`."""

from __future__ import annotations

import argparse
from pathlib import Path

from resolver.cli.arguments import COMMANDS, make_parser
from resolver.cli.console import Console


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", type=str.lower, choices=("bash", "zsh", "fish", "tcsh", "powershell"))


def run(args: argparse.Namespace, console: Console) -> int:
    import shtab

    parser = make_parser(COMMANDS)
    pending = [parser]
    while pending:
        for action in pending.pop()._actions:
            if isinstance(action, argparse._SubParsersAction):
                pending += action.choices.values()
            elif action.type is Path:
                vars(action)["complete"] = shtab.DIRECTORY if action.metavar == "DIR" else shtab.FILE
    script = shtab.complete(parser, args.shell)
    console.report([], {"shell": args.shell, "content": script})
    if not console.as_json:
        console.print_verbatim(script)
    return 0
