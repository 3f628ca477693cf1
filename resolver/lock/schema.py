"""The shape of a lock file. Its text ends up in requirements files, so each string is held to its form."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import Annotated, Literal, NotRequired
from urllib.parse import unquote, urlsplit

from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename
from packaging.version import Version
from pydantic import AfterValidator, ConfigDict, Field
from typing_extensions import TypedDict

from resolver.build import WHEEL_VARIANT
from resolver.target import GFX
from resolver.validation import PlatformName, validate_with


def _require_bare_url(url: str) -> None:
    parts = urlsplit(url)
    if parts.password is not None or (parts.username and parts.scheme != "git+ssh"):
        raise ValueError("an address in a lock holds no credentials")
    if parts.port == 0 or parts.netloc.startswith("-"):
        raise ValueError("the address is malformed")


def _require_path_below(output: str) -> None:
    path = PurePosixPath(output)
    if path.is_absolute() or ".." in path.parts or not path.name or not output.isprintable():
        raise ValueError("it is not a file in or below the spec's folder")


Name = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]
Number = Annotated[str, Field(pattern=r"^[0-9]{1,6}(\.[0-9]{1,6}){0,3}$")]
Release = Annotated[str, Field(pattern=r"^[0-9a-z.+!]+$"), validate_with(Version)]
CondaWord = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.+!-]*$")]
# Without what a requirements file acts on: `${NAME}`, quotes, `;`, `#` and a closing backslash.
_ADDRESS = r"://[A-Za-z0-9_.~%/:?&=+@,!\[\]-]+"
Url = Annotated[str, Field(pattern=rf"^https?{_ADDRESS}$"), validate_with(_require_bare_url)]
_PATH = r"[A-Za-z0-9_.+,=/-]"
_SCHEME = r"(https?|file|git\+(https?|file|ssh|git))"
Link = Annotated[str, Field(pattern=rf"^({_SCHEME}{_ADDRESS}|\.\.?(/{_PATH}+)?)$"), validate_with(_require_bare_url)]
Line = Annotated[str, Field(pattern=r"^[^\p{Cc}]+$")]
RequirementText = Annotated[Line, validate_with(Requirement)]


class LockRow(TypedDict):
    __pydantic_config__ = ConfigDict(strict=True)  # type: ignore[misc]


class GpuRow(LockRow):
    name: Line
    accelerator: Literal["cuda", "cpu", "mps", "rocm", "xpu"]
    capability: Number | None
    gfx: NotRequired[Annotated[str, Field(pattern=f"^{GFX}$")]]


class TargetRow(LockRow):
    platform: PlatformName
    python: Annotated[str, Field(pattern=r"^3\.[0-9]{1,2}(\.[0-9]{1,3})?t?$")]
    glibc: Number | None
    driver: Number | None
    gpus: Annotated[list[GpuRow], Field(min_length=1)]


class SpecRow(LockRow):
    packages: list[RequirementText]
    pip: list[RequirementText]
    output: Annotated[str, validate_with(_require_path_below)] | None
    name: NotRequired[str | None]
    channels: NotRequired[list[str]]
    allow: NotRequired[list[str]]
    overrides: NotRequired[list[RequirementText]]


class BuildRow(LockRow):
    torch: Release
    variant: Annotated[str, Field(pattern=f"^({WHEEL_VARIANT}|mps)$")]
    source: Literal["pypi", "pytorch", "conda-forge", "conda-pytorch"]
    min_driver: Number | None
    cuda: NotRequired[Number | None]
    cudnn: NotRequired[Release | None]
    glibc: NotRequired[Number | None]
    cxx11_abi: NotRequired[bool | None]
    pins: NotRequired[list[RequirementText] | None]


class RecipeRow(TypedDict):
    __pydantic_config__ = ConfigDict(strict=True, extra="forbid")  # type: ignore[misc]

    kind: Literal["archive", "git", "folder"]
    commit: Annotated[str, Field(pattern=r"^[0-9a-f]{40}([0-9a-f]{24})?$")] | None
    subdirectory: Annotated[str, Field(pattern=rf"^{_PATH}+$")] | None
    editable: bool
    against_torch: bool
    nvcc: bool
    env: dict[
        Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*$")], Annotated[str, Field(pattern=r"^[A-Za-z0-9_.+;-]+$")]
    ]


class PackageRow(LockRow):
    name: Name
    version: Release
    manager: Literal["pip"]
    filename: Annotated[str, Field(pattern=r"^[\w.+!-]+$")] | None
    url: Link
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")] | None
    size: int | None
    page: Url | None
    dependencies: list[Name]
    extras: list[Annotated[str, Field(pattern=r"^[a-z0-9,-]+$")]]
    origin: NotRequired[Annotated[str, Field(pattern=r"^[!-~]+$")]]
    installs_as: NotRequired[Release]
    source: NotRequired[RecipeRow]


def _require_pinned(row: PackageRow) -> PackageRow:
    filename, url, source = row["filename"], row["url"], row.get("source")
    kind = source["kind"] if source else "wheel"
    if (kind in ("wheel", "archive")) != bool(filename and row["sha256"]):
        raise ValueError(f"{row['name']} must have a file name and a hash if, and only if, it is a file")
    if not (kind == "git") == url.startswith("git+") == bool(source and source["commit"]):
        raise ValueError(f"{row['name']} must have a commit and a git address if, and only if, it is a repository")
    if source and source["editable"] and kind != "folder":
        raise ValueError(f"{row['name']} is editable, and no folder")
    if kind == "folder" and url.startswith("http"):
        raise ValueError(f"{row['name']} is a folder, and has an address in place of a path")
    if "origin" not in row and (kind == "folder" or not url.startswith("http")):
        raise ValueError(f"{row['name']} is on no index, and lacks its `origin`")
    if kind == "wheel" and parse_wheel_filename(filename or "")[:2] != (row["name"], Version(row["version"])):
        raise ValueError(f"{filename} is not a wheel of {row['name']} {row['version']}")
    return row


class CondaRow(LockRow):
    name: CondaWord
    version: CondaWord
    build: CondaWord
    build_number: int
    manager: Literal["conda"]
    channel: Annotated[str, Field(pattern=r"^\w[\w.+:/~%-]*$")]
    subdir: CondaWord
    url: Url
    sha256: Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
    md5: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")] | None
    size: int | None
    depends: list[Annotated[str, Field(pattern=r"^\w[ -~]*$")]]
    provides: list[Name]


def _require_own_archive(row: CondaRow) -> CondaRow:
    stem = f"/{row['subdir']}/{row['name']}-{row['version']}-{row['build']}"
    if not unquote(row["url"]).endswith((f"{stem}.conda", f"{stem}.tar.bz2")):
        raise ValueError(f"{row['url']} is not the archive of {row['name']} {row['version']} {row['build']}")
    return row


Pin = Annotated[
    Annotated[PackageRow, AfterValidator(_require_pinned)] | Annotated[CondaRow, AfterValidator(_require_own_archive)],
    Field(discriminator="manager"),
]


class LockFile(LockRow):
    version: Literal[1]
    spec_file: Annotated[str, Field(pattern=r"^[^/\x00]+$")]
    spec: SpecRow
    target: TargetRow
    build: BuildRow
    index: Url | None
    torch_index: Url | None
    packages: Annotated[list[Pin], Field(min_length=1)]
