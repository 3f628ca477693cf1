"""Findings for code review tools: GitHub's workflow commands, and SARIF 2.1.0."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from resolver import __version__
from resolver.findings import Finding, Severity


def github(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings:
        level = "notice" if finding.severity is Severity.NOTE else finding.severity.value
        given = {
            "file": finding.file and _relative(finding.file).as_posix(),
            "line": finding.line,
            "title": f"envresolve {finding.code}",
        }
        properties = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in given.items() if value)
        lines.append(f"::{level} {properties}::{_escaped(_text(finding))}\n")
    return "".join(lines)


def sarif(findings: Sequence[Finding]) -> str:
    codes = {finding.code for finding in findings}
    rules = [{"id": code} for code in sorted(codes)]
    run = {
        "tool": {"driver": {"name": "envresolve", "version": __version__, "rules": rules}},
        "results": [
            {
                "ruleId": each.code,
                "level": each.severity.value,
                "message": {"text": _text(each)},
                "locations": _locations(each),
            }
            for each in findings
        ],
    }
    return (
        json.dumps(
            {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}, indent=2
        )
        + "\n"
    )


def _locations(finding: Finding) -> list[object]:
    if finding.file is None:
        return []
    path = _relative(finding.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    return [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line or 1}}}]


def _relative(file: str) -> Path:
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _text(finding: Finding) -> str:
    return "\n".join(filter(None, (finding.message, finding.hint)))


def _escaped(text: str, more: str = "") -> str:
    """A file's text must not be able to end the command and start one of its own."""
    escaped = "".join(f"%{ord(char):02X}" if char in f"%\r\n{more}" else char for char in text)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in escaped)
