"""Lock torch with one popular package, install the lock, and run the package's work on the CPU. Do the same with uv.

It exits 1 if a lock fails in silence, if a request that runs from uv is refused, or if a refusal names no torch that
works. It needs Linux x86_64, uv, and about 20 GB for uv's cache.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import StrEnum
from itertools import product
from pathlib import Path
from threading import get_ident
from typing import Any

from packaging.version import Version
from surveys.releases import PYTHON, list_torch_builds
from surveys.sandbox import Failure, Sandbox
from surveys.tables import read_settings

_TORCHES = ("2.4.1", "2.8.0")
#: These say what was chosen, and not that something may fail.
_NO_WARNINGS = ("older-package", "held-back", "known-issue")


class Verdict(StrEnum):
    RUNS = "runs"
    WARNED = "fails after a warning"
    REFUSED = "is refused"
    SILENT = "fails in silence"
    WRONGLY_REFUSED = "is refused, and runs from uv"
    NO_WAY_OUT = "is refused, with no torch named that works"


@dataclass
class Request:
    sandbox: Sandbox
    name: str
    work: str

    def __post_init__(self) -> None:
        self._failures: dict[frozenset[tuple[str, Version]], Failure | None] = {}

    def try_uv(self, torch: str) -> tuple[Verdict, str]:
        pins = self.sandbox.resolve([f"torch=={torch}", self.name])
        if pins is None:
            return Verdict.REFUSED, ""
        failure = self._run(pins)
        return (Verdict.SILENT, failure.text) if failure else (Verdict.RUNS, str(pins[self.name]))

    def try_lock(self, torch: str, theirs: Verdict) -> tuple[Verdict, str]:
        report = self._lock(torch)
        findings = report["findings"]
        if errors := [f"{each['message']} {each['hint']}" for each in findings if each["severity"] == "error"]:
            if theirs is Verdict.RUNS:
                return Verdict.WRONGLY_REFUSED, errors[0]
            named = re.search(r"fits torch ([0-9.]+[0-9])", errors[0])
            if named and self.try_lock(named[1], Verdict.RUNS)[0] is Verdict.RUNS:
                return Verdict.REFUSED, f"runs beside {named[1]}"
            return Verdict.NO_WAY_OUT, errors[0]
        pins = {each["name"]: Version(each["version"]) for each in report["packages"]}
        failure = self._run(pins, (self.sandbox.folder / "requirements.txt").read_text())
        if failure is None:
            return Verdict.RUNS, str(pins[self.name])
        is_warned = any(each["severity"] == "warning" and each["code"] not in _NO_WARNINGS for each in findings)
        return Verdict.WARNED if is_warned else Verdict.SILENT, failure.text

    def _lock(self, torch: str) -> Any:
        spec = {"torch": torch, "gpu": "A100", "python": PYTHON, "wheels": "pypi", "packages": [self.name]}
        (self.sandbox.folder / "spec.yaml").write_text(json.dumps(spec))
        command = [sys.executable, "-m", "resolver", "lock", "spec.yaml", "--upgrade", "--json"]
        done = subprocess.run(command, capture_output=True, text=True, cwd=self.sandbox.folder, check=False)
        if done.returncode > 1:
            raise RuntimeError(f"the lock of {self.name} beside torch {torch} broke off: {done.stdout}{done.stderr}")
        return json.loads(done.stdout)

    def _run(self, pins: dict[str, Version], requirements: str = "") -> Failure | None:
        """Run the work, unless these very pins have been run."""
        key = frozenset(pins.items())
        if key not in self._failures:
            if requirements:
                self.sandbox.install(requirements)
            else:
                self.sandbox.install_pins(pins)
            self._failures[key] = self.sandbox.run(f"import torch\n{self.work}")
        return self._failures[key]


def main() -> int:
    settings = read_settings("imported")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=settings["trial"], help="the packages to try")
    parser.add_argument("--torch", nargs="+", default=[*_TORCHES, str(list_torch_builds()[-1].torch)])
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()

    def try_both(torch: str, name: str, folder: Path) -> tuple[Verdict, Verdict]:
        sandbox = Sandbox(folder / str(get_ident()), folder / "bytecode")
        request = Request(sandbox, name, settings["packages"][name]["work"])
        theirs, their_detail = request.try_uv(torch)
        ours, our_detail = request.try_lock(torch, theirs)
        print(f"{name} beside {torch}: {ours} ({our_detail}); from uv it {theirs} ({their_detail})", flush=True)
        return ours, theirs

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(args.jobs) as pool:
        verdicts = list(
            pool.map(lambda pair: try_both(pair[0], pair[1], Path(folder)), product(args.torch, args.names))
        )
    ours, theirs = (Counter(column) for column in zip(*verdicts, strict=True))
    print(f"\n| Of {len(verdicts)} requests | envresolve | uv |\n|---|---|---|")
    for verdict in Verdict:
        print(f"| {verdict} | {ours[verdict]} | {theirs[verdict]} |")
    return 1 if ours.keys() & {Verdict.SILENT, Verdict.WRONGLY_REFUSED, Verdict.NO_WAY_OUT} else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except subprocess.CalledProcessError as failure:
        sys.exit(f"{failure}\n{failure.stderr}")
