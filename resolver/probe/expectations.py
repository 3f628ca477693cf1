"""What a run is told beforehand: by the lock and the data files, and by the flags."""

from __future__ import annotations

import argparse
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Brief:
    """Plain data, which an image carries as JSON."""

    #: The names of the libraries that a GPU build brings, as a regular expression.
    libraries: str
    #: For each accelerator, a regular expression of the errors that mean "torch has no such kernel here".
    gaps: dict[str, str]
    #: For each companion and extension, the modules that are imported if it is installed.
    modules: dict[str, list[str]]
    #: Those of them that cannot be imported without a GPU's driver.
    need_driver: list[str]
    #: Those of them that must be installed.
    required: list[str] = field(default_factory=list)
    #: What the spec is for. With no spec, the installed build decides.
    accelerator: str | None = None
    #: The rest is the lock's.
    torch: str | None = None
    variant: str | None = None
    cudnn: str | None = None
    python: str | None = None


@dataclass(frozen=True)
class Options:
    no_gpu: bool = False
    compile: bool = False
    distributed: bool = False
    timeout: float = 120
    wait: float = 60

    @classmethod
    def of(cls, args: argparse.Namespace) -> Options:
        return cls(args.no_gpu, args.compile, args.distributed, args.timeout, args.wait)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--no-gpu", action="store_true", help="run the kernels on the CPU, and leave the GPU unproven")
    add("--compile", action="store_true", help="try torch.compile too")
    add("--distributed", action="store_true", help="check the whole job, as one rank under torchrun or srun")
    for flag, default, what in (
        ("--timeout", Options.timeout, "the limit of each stage"),
        ("--wait", Options.wait, "how long to wait for the master, and for the other ranks"),
    ):
        add(flag, type=_seconds, default=default, metavar="SECONDS", help=f"{what} (default: {default})")
    add("--junit", type=_report_file, metavar="FILE", help="write the stages as JUnit XML too")


def _report_file(text: str) -> Path:
    """Only an earlier report is replaced."""
    path = Path(text)
    try:
        start = path.read_bytes()[:500].strip() if path.is_file() else None
        if not path.exists() or start == b"" or (start and b"<testsuite" in start):
            return path
    except OSError as cause:
        raise argparse.ArgumentTypeError(f"{text} cannot be read: {cause.strerror}") from cause
    raise argparse.ArgumentTypeError(f"{text} is not a JUnit report, so it is left alone")


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) <= 86400:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds above 0 and up to 86400")
