"""The lock: all that is needed to write or install an environment again, with no index and no matrix."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from resolver.build import Source
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin
from resolver.selection import select_one
from resolver.target import Target
from resolver.versions import to_optional_text

#: The newest format. A lock that format 1 can hold is written in that.
VERSION = 2
SUFFIX = ".lock.json"


@dataclass(frozen=True)
class Lock:
    """One target's lock."""

    #: The name of the spec's file, without its folder.
    spec_file: str
    spec: Mapping[str, Any]
    target: Target
    build: Mapping[str, Any]
    #: What pip installs. The file lists these and `conda` together.
    packages: tuple[PipPin, ...]
    #: The main index, where envresolve's own setting named one.
    index: str | None = None
    #: Likewise PyTorch's index, if a package comes from it.
    torch_index: str | None = None
    #: What conda installs first; empty in a pip lock.
    conda: tuple[CondaPin, ...] = ()
    #: Its name under the spec's `targets`, if the spec has those.
    target_name: str | None = None
    #: The groups that were asked for, where this is the part of a lock that is installed.
    chosen_groups: tuple[str, ...] = ()

    @property
    def groups(self) -> Mapping[str, list[str]]:
        """The spec's groups, each with its requirements."""
        return self.spec.get("groups") or {}

    @property
    def env(self) -> Mapping[str, str]:
        return self.spec.get("env") or {}

    @property
    def asked(self) -> list[str]:
        """The spec's `packages`, with those of all groups."""
        return [*self.spec["packages"], *(line for lines in self.groups.values() for line in lines)]

    @property
    def project(self) -> str | None:
        """The name of the project whose pyproject.toml is the spec, if the lock installs it."""
        return read_name(self.spec.get("project", "")) or None

    @property
    def output(self) -> str:
        return name_output(self.spec, self.target_name)

    @property
    def torch(self) -> str:
        return f"{self.build['torch']}+{self.build['variant']}"

    @property
    def has_linked_torch(self) -> bool:
        """Whether its torch is a wheel that the spec gives by URL or path."""
        return Source(self.build["source"]) is Source.LINK

    @property
    def owner(self) -> str:
        """The spec as seen from its output, which tells it from a spec of the same name in another folder."""
        return make_spec_reference(self.spec.get("output"), self.spec_file)

    @property
    def asked_of_pip(self) -> set[str]:
        """The names under the spec's `pip`."""
        return set(map(read_name, self.spec["pip"]))

    @property
    def allow(self) -> tuple[str, ...]:
        return tuple(self.spec.get("allow") or ())

    @property
    def overridden(self) -> frozenset[str]:
        """The names under its spec's `overrides`."""
        return frozenset(map(read_name, self.spec.get("overrides", ())))

    @property
    def digest(self) -> str:
        """Changes with whatever is locked, but not with the name of the spec's file."""
        import hashlib

        return hashlib.sha256(dump_document({**self.to_json(), "spec_file": None}).encode()).hexdigest()[:12]

    def changed_keys(self, spec: Mapping[str, Any]) -> list[str]:
        """Return the keys in which a spec's normal form differs from the one that was locked."""
        return sorted(key for key in {*spec, *self.spec} if (spec.get(key) or None) != (self.spec.get(key) or None))

    def to_json(self) -> dict[str, Any]:
        target = self.target
        rows = [{**pin.to_row(), "manager": "pip"} for pin in self.packages]
        rows += [{**pin.to_row(), "manager": "conda"} for pin in self.conda]
        fits_format_1 = not (self.target_name or self.groups or self.env or self.has_linked_torch)
        return {
            "version": 1 if fits_format_1 else VERSION,
            "spec_file": self.spec_file,
            "spec": dict(self.spec),
            "target": {
                "platform": target.platform,
                "python": to_optional_text(target.python),
                "glibc": to_optional_text(target.glibc),
                "driver": to_optional_text(target.driver),
                "gpus": [gpu.to_json() for gpu in target.gpus],
            },
            "build": dict(self.build),
            "index": self.index,
            "torch_index": self.torch_index,
            "packages": sorted(rows, key=lambda row: (row["name"], row["manager"])),
        }

    def dumps(self) -> str:
        return dump_document(self.to_json())


def read_name(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement.removeprefix("-e "))[0]


def name_output(spec: Mapping[str, Any], target_name: str | None) -> str:
    """Return the output's path from the lock's folder. `spec` is in its normal form."""
    stem, suffix = ("env", ".yml") if spec.get("prefer") == "conda" else ("requirements", ".txt")
    return spec["output"] or (f"{stem}-{target_name}{suffix}" if target_name else stem + suffix)


def make_spec_reference(output: str | None, spec_file: str) -> str:
    """Return the spec's path as seen from its output."""
    return "../" * (output or "").count("/") + spec_file


def read_lock(path: Path, target: str | None = None) -> Lock:
    """Return the lock of the target that is asked for, or of the only one."""
    from resolver.lock.file import read_locks

    return select_one(read_locks(path), target)


def dump_document(document: Mapping[str, Any]) -> str:
    return json.dumps(document, indent=2, sort_keys=True) + "\n"
