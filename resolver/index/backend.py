"""Asking a source's build backend for its metadata. This runs the source's code, so only `--allow-build` does."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from resolver.findings import Refusal, error
from resolver.index.git import make_git_environment
from resolver.index.metadata import Metadata
from resolver.net.settings import Addresses

_PATIENCE = 1800
_SHOWN_LINES = 15


def build_metadata(name: str, link: str, beside: Sequence[str], addresses: Addresses) -> Metadata:
    """Have pip ask the backend, in a throwaway environment.

    `beside` is installed there, for a build that imports it.
    """
    with tempfile.TemporaryDirectory(prefix="envresolve-", ignore_cleanup_errors=True) as folder:
        environment = _make_environment(addresses)
        python = Path(folder, "env", "Scripts/python.exe" if os.name == "nt" else "bin/python")
        install = [str(python), "-I", "-m", "pip", "--disable-pip-version-check", "--no-input", "install", "--quiet"]
        ask = ["--dry-run", "--no-deps", "--ignore-installed", "--ignore-requires-python", "--report=report.json"]
        commands = [[sys.executable, "-I", "-m", "venv", "env"]]
        build = [*install, *ask, "--use-pep517"]
        if beside:
            commands.append([*install, "--", *beside])
            build.append("--no-build-isolation")
        commands.append([*build, "--", link])
        running = f"Python {sys.version_info.major}.{sys.version_info.minor}"
        hint = (
            f"It is built on this machine, with {running} and {beside[0]}."
            if beside
            else "If its build imports torch, name it under `compile`."
        )
        for command in commands:
            _run(name, command, folder, environment, hint)
        found = json.loads(Path(folder, "report.json").read_bytes())["install"][0]["metadata"]
    return Metadata(
        found["name"],
        found["version"],
        found.get("requires_python", ""),
        found.get("requires_dist", []),
        found.get("provides_extra", []),
    )


def _make_environment(addresses: Addresses) -> dict[str, str]:
    ours = ("PIP_", "PYTHON", "ENVRESOLVE_")
    kept = {name: value for name, value in make_git_environment().items() if not name.startswith(ours)}
    settings = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_INDEX_URL": addresses.with_login(addresses.main),
        **addresses.certificates.to_installer_variables(),
        "PIP_PROXY": addresses.proxy,
    }
    return {name: value for name, value in {**kept, **settings}.items() if value is not None}


def _run(name: str, command: list[str], folder: str, environment: dict[str, str], hint: str) -> None:
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_PATIENCE,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as cause:
        why = getattr(cause, "strerror", None) or f"it took over {_PATIENCE} s"
        raise Refusal(error("build-failed", f"the metadata of {name} could not be built: {why}")) from cause
    if done.returncode:
        lines = [line.rstrip() for line in done.stdout.decode(errors="replace").splitlines() if line.strip()]
        # pip closes with some lines of its own, after the backend's.
        end = next((number for number, line in enumerate(lines) if "[end of output]" in line), len(lines))
        text = re.sub(r"//[^/\s]*@", "//", "\n".join(lines[:end][-_SHOWN_LINES:]))
        raise Refusal(error("build-failed", f"the metadata of {name} could not be built:\n{text}", hint))
