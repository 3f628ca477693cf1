"""A repository's commit for a branch or tag, and a few files at it. Nothing is checked out, so no hook runs."""

from __future__ import annotations

import os
import re
import subprocess
import tempfile

from resolver.findings import Outage, Refusal, error

_PATIENCE = 600
_READ = ("pyproject.toml", "setup.py")
# Set inside a hook, these would point git at the user's own repository.
_LOCATING = re.compile(r"GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES)")


def make_git_environment() -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not _LOCATING.fullmatch(name)}
    return {**kept, "GIT_TERMINAL_PROMPT": "0"}


def fetch(url: str, ref: str | None, subdirectory: str | None) -> tuple[str, dict[str, bytes]]:
    """Return the commit, and the files that describe the project."""
    ref = ref or "HEAD"
    with tempfile.TemporaryDirectory(prefix="envresolve-", ignore_cleanup_errors=True) as folder:

        def git(*words: str) -> subprocess.CompletedProcess[bytes]:
            return _run(url, ["git", "-C", folder, *words])

        git("init", "--quiet", "--bare")
        fetched, name = git("fetch", "--quiet", "--depth=1", "--", url, ref), "FETCH_HEAD"
        if fetched.returncode:
            # Servers give no commit by a short name, and plain ones no shallow copy.
            fetched, name = git("fetch", "--quiet", "--tags", "--", url, "+refs/heads/*:refs/heads/*", "HEAD"), ref
        if fetched.returncode:
            text = re.sub(r"//[^/\s]*@", "//", " ".join(fetched.stderr.decode(errors="replace").split()))
            hint = "Check the address, and that `git ls-remote` reaches it without asking for a password."
            raise Outage(error("git-failed", f"{url} cannot be fetched: {text}", hint))
        found = git("rev-parse", "--verify", "--quiet", f"{'FETCH_HEAD' if name == 'HEAD' else name}^{{commit}}")
        if found.returncode:
            raise Refusal(error("unknown-ref", f"{url} has no branch, tag or commit `{ref}`"))
        commit = found.stdout.decode().strip()
        inner = f"{subdirectory}/" if subdirectory else ""
        shown = {file: git("cat-file", "blob", f"{commit}:{inner}{file}") for file in _READ}
        return commit, {file: result.stdout for file, result in shown.items() if not result.returncode}


def _run(url: str, command: list[str]) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command,
            env=make_git_environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE,
            check=False,
        )
    except OSError as cause:
        raise Outage(error("git-failed", f"git cannot be run for {url}: {cause.strerror}", "Install git.")) from cause
    except subprocess.TimeoutExpired as cause:
        raise Outage(error("git-failed", f"{url} was not fetched within {_PATIENCE} s")) from cause
