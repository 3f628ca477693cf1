"""The names that one package has on conda's channels and on PyPI."""

from __future__ import annotations

from typing import TYPE_CHECKING

from packaging.utils import canonicalize_name

if TYPE_CHECKING:
    from resolver.matrix.schema.conda_names import NamesFile


def to_spec_name(name: str) -> str:
    """Return a conda package's name as a spec writes it. PEP 508 allows no underscore at either end."""
    return canonicalize_name(name).strip("-")


class CondaNames:
    def __init__(self, document: NamesFile) -> None:
        self._projects = {
            name: tuple(text.split()) for table in document["tables"] for name, text in table["names"].items()
        }
        self._cuda_only, self._cpu_only = document["cuda_only"], document["cpu_only"]
        self._by_canonical = {to_spec_name(name): projects for name, projects in self._projects.items()}

    def list_projects(self, package: str, needs_python: bool = True) -> tuple[str, ...]:
        """Return the PyPI projects that a conda package installs. Without Python, conda's `ffmpeg` is not PyPI's."""
        return self._projects.get(package) or ((to_spec_name(package),) if needs_python else ())

    def fits(self, project: str, build: str) -> bool:
        """Return whether a package's build is of the flavour that the project stands for."""
        return project not in (self._cpu_only if "cuda" in build else self._cuda_only)

    def list_packages(self, project: str) -> list[str]:
        """Return the conda packages of another name that install a PyPI project, best first."""
        return [name for name, projects in self._projects.items() if project in projects]

    def to_pypi_name(self, typed: str) -> str:
        """Return PyPI's name for one that was typed in either spelling."""
        name = to_spec_name(typed)
        return name if self.list_packages(name) else self._by_canonical.get(name, (name,))[0]
