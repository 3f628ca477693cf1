"""A valid spec."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from fnmatch import fnmatchcase
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from resolver.findings import Finding
from resolver.spec.requirements import Binding, split_channel
from resolver.target import Gpu, Platform
from resolver.versions import Cuda, Driver, Glibc, Python, Rocm, to_optional_text

DEFAULT_CHANNEL = "conda-forge"


class OwnProject(NamedTuple):
    """The project whose pyproject.toml is the spec. Its dependencies are among the spec's packages."""

    name: str
    #: None where only its build could tell.
    version: str | None

    def __str__(self) -> str:
        return f"{self.name} {self.version}" if self.version else self.name


@dataclass(frozen=True)
class Spec:
    """What a spec asks for one target.

    A key that was left out is None or empty here; defaults that depend on the host are the request's to fill.
    """

    #: Empty for `gpu: auto`.
    gpus: tuple[Gpu, ...]
    torch: SpecifierSet = field(default_factory=SpecifierSet)
    prefer: str = "pip"
    #: A CUDA version stands for the oldest driver that shows it in nvidia-smi.
    driver: Driver | Cuda | None = None
    python: Python | None = None
    platform: Platform | None = None
    glibc: Glibc | None = None
    cuda: Cuda | None = None
    rocm: Rocm | None = None
    #: All that is solved, the groups' packages included.
    packages: tuple[Requirement, ...] = ()
    pip: tuple[Requirement, ...] = ()
    constraints: tuple[Requirement, ...] = ()
    overrides: tuple[Requirement, ...] = ()
    compile: tuple[str, ...] = ()
    indexes: tuple[Binding, ...] = ()
    find_links: tuple[Binding, ...] = ()
    #: A digest of what each local path holds, so that a change there makes the lock stale.
    paths: Mapping[str, str] = field(default_factory=dict, hash=False)
    channels: tuple[str, ...] = ()
    system: tuple[str, ...] = ()
    wheels: str = "auto"
    #: The last moment whose uploads count, in UTC, as YYYY-MM-DDTHH:MM:SSZ.
    exclude_newer: str | None = None
    allow: tuple[str, ...] = ()
    name: str | None = None
    output: str | None = None
    file: str | None = field(default=None, compare=False)
    lines: Mapping[str, int] = field(default_factory=dict, compare=False)
    #: Its name under `targets`, or None in a spec that has none.
    target_name: str | None = None
    groups: Mapping[str, tuple[Requirement, ...]] = field(default_factory=dict, hash=False)
    #: Those of `packages` that only groups ask for.
    optional: frozenset[Requirement] = frozenset()
    conda: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict, hash=False)
    python_range: SpecifierSet = field(default_factory=SpecifierSet)
    project: OwnProject | None = None
    #: What the file says that this target does not take up.
    findings: tuple[Finding, ...] = field(default=(), compare=False)
    #: The wheel of torch, if it is given by URL or path. `torch` then holds its release.
    torch_link: str | None = None

    @property
    def always_installed(self) -> tuple[Requirement, ...]:
        return tuple(requirement for requirement in self.packages if requirement not in self.optional)

    @property
    def conda_channels(self) -> tuple[str, ...]:
        """The channels in order of priority. Those that only a match spec names come last."""
        listed = [name for name in self.channels if name != "nodefaults"] or [DEFAULT_CHANNEL]
        named = (split_channel(text)[0] for text in self.conda)
        return tuple(dict.fromkeys([*listed, *filter(None, named)]))

    @property
    def cutoff(self) -> datetime | None:
        return datetime.fromisoformat(self.exclude_newer) if self.exclude_newer else None

    @property
    def linked(self) -> list[Requirement]:
        own = [Requirement(f"torch @ {self.torch_link}")] if self.torch_link else []
        return [each for each in (*own, *self.packages, *self.pip, *self.constraints, *self.overrides) if each.url]

    @property
    def overridden(self) -> frozenset[str]:
        """The names under `overrides`."""
        return frozenset(requirement.name for requirement in self.overrides)

    def list_ranges(self, name: str) -> tuple[str, ...]:
        """Return the ranges that the spec gives a package for every target."""
        lines = (*self.packages, *self.pip, *self.constraints)
        ranges = (str(line.specifier) for line in lines if line.name == name and line.marker is None)
        return tuple(allowed for allowed in ranges if "===" not in allowed)

    def bound_page(self, name: str) -> str | None:
        """Return the only page that this package may come from, if it is bound to one. The longest pattern wins."""
        pages = [(binding.pattern, f"{binding.url.rstrip('/')}/{name}/") for binding in self.indexes] + list(
            self.find_links
        )
        matching = (page for page in pages if fnmatchcase(name, page[0]))
        return max(matching, key=lambda page: (page[0] == name, len(page[0])), default=(None, None))[1]

    def only_from_pip(self, name: str) -> bool:
        """Return whether the spec says where this package comes from, so that conda's of that name will not do."""
        return (
            name in self.compile
            or bool(self.bound_page(name))
            or any(requirement.name == name for requirement in self.linked)
        )

    def to_json(self) -> dict[str, object]:
        """Return the normal form: specs that mean the same give the same value, and a lock is stale when it differs."""
        scalars = {
            "torch": self.torch_link or self.torch or "latest",
            "prefer": self.prefer,
            "driver": f"CUDA {self.driver}" if isinstance(self.driver, Cuda) else self.driver,
            "python": self.python,
            "platform": self.platform,
            "glibc": self.glibc,
            "cuda": self.cuda,
            **({"rocm": self.rocm} if self.rocm else {}),
            "wheels": self.wheels,
            "exclude-newer": self.exclude_newer,
            "name": self.name,
            "output": self.output,
        }
        lists: dict[str, Sequence[object]] = {
            "gpu": [gpu.name for gpu in self.gpus] or ["auto"],
            "packages": self.always_installed,
            "pip": self.pip,
            "channels": self.channels,
            "system": self.system,
            "allow": self.allow,
        }
        if_set: dict[str, Sequence[object]] = {
            "constraints": self.constraints,
            "overrides": self.overrides,
            "compile": self.compile,
            "indexes": self.indexes,
            "find-links": self.find_links,
            "conda": self.conda,
            "paths": [f"{path} {digest}" for path, digest in sorted(self.paths.items())],
        }
        lists |= {key: items for key, items in if_set.items() if items}
        others = {
            "groups": {name: list(map(str, items)) for name, items in sorted(self.groups.items())},
            "env": dict(sorted(self.env.items())),
            "requires-python": str(self.python_range),
            "project": to_optional_text(self.project),
        }
        return {
            **{key: value for key, value in others.items() if value},
            **{key: to_optional_text(value) for key, value in scalars.items()},
            **{key: list(map(str, items)) for key, items in lists.items()},
        }
