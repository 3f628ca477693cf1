"""An installer's failure, as a finding."""

from __future__ import annotations

import re
from collections.abc import Sequence

from resolver.findings import Outage, error

_SHOWN_LINES = 25


def explain_failure(installer: str, lines: Sequence[str], needs: str = "") -> Outage:
    text = "\n".join(lines[-_SHOWN_LINES:])
    if re.search(r"hash mismatch|do not match the hashes", "\n".join(lines), re.IGNORECASE):
        hint = "The index now serves other bytes than were locked. Find out why before you lock again."
        return Outage(error("hash-mismatch", f"{installer} refused a file that is not the locked one:\n{text}", hint))
    return Outage(
        error("install-failed", f"{installer} failed:\n{text}", f"{needs}\nMend the cause, and sync again.".strip())
    )
