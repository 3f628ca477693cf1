"""Findings for code review tools: GitHub's workflow commands, and SARIF 2.1.0."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from resolver import __version__
from resolver.findings import Finding, Severity


def render_github(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings:
        level = "notice" if finding.severity is Severity.NOTE else finding.severity.value
        given = {
            "file": finding.file and _make_relative(finding.file).as_posix(),
            "line": finding.line,
            "title": f"envresolve {finding.code}",
        }
        properties = ",".join(f"{key}={_escape(str(value), ':,')}" for key, value in given.items() if value)
        lines.append(f"::{level} {properties}::{_escape(_join_message(finding))}\n")
    return "".join(lines)


def render_sarif(findings: Sequence[Finding]) -> str:
    codes = {finding.code for finding in findings}
    rules = [{"id": code} for code in sorted(codes)]
    run = {
        "tool": {"driver": {"name": "envresolve", "version": __version__, "rules": rules}},
        "results": [
            {
                "ruleId": finding.code,
                "level": finding.severity.value,
                "message": {"text": _join_message(finding)},
                "locations": _list_locations(finding),
            }
            for finding in findings
        ],
    }
    return (
        json.dumps(
            {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}, indent=2
        )
        + "\n"
    )


def _list_locations(finding: Finding) -> list[object]:
    if finding.file is None:
        return []
    path = _make_relative(finding.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    return [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": finding.line or 1}}}]


def _make_relative(file: str) -> Path:
    path = Path(file)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _join_message(finding: Finding) -> str:
    return "\n".join(filter(None, (finding.message, finding.hint)))


def _escape(text: str, more: str = "") -> str:
    """Escape a file's text, so that it cannot end the workflow command and start one of its own."""
    escaped = "".join(f"%{ord(char):02X}" if char in f"%\r\n{more}" else char for char in text)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in escaped)
