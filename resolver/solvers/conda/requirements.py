"""What a solve is asked for, in conda's notation, each with words for whoever must loosen it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version
from rattler import MatchSpec
from rattler.exceptions import InvalidMatchSpecError

from resolver.findings import InvalidInput, error
from resolver.matrix.hardware import Hardware
from resolver.solvers.conda.channels import Channel
from resolver.solvers.conda.repository import Record, parse_needed_name
from resolver.spec.requirements import split_channel
from resolver.target import KERNEL, MACOS, Target
from resolver.versions import Cuda, Python


@dataclass(frozen=True)
class CondaRequirement:
    spec: str
    #: A clause, such as `the spec asks for numpy<2`.
    why: str
    #: False where it only limits a package that something else brings.
    installs: bool = True

    @property
    def name(self) -> str:
        return parse_needed_name(self.spec)


def require_as_written(text: str, channels: Sequence[Channel]) -> CondaRequirement:
    """Return one of the spec's own match specs, or raise InvalidInput. Its channel becomes that channel's mirror."""
    name, spec = split_channel(text)
    try:
        MatchSpec(spec)
    except InvalidMatchSpecError as cause:
        raise InvalidInput(error("bad-value", f"conda: `{text}` is not a match spec: {cause}")) from None
    mirror = next((f"{channel.mirror.rstrip('/')}::" for channel in channels if channel.name == name), "")
    return CondaRequirement(mirror + spec, f"`conda` has {text}")


def make_match_spec(name: str, specifier: SpecifierSet) -> str:
    parts = []
    for part in sorted(specifier, key=str):
        stem, star = part.version.removesuffix(".*"), (".*" if part.version.endswith(".*") else "")
        try:
            # conda's versions have no +cu126, and no `===`.
            version = Version(stem).public + star
        except InvalidVersion:
            return make_exact_spec(name, [])
        operator = "" if part.operator.startswith("==") and star else part.operator[:2]
        # For pip, 2.0rc1 is not below 2.
        suffix = "a0" if operator == "<" and re.fullmatch(r"[0-9.]+", version) else ""
        parts.append(operator + version + suffix)
    return f"{name} {','.join(parts)}".strip()


def make_exact_spec(name: str, records: Sequence[Record]) -> str:
    """Return a spec that takes the versions and build strings of these records, and no other."""
    builds = sorted({re.sub(r"[^\w]", ".", str(record.build)) for record in records})
    versions = sorted({f"=={record.version}" for record in records})
    return f'{name}[version="{"|".join(versions)}", build="^({"|".join(builds)})$"]' if builds else f"{name} <0.0a0"


def require_python(python: Python) -> Iterator[CondaRequirement]:
    series = f"{python.major}.{python.minor}"
    why = f"the lock is for Python {python}"
    yield CondaRequirement(f"python {series}.*" if python.micro is None else f"python =={python.full}", why)
    # Only python_abi tells CPython from PyPy, and from its own free-threaded build.
    suffix = python.abi_flag
    yield CondaRequirement(f"python_abi * *_cp{python.major}{python.minor}{suffix}", why, installs=python.free_threaded)


def make_virtual_packages(target: Target, cuda: Cuda | None, hardware: Hardware) -> dict[str, str]:
    """Return the target as conda would see it. Nothing comes from the host."""
    system = target.platform.markers
    found = {"__archspec": f"1={system['platform_machine'].replace('AMD64', 'x86_64')}"}
    if target.platform.is_linux:
        found |= {"__unix": "0", "__linux": KERNEL, "__glibc": str(target.glibc)}
    elif system["sys_platform"] == "darwin":
        found |= {"__unix": "0", "__osx": ".".join(map(str, MACOS))}
    else:
        found["__win"] = "10"
    if cuda:
        # The older of the build's and the driver's: the result must hold on the target, and under env.yml's override.
        driver = target.driver
        shown = (
            cuda
            for cuda in hardware.toolkits
            if driver and driver.reaches(hardware.get_own_driver(cuda, target.platform))
        )
        found["__cuda"] = str(min(cuda, max(shown, default=cuda)))
    return found
