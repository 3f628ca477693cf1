"""What an environment file asks for, whatever its format.

These are named tuples because `check` starts on every commit, and a dataclass costs a millisecond to define.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from packaging.version import Version

from resolver.findings import BadValue, Finding, Place
from resolver.ranges import allows, sample_allowed
from resolver.target import Platform

#: Stands in a text for a part that cannot be known, such as a build argument with no default.
UNKNOWN = "\0"
#: Stands for the address of the default index.
PYPI = "/simple"
#: Markers that hold everywhere, and nowhere.
ALWAYS, NEVER = "os_name != ''", "os_name == ''"
_LONGEST = 4000


class Role(Enum):
    #: Replaces PyPI.
    MAIN = "--index-url"
    EXTRA = "--extra-index-url"
    #: A page or folder of files.
    LINKS = "--find-links"
    #: Asked only for what PyPI lacks.
    FALLBACK = "supplemental"


class Index(NamedTuple):
    """A MAIN index with no address is `--no-index`."""

    url: str
    role: Role
    place: Place


class Channel(NamedTuple):
    address: str
    place: Place

    @property
    def name(self) -> str:
        return channel_name(self.address)


class Wanted(NamedTuple):
    """One package that a file asks for."""

    #: Normalised for pip; empty for a path or URL that names no project.
    name: str
    #: As typed.
    text: str
    place: Place
    #: PEP 440 ranges without local labels, joined by `|` where any will do. Empty allows all.
    versions: str = ""
    label: str | None = None
    marker: str | None = None
    extras: str = ""
    #: The wheels to choose among, by URL or path, where the file names them.
    wheels: tuple[str, ...] = ()
    #: A repository, folder or archive, or a version that cannot be read: what it installs is unknown.
    opaque: bool = False
    #: Limits the package, if something else installs it.
    constraint: bool = False
    #: The first index whose marker holds is the only one asked.
    routes: tuple[tuple[str | None, Index], ...] = ()
    #: It has a line of a list to itself, so that a range, a marker or a line before it can be added.
    own_line: bool = False
    #: conda's build string, which may hold `*`.
    build: str | None = None
    channel: str | None = None

    @property
    def exact(self) -> str | None:
        match = re.fullmatch(r"==([^*,|]+)", self.versions)
        return match[1] if match else None

    @property
    def is_own_build(self) -> bool:
        """Whether its label shows a build from a checkout or from NVIDIA's containers, which no table describes."""
        return (self.label or "").startswith(("git", "nv"))

    @property
    def title(self) -> str:
        """The release where the line pins one, and else the line."""
        if not self.exact:
            return f"`{self.text}`"
        return f"{self.name} {self.exact}+{self.label}" if self.label else f"{self.name} {self.exact}"


class Step(NamedTuple):
    """One run of an installer."""

    wanted: tuple[Wanted, ...]
    conda: bool = False
    indexes: tuple[Index, ...] = ()
    channels: tuple[Channel, ...] = ()
    #: uv takes a package from the first index that has it; pip takes the best version of all.
    first_index: bool = False
    #: No command line can add an index.
    closed: bool = False
    #: The output of a solver, which lists all that is installed.
    solved: bool = False
    #: A record of versions that does not tell where they came from.
    unsourced: bool = False
    no_deps: bool = False
    upgrade: bool = False
    #: It is set up to compile what it takes from repositories and folders against torch.
    compiles: bool = False
    #: The packages that it uninstalls.
    removes: frozenset[str] = frozenset()
    #: The packages for which the file replaces what others ask.
    overridden: frozenset[str] = frozenset()
    #: Runs only under a condition that the values read may not meet.
    doubtful: bool = False
    #: The solver is told that there is no GPU.
    hides_gpu: bool = False

    def group_by_name(self) -> dict[str, list[Wanted]]:
        """Return the lines for each package that it installs, with the constraints on that package."""
        grouped: dict[str, list[Wanted]] = {each.name: [] for each in self.wanted if each.name and not each.constraint}
        for each in self.wanted:
            if each.name in grouped:
                grouped[each.name].append(each)
        return grouped


class Base(NamedTuple):
    """The image that a stage starts from."""

    reference: str
    place: Place
    #: False where the stage installs a Python, or a CUDA toolkit, of its own.
    keeps_python: bool = True
    keeps_toolkit: bool = True
    #: False where the stage goes on in a fresh environment, without the image's packages.
    keeps_packages: bool = True
    #: False where the stage sets its own terms for the host's driver.
    keeps_driver: bool = True


class DeclaredEnvironment(NamedTuple):
    """What ends up installed together. A file with several offers them as alternatives."""

    steps: tuple[Step, ...]
    #: Such as `extra gpu` or `stage build`.
    title: str = ""
    #: The Pythons allowed, as in `Wanted.versions`.
    python: str = ""
    #: conda's name for the platform, where the file tells; it may be one that the matrix lacks.
    platform: Platform | str | None = None
    #: Where this does not hold, the file does not install.
    marker: str | None = None
    base: Base | None = None
    #: False where something is installed that could not be read.
    complete: bool = True
    #: What the file makes unless told otherwise: a Dockerfile's last stage.
    default: bool = False
    #: envresolve wrote it, from the packages' own metadata and a spec that may accept known issues.
    is_generated: bool = False
    #: Debian packages.
    system: tuple[str, ...] = ()

    @property
    def requirements(self) -> list[Wanted]:
        return [each for step in self.steps for each in step.wanted]


class Declared(NamedTuple):
    environments: tuple[DeclaredEnvironment, ...]
    #: What could not be read, or is wrong with the form.
    findings: tuple[Finding, ...] = ()
    name: str | None = None


def within_limits(text: str) -> str:
    """Raises BadValue for one package's text that would stall a pattern, or overflow `int`."""
    if len(text) > _LONGEST or re.search(r"\s{200}|[0-9]{200}", text):
        message = (
            f"`{shown(text)[:40]}...` is past the limit of {_LONGEST} characters, or of 200 digits or blanks in a row"
        )
        raise BadValue(message, code="syntax")
    return text


def shown(text: str) -> str:
    """Text from a file, without what may be secret in its addresses: a login, a conda token or a query."""
    if "://" in text:
        text = re.sub(r"(?<=://)(?:[^/\s]*|[^/\s:]*:(?![0-9]+/)[^\s@]*)@", "", text)
        text = re.sub(r"://[^\s`]+", lambda url: re.sub(r"/t/[^/]+|\?[^#]*", "", url[0]), text)
    return text.replace(UNKNOWN, "...")


def channel_name(address: str) -> str:
    """A mirror's address ends in the channel's name, or in that and a label or platform."""
    bare = re.sub(r"(/label/[^/]+)?(/(noarch|(linux|win|osx)-\w+))?/*$", "", address)
    return bare.rpartition("/")[2].lower()


def all_of(*markers: str | None) -> str | None:
    return " and ".join(f"({marker})" for marker in markers if marker) or None


def all_allow(asked: Iterable[Wanted], version: object) -> bool:
    return all(allows(each.versions, version) for each in asked)


def members(asked: Iterable[Wanted], *other_bounds: str) -> list[Version]:
    """Return samples of the versions that all of these lines allow, oldest first."""
    return sample_allowed((each.versions for each in asked), *other_bounds)
