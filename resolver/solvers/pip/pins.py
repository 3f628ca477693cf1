"""From a chosen candidate to its entry in the lock."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

from packaging.utils import parse_wheel_filename
from packaging.version import Version

from resolver.lock.pip import PipPin, Recipe
from resolver.matrix import extensions
from resolver.matrix.toolchain import make_arch_settings
from resolver.solvers.pip.candidates import Candidate, Dependency
from resolver.solvers.pip.graph import Graph


def to_pin(candidate: Candidate, dependencies: Iterable[str], asked: Sequence[Dependency], graph: Graph) -> PipPin:
    """Return the candidate's entry in the lock. `asked` is what other packages ask of it."""
    name, file, client = candidate.name, candidate.file, graph.client
    project = None if file.is_served_wheel else graph.sources.reader.read_project(name, file)
    version = parse_wheel_filename(file.filename)[1] if file.is_wheel else candidate.version
    stated = Version(graph.get_metadata(candidate).version)
    return PipPin(
        name=name,
        version=str(version),
        filename=file.filename,
        url=file.url.partition("?")[0],
        sha256=(project.sha256 or "") if project else client.fetch_sha256(file),
        size=project.size if project else client.fetch_size(file),
        page=candidate.page,
        dependencies=tuple(sorted(dependencies)),
        extras=tuple(
            sorted(
                {
                    ",".join(sorted(dependency.extras))
                    for dependency in asked
                    if dependency.extras and not dependency.is_pin
                }
            )
        ),
        origin=file.origin,
        installs_as=str(stated) if stated != version else None,
        source=None if file.is_wheel else _make_recipe(candidate, graph),
        replaces=next((dependency.replaces for dependency in asked if dependency.replaces), None),
    )


def _make_recipe(candidate: Candidate, graph: Graph) -> Recipe:
    name, file, sources = candidate.name, candidate.file, graph.sources
    project, link = sources.reader.read_project(name, file), file.link
    against_torch = sources.reader.is_against_torch(name, file)
    extension = extensions.load_extensions().get(name)
    known = extension and extension.compile
    has_kernels = known["nvcc"] if known else project.tree.has_cuda_code
    env = make_arch_settings(sources.build, graph.target, sources.matrix.hardware) if against_torch else {}
    if extension:
        env |= extension.get_build_settings(cuda=sources.build.cuda is not None)
    kind: Literal["archive", "git", "folder"] = "archive" if project.sha256 else "folder"
    return Recipe(
        kind="git" if project.commit else kind,
        commit=project.commit,
        subdirectory=link.subdirectory if link else None,
        editable=bool(link and link.editable),
        against_torch=against_torch,
        nvcc=against_torch and has_kernels and sources.build.cuda is not None,
        env=env,
    )
