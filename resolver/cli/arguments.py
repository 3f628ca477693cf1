"""The commands, and the flags that several share."""

from __future__ import annotations

import argparse
from collections.abc import Collection, Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from resolver import __version__
from resolver.findings import InvalidInput, error

#: Each has a module of its name beside this one, with `add_arguments(parser)` and `run(args, console)`.
COMMANDS = {
    "init": "write a spec from this host or an existing file",
    "lock": "write a spec's lock, and requirements.txt or env.yml",
    "explain": "show the build chosen, and why each other one was not (offline)",
    "export": "write the lock in another format (offline)",
    "dockerfile": "write a Dockerfile from the lock",
    "fetch": "download the lock's files, for a machine with no network",
    "sync": "make an environment equal to the lock",
    "run": "bring the environment up to the lock, and run a command in it",
    "why": "show who needs a locked package, and what holds it back",
    "verify": "prove that an environment works, and matches the lock",
    "diagnose": "find the cause of a failure in a log, and a change that mends it (offline)",
    "check": "validate environment files (offline)",
    "pin": "write the right build into a uv project's pyproject.toml (offline)",
    "matrix": "show or refresh the compatibility matrix",
    "cache": "show or empty the cache",
    "completion": "print a shell's completion script",
}
#: The flags that stand for a spec's key, each with its metavar and help.
SPEC_FLAGS = {
    "torch": ("V", "a release, a range or latest"),
    "gpu": ("G", "a GPU, cloud instance or capability; repeat it for a fleet"),
    "driver": ("D", 'the oldest driver: 535.104.05, 535 or "CUDA 12.2"'),
    "platform": ("P", "linux-64, linux-aarch64, win-64 or osx-arm64"),
    "python": ("V", "such as 3.11"),
    "glibc": ("V", "the oldest glibc (default: 2.28)"),
    "cuda": ("V", "force a variant: 12.6 or cu126"),
    "prefer": ("M", "pip or conda"),
    "wheels": ("W", "auto, pytorch, pypi or none"),
    "allow": ("ID", "accept a known issue; can be repeated"),
}
_REPEATED = ("gpu", "allow")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InvalidInput(error("usage", message, f"See `{self.prog} --help`."))


def parse(words: Sequence[str]) -> argparse.Namespace:
    named = [word for word in words if word in COMMANDS][:1]
    return make_parser(named, lists_all=not named or words[0] != named[0]).parse_args(words)


def make_parser(names: Collection[str], lists_all: bool = True) -> argparse.ArgumentParser:
    """Return the parser. Only the commands named get their flags, so that each pays for its own imports alone."""
    parser = _Parser(
        prog="envresolve",
        description="Lock PyTorch environments to the build that runs on your GPU and driver.",
        epilog="Exit codes: 0 success, 1 the answer is no, 2 bad input, 3 network or disk failure, 130 interrupted.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"envresolve {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name in COMMANDS if lists_all else names:
        summary = COMMANDS[name]
        command = commands.add_parser(
            name, help=summary, description=summary[0].upper() + summary[1:] + ".", allow_abbrev=False
        )
        if name in names:
            module = import_module(f"resolver.cli.{name}")
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print one JSON object, on failure too")
            command.add_argument("--cache-dir", metavar="DIR", help="also ENVRESOLVE_CACHE_DIR")
            command.set_defaults(run=module.run)
    return parser


def add_index_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--index-url", metavar="URL", help="the main index; also ENVRESOLVE_INDEX_URL")
    add_torch_index_flag(parser)


def add_torch_index_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--torch-index-url", metavar="URL", help="the folder above cu126/; also ENVRESOLVE_TORCH_INDEX_URL"
    )


def add_spec_argument(parser: argparse.ArgumentParser) -> None:
    text = "a spec, or its lock (default: spec.yaml, else pyproject.toml)"
    parser.add_argument("spec", type=Path, nargs="?", metavar="SPEC", help=text)


def is_spec_name(word: str) -> bool:
    """Return whether a word is the name of a spec or a lock, and not of a program or a package."""
    return word.lower().endswith((".yaml", ".yml", ".toml", ".json"))


def add_target_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--target", metavar="T", help="one of the spec's targets; also ENVRESOLVE_TARGET")


def add_group_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--group", action="append", default=[], metavar="G", help="add this group; can be repeated")


def add_sync_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--prefix", type=Path, metavar="DIR", help="the environment (default: .venv beside the lock)")
    add("--out", type=Path, metavar="DIR", help="where the lock is, if `lock --out` moved it")
    add("--from", dest="source", type=Path, metavar="DIR", help="install from a folder of `fetch`, with no network")
    add("--python", metavar="PROGRAM", help="the Python to make a venv from")
    add("--installer", choices=("uv", "pip"), help="for wheels (default: uv where there is one)")
    add("--keep", action="append", default=[], metavar="P", help="leave this package, which the lock lacks, installed")


def add_image_flags(parser: argparse._ActionsContainer) -> None:
    add = parser.add_argument
    add("--copy", action="append", default=[], metavar="PATH", help="put this into /workspace; can be repeated")
    add("--cmd", metavar="COMMAND", help='the default command, such as "python train.py"')
    add("--base", metavar="IMAGE", help="start from this image, not a slim one")
    add("--devel", metavar="IMAGE", help="compile all that builds against torch in this image")
    add("--pin", action="store_true", help="ask the registry for each image's digest, and record it")
    add("--registry", metavar="HOST", help="take the images that envresolve chooses from this mirror")


def add_spec_flags(parser: argparse.ArgumentParser, keys: Sequence[str]) -> None:
    for key in keys:
        metavar, text = SPEC_FLAGS[key]
        parser.add_argument(f"--{key}", metavar=metavar, help=text, action="append" if key in _REPEATED else "store")


def read_spec_flags(args: argparse.Namespace) -> dict[str, list[str]]:
    values = {key: getattr(args, key, None) for key in SPEC_FLAGS}
    given = {key: value for key, value in values.items() if value is not None}
    return {key: value if isinstance(value, list) else [value] for key, value in given.items()}
