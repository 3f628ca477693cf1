"""The value of a spec's `torch`: a release, a range, or one wheel by URL or path."""

from __future__ import annotations

import re
from typing import NamedTuple

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import Version

from resolver.findings import BadValue
from resolver.matrix import unknown_releases
from resolver.matrix.loading import Knowledge
from resolver.spec.values import parse_cuda, parse_rocm
from resolver.versions import Cuda, Rocm


class TorchValue(NamedTuple):
    allowed: SpecifierSet
    #: The variant, if a local tag names one.
    variant: str | None = None
    #: The wheel, if it is given by URL or path.
    link: str | None = None


def is_link(text: str) -> bool:
    """Return whether a value of `torch` is meant as an address or a path."""
    return bool(re.search(r"[/\\]|\.whl\b", text))


def parse_torch(text: str, known: Knowledge) -> TorchValue:
    if is_link(text):
        return _parse_torch_link(re.sub(r"^torch\s*@\s*", "", text))
    return TorchValue(*_parse_torch_range(text, known))


def _parse_torch_link(text: str) -> TorchValue:
    from packaging.utils import InvalidWheelFilename, parse_wheel_filename

    from resolver.spec.links import Link

    hint = "Give one wheel, with its name as it was built, such as torch-2.8.0-cp310-cp310-linux_aarch64.whl."
    if not re.search(r"\.whl([#?].*)?$", text):
        raise BadValue("the address or path names no wheel, and only a wheel tells which build it is", hint)
    link = Link.parse(text)
    try:
        name, version, _, _ = parse_wheel_filename(link.filename)
    except InvalidWheelFilename:
        raise BadValue(f"`{link.filename}` is not a wheel's name", hint) from None
    if name != "torch":
        raise BadValue(f"{link.filename} is a wheel of {name}, not of torch", "Put it in `packages`.")
    if "/whl/nightly/" in link.url and not link.is_local:
        message = f"{link.filename} is a nightly torch, whose files expire, so it cannot be locked"
        raise BadValue(message, "Keep a copy, and give that by path or URL.", "nightly")
    return TorchValue(SpecifierSet(f"=={version.public}"), None, str(link))


def _parse_torch_range(text: str, known: Knowledge) -> tuple[SpecifierSet, str | None]:
    lower = text.lower()
    releases = known.matrix.releases
    if re.search(r"nightly|dev", lower):
        message = f"`{text}` is a nightly torch, whose files expire, so it cannot be locked"
        raise BadValue(message, f"Use a release, such as {releases[-1]}.", "nightly")
    if lower in ("latest", "*"):
        return SpecifierSet(), None
    wanted, _, local = lower.partition("+")
    if match := re.fullmatch(r"(==?\s*|v)?([0-9]{1,4}(?:\.[0-9]{1,4}){0,2})(\.[*x])?", wanted):
        number = Version(match[2])
        exact = not match[3] and (len(number.release) == 3 or (match[1] or "").startswith("=="))
        allowed = SpecifierSet(f"=={number.major}.{number.minor}.{number.micro}" if exact else f"=={number}.*")
    else:
        try:
            allowed = SpecifierSet(lower)
        except InvalidSpecifier:
            allowed = SpecifierSet()
        if local or not allowed:
            hint = f'Write `latest`, a release such as {releases[-1]}, or a quoted range such as ">=2.4,<2.9".'
            raise BadValue(f"`{text}` is not a torch version or range", hint)
    if not any(allowed.contains(release) for release in releases):
        if not unknown_releases.allows_newer(allowed, known.matrix):
            _refuse(text, allowed, releases)
        if Cuda.of_variant(local) or Rocm.of_variant(local):
            return allowed, local
    if local in ("", "cpu", "xpu"):
        return allowed, local or None
    return allowed, (parse_rocm if local.startswith("rocm") else parse_cuda)(local, known).variant


def _refuse(text: str, allowed: SpecifierSet, releases: list[Version]) -> None:
    bounds = [Version(part.version.removesuffix(".*")) for part in allowed if part.operator != "==="]
    near = max(bounds, default=releases[-1])
    nearest = max((release for release in releases if release <= near), default=releases[0])
    message = f"no torch release matches `{text}`; the matrix has {releases[0]} to {releases[-1]}"
    raise BadValue(message, f"Did you mean `{nearest}`?")
