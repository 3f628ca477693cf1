"""Run inside a surveyed environment: execute the code on stdin, and write its error, if any, to a JSON file.

Arguments: that file, and a folder for bytecode.
"""

from __future__ import annotations

import importlib._bootstrap_external
import importlib.metadata
import json
import os
import re
import sys
import traceback
from pathlib import Path


def share_bytecode(folder: str) -> None:
    """Keep bytecode by inode. uv links each environment to one copy of a file, which is then compiled once."""

    def locate_bytecode(path: str, *_: object, **__: object) -> str:
        source = Path(path)
        return f"{folder}/{source.stat().st_ino if source.exists() else 0}.pyc"

    vars(importlib._bootstrap_external)["cache_from_source"] = locate_bytecode


def describe_failure(failure: BaseException) -> dict[str, object]:
    """Return the first cause of an error, and the installed packages that it points at, likeliest first."""
    while failure.__cause__:
        failure = failure.__cause__
    text = f"{type(failure).__name__}: {' '.join(str(failure).split())}"
    files = "\n".join(frame.filename for frame in reversed(traceback.extract_tb(failure.__traceback__)))
    modules = re.findall(r"(?:from|module|named) '(\w+)", text) + re.findall(r"site-packages/(\w+)", f"{text}\n{files}")
    owners = importlib.metadata.packages_distributions()
    return {"text": text, "suspects": [owner for module in modules for owner in owners.get(module, [])]}


if __name__ == "__main__":
    report, bytecode = sys.argv[1:]
    del sys.argv[1:]
    share_bytecode(bytecode)
    try:
        exec(sys.stdin.read(), {"__name__": "work"})
    except BaseException as failure:
        Path(report).write_text(json.dumps(describe_failure(failure)))
        os._exit(1)
    os._exit(0)
