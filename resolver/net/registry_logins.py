"""The credentials that `docker login` or `podman login` has stored."""

from __future__ import annotations

import base64
import contextlib
import json
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from resolver.folders import expand_home

HUB = "docker.io"
_HUB_KEY = "https://index.docker.io/v1/"
_SECONDS = 30


def find_login(registry: str) -> tuple[str, str] | None:
    keys = (_HUB_KEY, HUB) if registry == HUB else (registry, f"https://{registry}")
    for path in _list_files():
        with contextlib.suppress(
            OSError, ValueError, LookupError, TypeError, AttributeError, subprocess.SubprocessError
        ):
            if login := _read_stored_login(json.loads(path.read_bytes()), keys):
                return login
    return None


def _list_files() -> Iterator[Path]:
    if named := os.environ.get("REGISTRY_AUTH_FILE"):
        yield Path(named)
    if runtime := os.environ.get("XDG_RUNTIME_DIR"):
        yield Path(runtime, "containers", "auth.json")
    yield Path(os.environ.get("DOCKER_CONFIG") or expand_home("~/.docker"), "config.json")


def _read_stored_login(settings: Any, keys: tuple[str, str]) -> tuple[str, str] | None:
    for key in keys:
        if pair := settings.get("auths", {}).get(key, {}).get("auth"):
            name, _, password = base64.b64decode(pair).decode().partition(":")
            return name, password
    if helper := settings.get("credHelpers", {}).get(keys[0]) or settings.get("credsStore"):
        command = [f"docker-credential-{helper}", "get"]
        done = subprocess.run(command, input=keys[0].encode(), capture_output=True, timeout=_SECONDS, check=True)
        answer = json.loads(done.stdout)
        return answer["Username"], answer["Secret"]
    return None
