"""`# envresolve: ignore[code]`, at the end of a line or alone on the line above it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from resolver.findings import Finding

_COMMENT = re.compile(r"#.*\benvresolve:\s*ignore\[([\w, -]+)\]")


def is_silenced(finding: Finding, lines: Sequence[str]) -> bool:
    if finding.line is None or finding.line > len(lines):
        return False
    above = [line for line in lines[finding.line - 2 : finding.line - 1] if line.lstrip().startswith("#")]
    matches = filter(None, map(_COMMENT.search, (lines[finding.line - 1], *above)))
    return any(finding.code in re.split(r"[\s,]+", match[1]) for match in matches)
