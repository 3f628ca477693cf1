"""What the rules on packages say of a failure: which release goes with this torch, and what supplies a library."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from resolver.binaries.library import find_cxx11_abi
from resolver.commands.diagnose.frames import name_package
from resolver.commands.diagnose.situation import Situation
from resolver.compat.packages import judge_environment, judge_release
from resolver.compat.possible import list_possible_releases
from resolver.compat.suppliers import find_nvidia_wheel, suggest_supplier
from resolver.compat.tables import has_rows
from resolver.compat.violations import UNLISTED, Violation
from resolver.environment import Package, Provenance
from resolver.findings import Severity
from resolver.machine.prefix.libraries import Experience
from resolver.matrix.dependents import list_known_releases
from resolver.matrix.extensions import load_extensions
from resolver.matrix.neighbours import load_imports, load_neighbours


def suggest_release(names: Sequence[str], text: str, situation: Situation) -> Iterator[str]:
    """Yield what the tables know of the first of these packages that they know."""
    symbol = re.search(r"undefined symbol: (\w+)", text)
    if symbol and find_cxx11_abi(frozenset([symbol[1]])) is False:
        since = load_extensions().cxx11_abi_torch
        yield f"The symbol is of the old C++ ABI (cxx11abiFALSE). Every torch{since} has the new one."
    for name in names:
        hints = [*_recall_failure(name, text), *_find_fitting_release(name, situation)]
        if hints:
            yield from hints
            return


def suggest_library(text: str, situation: Situation) -> Iterator[str]:
    named = re.findall(r"lib[\w+.-]*?\.so[.0-9]*(?<!\.)|\w+64_[0-9]+\.dll", text)
    if not named:
        return
    # What is missing comes last, after the library that needs it. Its number tells which release it is of.
    soname = next((name for name in reversed(named) if not name.endswith(".so")), named[-1])
    soname = re.sub(r"(\w+)64_([0-9]+)\.dll", r"lib\1.so.\2", soname)
    cudnn = re.fullmatch(r"libcudnn\w*\.so\.([0-9]+).*", soname)
    if (own := situation.linked) and own.takes_system_cuda and (cudnn or find_nvidia_wheel(soname)):
        yield f"This torch brings none of CUDA's libraries, so the system must have {soname}, for CUDA {own.cuda}."
        return
    if cudnn:
        build = situation.build
        has = f"torch {build} has cuDNN {build.cudnn}" if build and build.cudnn else "torch brings one of its own"
        yield f"It is of cuDNN {cudnn[1]}, and {has}. Take a release of the package, or a torch, so that the two agree."
    else:
        yield suggest_supplier([soname])
    if (cudnn or find_nvidia_wheel(soname)) and ".dll" not in text:
        yield f"The loader does not look in NVIDIA's wheels. {load_neighbours()['nvidia']['loading']}"


def find_missing_package(text: str, situation: Situation) -> str | None:
    """Return the package of a module that was not found, if the tables know it. Any other may be the program's own."""
    module = re.search(r"No module named '(\w+)'", text)
    name = name_package(module[1]) if module else ""
    by_folder = {row["folder"]: row["packages"] for row in load_neighbours()["folders"]}
    if has_rows(name) or load_extensions().get(name) or name in situation.matrix.companions.names:
        return name
    return by_folder[module[1]][-1] if module and module[1] in by_folder else None


def list_installed_faults(situation: Situation) -> list[Violation]:
    """Return what the rules have against the packages of `--prefix`, as `verify` finds it without running them."""
    installation = situation.installation
    if installation is None:
        return []
    environment = installation.make_environment(
        situation.target, installation.describe_packages(installation.versions, None, Experience())
    )
    violations = judge_environment(environment, situation.matrix)
    return [each for each in violations if each.severity is not Severity.NOTE and each.fault not in UNLISTED]


def _recall_failure(name: str, text: str) -> Iterator[str]:
    """Yield what mended this very failure in the import survey."""
    for need in load_imports()[name]["needs"] if name in load_imports() else ():
        if (failure := need.get("failure", "").partition(": ")[2]) and failure in text:
            yield f"{name}{need['version']} fails so, and needs {need['requires']}."


def _find_fitting_release(name: str, situation: Situation) -> Iterator[str]:
    environment, matrix = situation.environment, situation.matrix
    listed = {release.version for release in list_known_releases(matrix, name)}
    if not (listed or has_rows(name)):
        return
    if environment.torch is None:
        yield f"With `--torch`, this names the {name} that fits."
        return
    package = Package(name, provenance=Provenance.UPSTREAM if listed else Provenance.PYPI)
    failing = None
    for version in list_possible_releases(package, environment, matrix):
        violations = [each for each in judge_release(package, version, environment, matrix) if each.is_sure]
        if violations:
            failing = violations[0]
        elif version in listed:
            yield f"torch {situation.torch} takes {name} {version}."
            return
        elif not listed:
            if failing:
                yield f"{failing.message}. Install `{name}<{failing.version}`."
            return
    if failing and not listed:
        yield f"No release of {name} in the tables fits: {failing.message}. {failing.hint}"
