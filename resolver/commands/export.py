"""Another file format, from the lock alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from resolver.files import write_all
from resolver.findings import Finding, Refusal, error, join_words, note, warning
from resolver.lock import Lock
from resolver.lock.steps import split_into_steps
from resolver.project.locked import OpenLock, claim_derived

#: Each format's module in formats/, and the managers whose packages it can hold.
FORMATS = {
    "requirements": ("requirements", {"pip"}),
    "pylock": ("pylock", {"pip"}),
    "env": ("env", {"conda", "pip"}),
    "explicit": ("explicit", {"conda"}),
    "conda-lock": ("conda_lock", {"conda", "pip"}),
}


@dataclass(frozen=True)
class Export:
    text: str
    findings: tuple[Finding, ...]


def export(
    locked: OpenLock, format_name: str, to: Path | None = None, force: bool = False, only: str | None = None
) -> Export:
    """Render the lock in another format. `only` names the one manager whose packages are wanted."""
    lock, findings = locked.lock, list(locked.findings)
    if lock.project and format_name != "pylock":
        message = f"{lock.project} itself is left out, as `{format_name}` holds only what has a hash"
        findings.append(note("left-out", message, "Install it afterwards with `pip install --no-deps -e .`."))
        lock = replace(lock, packages=tuple(pin for pin in lock.packages if pin.name != lock.project))
    if lock.env and format_name != "env":
        findings.append(note("left-out", f"`{format_name}` cannot hold the variables under `env`"))
    text = _render(lock, format_name, only)
    if only != "conda":
        findings += _warn_of_later_steps(lock, format_name)
    if to:
        claim_derived(locked, to, force)
        write_all({to: text.encode()})
        if format_name == "pylock" and not re.fullmatch(r"pylock(\.[^.]+)?\.toml", to.name):
            findings.append(
                warning("file-name", f"installers read only pylock.toml or pylock.<name>.toml, not {to.name}")
            )
    return Export(text, tuple(findings))


def _warn_of_later_steps(lock: Lock, format_name: str) -> Iterator[Finding]:
    later = split_into_steps(lock)[1:]
    if later and format_name in ("requirements", "env"):
        message = (
            f"one `{format_name}` file cannot hold {join_words(pin.name for step in later for pin in step.pins)} too"
        )
        raise Refusal(error("wrong-format", message, "`lock` writes a file for each step; `sync` installs them all."))
    if names := [pin.name for step in later if step.against_torch for pin in step.pins]:
        message = f"this format cannot say that {join_words(names)} must be built after torch, without build isolation"
        yield warning("later-steps", message, "`envresolve sync` does so.")


def _render(lock: Lock, format_name: str, only: str | None) -> str:
    module, holds = FORMATS[format_name]
    has = {manager for manager, pins in (("conda", lock.conda), ("pip", lock.packages)) if pins}
    if only and only not in has:
        raise Refusal(error("wrong-format", f"the lock has no {only} packages"))
    wanted = {only} if only else has

    def fits(managers: set[str]) -> bool:
        return wanted <= managers and ("conda" in wanted) == ("conda" in managers)

    if not fits(holds):
        lost = join_words(sorted(wanted - holds))
        message = (
            f"`{format_name}` cannot hold the lock's {lost} packages"
            if lost
            else f"`{format_name}` is a conda format, and this is a pip lock"
        )
        hint = f"Use {join_words((name for name, (_, managers) in FORMATS.items() if fits(managers)), 'or')}."
        if len(wanted) > 1:
            hint += " `--only conda` and `--only pip` write a file for each half."
        raise Refusal(error("wrong-format", message, hint))
    text: str = import_module(f"resolver.writers.{module}").render(
        replace(lock, packages=()) if only == "conda" else lock
    )
    return text
