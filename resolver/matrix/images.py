"""Container images: what a name says about the contents, and whether a target can start them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from packaging.version import Version

from resolver.matrix.loading import DATA, read_data
from resolver.versions import Cuda, Glibc, Python

if TYPE_CHECKING:
    from resolver.matrix.schema.images import ImageFile, SystemRow

_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_REFERENCE = (
    r"(?:(?P<registry>(?:localhost|[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)(?::[0-9]{1,5})?|[A-Za-z0-9-]+:[0-9]{1,5})/)?"
    rf"(?P<repository>{_PART}(?:/{_PART})*)"
    r"(?::(?P<tag>[A-Za-z0-9_][A-Za-z0-9_.-]{0,127}))?"
    r"(?:@(?P<digest>sha256:[0-9a-f]{64}))?"
)


@dataclass(frozen=True)
class Reference:
    """An image's name. A part that was left out is None."""

    registry: str | None
    repository: str
    tag: str | None
    digest: str | None

    @classmethod
    def parse(cls, text: str) -> Reference | None:
        match = re.fullmatch(_REFERENCE, text)
        return cls(**match.groupdict()) if match else None

    def __str__(self) -> str:
        name = "/".join(filter(None, (self.registry, self.repository)))
        if self.tag:
            name += f":{self.tag}"
        return f"{name}@{self.digest}" if self.digest else name


@dataclass(frozen=True)
class Image:
    """What an image's name says about its contents. A fact that is None is unknown."""

    reference: Reference
    #: The family of its distribution, such as `ubuntu`.
    system: str | None
    #: `apt`, `rpm` or `apk`.
    packages: str | None
    glibc: Glibc | None
    musl: bool
    python: Python | None
    #: The toolkit, or the CUDA of the torch that it brings.
    cuda: Cuda | None
    nvcc: bool | None
    #: The CUDA that the NVIDIA runtime asks of the host's driver before it starts this image.
    demands: Cuda | None
    brings_torch: bool
    #: A pre-release is a vendor's own build, which is not in the matrix.
    torch: Version | None

    def __str__(self) -> str:
        return str(self.reference)


@cache
def load_image_data() -> ImageFile:
    document: ImageFile = read_data(DATA / "images.yaml")
    return document


def describe_image(reference: Reference) -> Image:
    """Return what the name says, whatever its registry: mirrors keep a repository's name, at most below a folder."""
    tag = reference.tag or ("" if reference.digest else "latest")
    last_two = "/".join(reference.repository.split("/")[-2:])
    names = (reference.repository, last_two.removeprefix("library/"))
    facts: dict[str, Any] = {}
    for row in reversed(load_image_data()["repositories"]):
        name = next(filter(None, (re.fullmatch(row["name"], each) for each in names)), None)
        if name and (rest := re.fullmatch(row.get("tag", ".*"), tag)):
            found = {**name.groupdict(), **rest.groupdict()}
            facts |= {**row, **{key: value for key, value in found.items() if value}}
    system, release = _find_system(tag, facts.get("system"), facts.get("release"))
    glibc = system and system["glibc"].get(release or "")
    cuda = Cuda.parse(facts["cuda"]) if "cuda" in facts else None
    return Image(
        reference,
        system=system["family"] if system else None,
        packages=system["packages"] if system else None,
        glibc=Glibc.parse(glibc) if glibc else None,
        musl=bool(system and system.get("musl")),
        python=Python.parse(facts["python"]) if "python" in facts else None,
        cuda=cuda,
        nvcc=facts.get("nvcc"),
        demands=cuda if facts.get("demands") else None,
        brings_torch=facts.get("brings_torch", False),
        torch=Version(facts["torch"]) if "torch" in facts else None,
    )


def _find_system(tag: str, usual: str | None, release: str | None) -> tuple[SystemRow | None, str | None]:
    """Return the distribution that the tag names, or else the repository's usual one."""
    families = {name: row for row in load_image_data()["systems"] for name in (row["family"], *row.get("also", ()))}
    for word in re.split("[-_]", tag):
        for row in load_image_data()["systems"]:
            if word in row.get("codenames", ()):
                return row, row["codenames"][word]
        match = re.fullmatch(r"([a-z]+)([0-9][0-9.]*)?", word)
        if match and match[1] in families:
            row, number = families[match[1]], match[2] or ""
            return row, number if number in row["glibc"] else number.partition(".")[0]
    return families.get(usual or ""), release
