"""Running uv or pip on an environment, with hashes enforced and nothing resolved."""

from __future__ import annotations

import os
import re
import shutil
import ssl
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from resolver.findings import Outage, Refusal, error
from resolver.folders import is_writable
from resolver.index.client import IndexClient
from resolver.index.git import make_git_environment
from resolver.index.mirrors import apply_mirrors
from resolver.install.carried import CarriedFiles
from resolver.install.edits import list_tainted
from resolver.install.failures import explain_failure
from resolver.install.settings import SyncSettings
from resolver.lock import Lock
from resolver.lock.pip import PipPin
from resolver.lock.steps import LockStep, split_into_steps
from resolver.lock.subset import list_exact_flags, list_plain_http_hosts, make_subset
from resolver.machine.prefix import UNFINISHED, Prefix
from resolver.net.cache import Cache
from resolver.net.settings import Addresses
from resolver.writers import requirements

# The installers' other settings could send files elsewhere (PIP_TARGET), or change which ones (UV_OVERRIDE).
_HARMLESS = re.compile(
    r"PIP_(CACHE_DIR|NO_CACHE_DIR|CLIENT_CERT|(DEFAULT_)?TIMEOUT|RETRIES|PROXY|TRUSTED_HOST|FIND_LINKS|NO_INDEX)"
    r"|UV_(CACHE_DIR|NO_CACHE|LINK_MODE|HTTP_\w+|CONCURRENT_\w+|NATIVE_TLS|SYSTEM_CERTS|INSECURE_HOST|FIND_LINKS"
    r"|OFFLINE|COMPILE_BYTECODE)"
)
_NO_CACHE = "--no-cache-dir"


class Installer:
    def __init__(self, prefix: Prefix, settings: SyncSettings, scratch: Path) -> None:
        self._prefix, self._settings, self._scratch = prefix, settings, scratch

    def install_from_cache(self, lock: Lock, pins: Sequence[PipPin]) -> list[PipPin]:
        """Install pins of one step, and return those whose files someone has edited in uv's cache."""
        mark = self._prefix.path / UNFINISHED
        mark.touch()
        self.install(lock, pins, cached=True)
        if not (pins and self._uv and self._cache_flags != [_NO_CACHE]):
            return []
        tainted = list_tainted(self._prefix, {pin.name for pin in pins}, mark.stat().st_mtime_ns)
        return [pin for pin in pins if pin.name in tainted]

    def install(self, lock: Lock, pins: Sequence[PipPin], cached: bool) -> None:
        """Install pins that all belong to one step."""
        if not pins:
            return
        flags = list(self._cache_flags if cached else [_NO_CACHE])
        if source := self._settings.source:
            carried = CarriedFiles(source, lock, self._settings.root)
            part = replace(make_subset(lock, map(carried.to_local_pin, pins)), index=None)
            tools = (carried.locate_built(pin) for pin in carried.list_built() if pin.is_editable and pin in pins)
            flags += ["--no-index", *(f"--find-links={folder.resolve().as_uri()}" for folder in tools)]
        else:
            part = apply_mirrors(make_subset(lock, pins), IndexClient(self._get_addresses(lock), Cache(self._scratch)))
        for step in (step for step in split_into_steps(part) if step.pins):
            self._install_step(part, step, flags)

    def make_wheels(self, lock: Lock, words: Sequence[str], to: Path, env: Mapping[str, str] | None = None) -> None:
        """Run `pip wheel`, with the tools of an isolated build from the lock's index."""
        addresses = self._get_addresses(lock)
        trusted = [f"--trusted-host={name}" for name in list_plain_http_hosts(replace(lock, index=addresses.main))]
        index = {"PIP_INDEX_URL": addresses.with_login(addresses.main)}
        self._run(
            ["wheel", _NO_CACHE, "--progress-bar=off", f"--wheel-dir={to}", *trusted, *words], {**index, **(env or {})}
        )

    def try_editable(self, path: str, tools: Path) -> None:
        """Raise Outage unless pip can prepare an editable install with no more than the wheels in `tools`."""
        only_there = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": tools.as_uri()}
        self._run(
            ["install", "--dry-run", "--no-deps", "--ignore-requires-python", "--use-pep517", "-e", path], only_there
        )

    def _get_addresses(self, lock: Lock) -> Addresses:
        return self._settings.addresses.with_fallback(lock.index, lock.torch_index)

    def _install_step(self, lock: Lock, step: LockStep, flags: Sequence[str]) -> None:
        # Credentials travel in this file, in a private folder: any user can read a command line.
        file = self._scratch / "requirements.txt"
        file.write_text(requirements.render(lock, step), encoding="utf-8")
        words = ["install", *list_exact_flags(step), "-r", str(file), *flags]
        if self._uv:
            present = {distribution.name for distribution in self._prefix.list_distributions()}
            words += [f"--reinstall-package={pin.name}" for pin in step.pins if pin.name in present]
        else:
            words += ["--force-reinstall", "--no-warn-script-location", "--progress-bar=off"]
            words += [f"--trusted-host={name}" for name in list_plain_http_hosts(lock)]
        needs = f"This build needs the GPU toolkit of torch {lock.torch}, with its compiler." if step.nvcc else ""
        # uv refuses a wheel whose metadata has another local label than its name. The lock has seen both, and its hash.
        lenient = (
            {"UV_SKIP_WHEEL_FILENAME_CHECK": "1"} if any("+" in (pin.installs_as or "") for pin in step.pins) else {}
        )
        self._run(words, {**step.env, **lenient}, needs)

    def uninstall(self, names: Sequence[str]) -> None:
        if names:
            self._run(["uninstall", *(self._cache_flags if self._uv else ["--yes"]), "--", *names])

    @cached_property
    def _uv(self) -> list[str] | None:
        if self._settings.installer == "pip":
            return None
        if program := shutil.which("uv"):
            return [str(Path(program).absolute())]
        if find_spec("uv"):
            return [sys.executable, "-P", "-m", "uv"]
        if self._settings.installer == "uv":
            raise Refusal(error("no-installer", "uv is not on the PATH", "Install it, or give `--installer pip`."))
        return None

    @cached_property
    def _cache_flags(self) -> list[str]:
        """pip does without a cache that it cannot write. uv stops, unless it is told to use a temporary one."""
        if cache := self._settings.cache:
            folder = cache.absolute() / "installers" / ("uv" if self._uv else "pip")
            return [f"--cache-dir={folder}" if is_writable(folder) else _NO_CACHE]
        if self._uv:
            status, lines = self._capture_output([*self._uv, "--no-config", "--color=never", "cache", "dir"])
            return [] if not status and is_writable(self._settings.root / lines[-1]) else [_NO_CACHE]
        return []

    @cached_property
    def _command(self) -> list[str]:
        if self._prefix.executable is None:
            raise Outage(error("install-failed", "it has no Python to install wheels for").at(str(self._prefix.path)))
        python = str(self._prefix.executable)
        if self._uv:
            return [*self._uv, "--no-config", "--no-python-downloads", "--no-progress", "--color=never", "pip"]
        pip = [python, "-I", "-m", "pip", "--disable-pip-version-check", "--no-input"]
        if self._capture_output([*pip, "--version"])[0] and self._capture_output([python, "-I", "-m", "ensurepip"])[0]:
            hint = "Install uv, or the system's package that holds ensurepip, such as Debian's python3-venv."
            raise Refusal(error("no-installer", f"{python} has no pip, and cannot get one from ensurepip", hint))
        return pip

    def _run(self, words: Sequence[str], env: Mapping[str, str] | None = None, needs: str = "") -> None:
        status, lines = self._capture_output([*self._command, *words], env)
        if status:
            raise explain_failure("uv" if self._uv else "pip", lines or [f"exit status {status}"], needs)

    def _capture_output(self, command: Sequence[str], env: Mapping[str, str] | None = None) -> tuple[int, list[str]]:
        lines = []
        with subprocess.Popen(
            command,
            cwd=self._settings.root,
            env={**self._environment, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        ) as process:
            try:
                for line in filter(str.strip, process.stdout or ()):
                    lines.append(re.sub(r"//[^/\s]*@", "//", line.strip()))
                    self._settings.progress(lines[-1])
            except BaseException:
                process.terminate()
                process.wait()
                raise
        return process.returncode, lines

    @cached_property
    def _environment(self) -> dict[str, str]:
        kept = {
            name: value
            for name, value in make_git_environment().items()
            if _HARMLESS.fullmatch(name) or not name.startswith(("PIP_", "UV_", "PYTHON"))
        }
        if kept.get("UV_LINK_MODE") == "symlink":
            # The environment would go with the cache, and no package could be taken afresh.
            del kept["UV_LINK_MODE"]
        if self._settings.source:
            kept = {name: value for name, value in kept.items() if not name.endswith("_FIND_LINKS")}
        kept |= {"PIP_CONFIG_FILE": os.devnull, "UV_PYTHON": str(self._prefix.executable)}
        if python := self._prefix.executable:
            # Builds look for the locked ninja and the like on the PATH.
            kept["PATH"] = os.pathsep.join([str(python.parent), *os.get_exec_path()])
        if proxy := self._settings.addresses.proxy:
            kept |= dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), proxy)
        if _has_system_certificates() and kept.keys().isdisjoint(("UV_NATIVE_TLS", "UV_SYSTEM_CERTS")):
            # pip uses them unasked, and uv does not. Older versions of uv know only the second name.
            kept |= {"UV_SYSTEM_CERTS": "1", "UV_NATIVE_TLS": "1"}
        return kept | self._settings.addresses.certificates.to_installer_variables()


def _has_system_certificates() -> bool:
    """Return whether the system has a store. A slim Linux image may have none, and then uv needs its own."""
    return sys.platform != "linux" or ssl.get_default_verify_paths().cafile is not None
