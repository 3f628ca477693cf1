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
#: What installs torch itself, for pip and for conda.
TORCH = {False: ("torch",), True: ("pytorch", "pytorch-gpu", "pytorch-cpu")}
_LONGEST = 4000


class IndexRole(Enum):
    #: Replaces PyPI.
    MAIN = "--index-url"
    EXTRA = "--extra-index-url"
    #: A page or folder of files.
    LINKS = "--find-links"
    #: Asked only for what PyPI lacks.
    FALLBACK = "supplemental"


class Tool(Enum):
    """In whose words a file says where a package comes from."""

    PIP = "pip"
    UV = "uv"
    POETRY = "Poetry"
    PIXI = "pixi"
    #: A package's metadata, which can name no index.
    PACKAGE = "package"


class Purpose(Enum):
    """What an environment is to the others of its file."""

    #: An extra, a stage or the like, which must be sound in itself.
    PART = "part"
    #: One of the ways that a script or a manual offers, of which one is enough.
    WAY = "way"
    #: A CI job. Each runs, on a platform of its own.
    JOB = "job"


class DeclaredIndex(NamedTuple):
    """An index that a file names. A MAIN one with no address is `--no-index`."""

    url: str
    role: IndexRole
    place: Place


class DeclaredChannel(NamedTuple):
    address: str
    place: Place

    @property
    def name(self) -> str:
        return parse_channel_name(self.address)


class DeclaredRequirement(NamedTuple):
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
    routes: tuple[tuple[str | None, DeclaredIndex], ...] = ()
    #: It has a line of a list to itself, so that a range, a marker or a line before it can be added.
    own_line: bool = False
    #: conda's build string, which may hold `*`.
    build: str | None = None
    channel: str | None = None
    #: The repository, folder or file that it comes from, as pip spells it. For conda, its match spec.
    location: str = ""
    editable: bool = False

    @property
    def is_torch(self) -> bool:
        return self.name in (*TORCH[False], *TORCH[True]) and not self.constraint

    @property
    def is_file(self) -> bool:
        """Whether it names its wheel, and not an index that has it."""
        return bool(self.wheels) and not self.routes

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


class Need(NamedTuple):
    """A package that a lock's project, or another of its packages, brings."""

    #: Its place among the step's requirements.
    position: int
    marker: str | None


class InstallStep(NamedTuple):
    """One run of an installer."""

    requirements: tuple[DeclaredRequirement, ...]
    conda: bool = False
    indexes: tuple[DeclaredIndex, ...] = ()
    channels: tuple[DeclaredChannel, ...] = ()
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
    tool: Tool = Tool.PIP
    #: It is a lock for all platforms, which holds a package's index beside it.
    is_universal: bool = False
    #: What a lock's project needs, and what each of its packages does. Only what they reach is installed.
    roots: tuple[Need, ...] = ()
    needs: tuple[tuple[Need, ...], ...] = ()
    #: The value of `extra` in a lock's markers.
    extra: str = ""
    #: Further settings of the installer, each with its value.
    options: tuple[tuple[str, str], ...] = ()

    def group_by_name(self) -> dict[str, list[DeclaredRequirement]]:
        """Return the lines for each package that it installs, with the constraints on that package."""
        grouped: dict[str, list[DeclaredRequirement]] = {
            requirement.name: [] for requirement in self.requirements if requirement.name and not requirement.constraint
        }
        for requirement in self.requirements:
            if requirement.name in grouped:
                grouped[requirement.name].append(requirement)
        return grouped


class BaseImage(NamedTuple):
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

    steps: tuple[InstallStep, ...]
    #: Such as `extra gpu` or `stage build`.
    title: str = ""
    #: The Pythons allowed, as in `Wanted.versions`.
    python: str = ""
    #: conda's name for the platform, where the file tells; it may be one that the matrix lacks.
    platform: Platform | str | None = None
    #: Where this does not hold, the file does not install.
    marker: str | None = None
    base: BaseImage | None = None
    #: False where something is installed that could not be read.
    complete: bool = True
    #: What the file makes unless told otherwise: a Dockerfile's last stage.
    default: bool = False
    #: envresolve wrote it, from the packages' own metadata and a spec that may accept known issues.
    is_generated: bool = False
    #: Debian packages.
    system: tuple[str, ...] = ()
    purpose: Purpose = Purpose.PART
    #: The virtual or conda environment that a script's commands install into.
    prefix: str = ""
    #: The answers to a script's conditions, of all the ways through it that give this environment.
    conditions: frozenset[str] = frozenset()
    #: It is for a machine that has no GPU, such as a CI service's.
    lacks_gpu: bool = False
    #: The environment variables that it sets.
    variables: tuple[tuple[str, str], ...] = ()

    @property
    def is_universal(self) -> bool:
        return any(step.is_universal for step in self.steps)

    @property
    def requirements(self) -> list[DeclaredRequirement]:
        return [requirement for step in self.steps for requirement in step.requirements]


class GpuRequest(NamedTuple):
    """A job's request for GPUs."""

    #: What the cluster calls the GPUs that it may get. None are named where any will do.
    types: tuple[str, ...]
    #: Features of the node, among which there may be GPUs.
    features: tuple[str, ...]
    place: Place


class DeclaredFile(NamedTuple):
    environments: tuple[DeclaredEnvironment, ...]
    #: What could not be read, or is wrong with the form.
    findings: tuple[Finding, ...] = ()
    name: str | None = None
    gpu_request: GpuRequest | None = None


def check_limits(text: str) -> str:
    """Return one package's text, or raise BadValue if it would stall a pattern or overflow `int`."""
    if len(text) > _LONGEST or re.search(r"\s{200}|[0-9]{200}", text):
        message = (
            f"`{hide_secrets(text)[:40]}...` is past the limit of {_LONGEST} characters, "
            f"or of 200 digits or blanks in a row"
        )
        raise BadValue(message, code="syntax")
    return text


def hide_secrets(text: str) -> str:
    """Return text from a file, without what may be secret in its addresses: a login, a conda token or a query."""
    if "://" in text:
        text = re.sub(r"(?<=://)(?:[^/\s]*|[^/\s:]*:(?![0-9]+/)[^\s@]*)@", "", text)
        text = re.sub(r"://[^\s`]+", lambda url: re.sub(r"/t/[^/]+|\?[^#]*", "", url[0]), text)
    return text.replace(UNKNOWN, "...")


def parse_channel_name(address: str) -> str:
    """Return a channel's name. A mirror's address ends in it, or in it and a label or platform."""
    bare = re.sub(r"(/label/[^/]+)?(/(noarch|(linux|win|osx)-\w+))?/*$", "", address)
    return bare.rpartition("/")[2].lower()


def join_markers(*markers: str | None) -> str | None:
    return " and ".join(f"({marker})" for marker in markers if marker) or None


def all_allow(asked: Iterable[DeclaredRequirement], version: object) -> bool:
    return all(allows(requirement.versions, version) for requirement in asked)


def sample_versions_of(asked: Iterable[DeclaredRequirement], *other_bounds: str) -> list[Version]:
    """Return samples of the versions that all of these lines allow, oldest first."""
    return sample_allowed((requirement.versions for requirement in asked), *other_bounds)
