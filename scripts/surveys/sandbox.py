"""A throwaway environment that uv fills from wheels, in which a package's code runs without a network."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name
from packaging.version import Version
from uv import find_uv_bin

from surveys.releases import PYTHON, open_client

_RUN_WORK = Path(__file__).with_name("run_work.py")
_SECONDS = 600
_LONGEST_FAILURE = 150
_OFFLINE = {"HF_HUB_OFFLINE": "1", "YOLO_OFFLINE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


class Failure(NamedTuple):
    text: str
    #: The installed packages that the error names or passed through, likeliest first.
    suspects: tuple[str, ...] = ()


class Sandbox:
    def __init__(self, folder: Path, bytecode: Path) -> None:
        self.folder, self._bytecode = folder, bytecode
        self.prefix = folder / "env"
        folder.mkdir(parents=True, exist_ok=True)
        bytecode.mkdir(parents=True, exist_ok=True)

    def resolve(self, requirements: Iterable[str], constraints: Sequence[str] = ()) -> dict[str, Version] | None:
        """Return uv's pins, or None if it finds none."""
        (self.folder / "constraints.txt").write_text("\n".join(constraints))
        options = ["-c", "constraints.txt", "--python-version", PYTHON, "--only-binary", ":all:", "--no-annotate"]
        # With a package's final releases kept out, uv would fall back on their release candidates.
        options += ["--prerelease", "explicit"] if constraints else []
        done = self._run_uv("pip", "compile", "-", *options, stdin="\n".join(requirements), check=False)
        if done.returncode and "No solution found" in done.stderr:
            return None
        done.check_returncode()
        return {name: Version(version) for name, version in re.findall(r"^([\w.-]+)==(\S+)", done.stdout, re.MULTILINE)}

    def install(self, requirements: str) -> None:
        """Make the environment anew, with exactly what this text of a requirements file lists."""
        shutil.rmtree(self.prefix, ignore_errors=True)
        self._run_uv("venv", "--allow-existing", "--python", PYTHON, str(self.prefix))
        options = ["--python", str(self.prefix), "--no-deps", "--only-binary", ":all:", "--link-mode", "hardlink"]
        self._run_uv("pip", "install", "-r", "-", *options, stdin=requirements)

    def install_pins(self, pins: dict[str, Version]) -> None:
        self.install("\n".join(f"{name}=={version}" for name, version in pins.items()))

    def run(self, work: str) -> Failure | None:
        report = self.folder / "failure.json"
        report.unlink(missing_ok=True)
        python = self.prefix / "bin/python"
        done = subprocess.run(
            # In a namespace of its own, no process that the work starts outlives it.
            ["unshare", "-rn", "--pid", "--fork", "--mount-proc", python, "-I", _RUN_WORK, report, self._bytecode],
            input=work.encode(),
            capture_output=True,
            cwd=self.folder,
            env={"PATH": os.environ["PATH"], "HOME": str(self.folder), "TMPDIR": str(self.folder), **_OFFLINE},
            timeout=_SECONDS,
            check=False,
        )
        if done.returncode == 0:
            return None
        if not report.exists():
            return Failure(f"Python ends with status {done.returncode}")
        found = json.loads(report.read_text())
        return Failure(_shorten(found["text"]), tuple(dict.fromkeys(map(canonicalize_name, found["suspects"]))))

    def _run_uv(self, *arguments: str, stdin: str = "", check: bool = True) -> subprocess.CompletedProcess[str]:
        settings = {"UV_DEFAULT_INDEX": open_client().addresses.main}
        return subprocess.run(
            [find_uv_bin(), "--no-config", *arguments],
            input=stdin,
            capture_output=True,
            text=True,
            cwd=self.folder,
            env=os.environ | settings,
            timeout=_SECONDS,
            check=check,
        )


def _shorten(text: str) -> str:
    """Return an error's first sentence, without addresses and this machine's paths."""
    text = re.sub(r" ?\((?:/[^)]*|unknown location)\)|https?://\S+|/\S*site-packages/", "", text)
    return re.split(r"(?<=\S\S)\. ", text)[0][:_LONGEST_FAILURE].rstrip(" .")
