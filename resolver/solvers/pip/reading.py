"""The metadata of any file, repository or folder. No code is run for it unless `--allow-build` says so."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from resolver.index.client import IndexClient
from resolver.index.metadata import Metadata
from resolver.index.pages import IndexFile
from resolver.lock.pip import PipPin
from resolver.matrix import extensions
from resolver.solvers.pip.wheels import Unusable
from resolver.spec.model import Spec

if TYPE_CHECKING:
    from resolver.index.projects import SourceProject, SourceReader

NEEDS_BUILD = Unusable("tells its version and dependencies only when its code is run, which needs `--allow-build`")
BUILD_HINT = "If you trust that code, give `--allow-build`; it runs in a throwaway environment, with your rights."


class MetadataReader:
    def __init__(self, client: IndexClient, spec: Spec, kept: Mapping[str, PipPin], allow_build: bool) -> None:
        self._client, self._spec, self._kept, self._allow_build = client, spec, kept, allow_build

    def read_metadata(self, name: str, file: IndexFile) -> Metadata | Unusable:
        if file.is_served_wheel:
            return self._client.fetch_metadata(file)
        if (own := self._spec.project) and name == own.name:
            return Metadata(name, own.version or "0", "", [], [])
        try:
            project = self.read_project(name, file)
        except ValueError as cause:
            return Unusable(f"is a source that cannot be read: {cause}")
        if project.tree.metadata:
            return project.tree.metadata
        kept = self._kept.get(name)
        content = project.sha256 or project.commit
        was_allowed = content and kept and kept.source and content in (kept.sha256, kept.source.commit)
        if not (self._allow_build or was_allowed):
            return NEEDS_BUILD
        # Such builds often ask for the very torch that they find.
        torch = f"torch{self._spec.torch}" if self.is_against_torch(name, file) else None
        return self._get_source_reader().build_metadata(name, file, torch, self._allow_build) or NEEDS_BUILD

    def is_cheap(self, name: str, file: IndexFile) -> bool:
        """Return whether the metadata can be had without a wheel's whole download, and without a build."""
        if file.is_served_wheel:
            return self._client.fetch_metadata_if_cheap(file) is not None
        return not (self._allow_build and self._is_silent(name, file))

    def needs_build(self, name: str, file: IndexFile) -> bool:
        return not (file.is_wheel or self._allow_build) and self.read_metadata(name, file) is NEEDS_BUILD

    def read_project(self, name: str, file: IndexFile) -> SourceProject:
        """Return the project of anything but a wheel that a server has."""
        return self._get_source_reader().read(name, file)

    def is_against_torch(self, name: str, file: IndexFile) -> bool:
        if file.is_wheel:
            return False
        extension = extensions.load_extensions().get(name)
        is_known = name in self._spec.compile or bool(extension and extension.compile)
        return is_known or self.read_project(name, file).tree.builds_with_torch

    def list_build_requirements(self, name: str, file: IndexFile) -> list[str]:
        """Return what must be in the environment itself: an isolated build fetches its own."""
        if not self.is_against_torch(name, file):
            return []
        from resolver.index.projects import BUILD_TOOLS

        extension = extensions.load_extensions().get(name)
        known = extension.compile.get("requires", ()) if extension and extension.compile else ()
        return ["torch", *BUILD_TOOLS, *self.read_project(name, file).tree.build_requires, *known]

    def _is_silent(self, name: str, file: IndexFile) -> bool:
        try:
            return self.read_project(name, file).tree.metadata is None
        except ValueError:
            return False

    def _get_source_reader(self) -> SourceReader:
        """Return the reader of sources, which a lock of wheels alone never imports."""
        from resolver.index.projects import SourceReader

        return self._client.once.run("projects", lambda: SourceReader(self._client, Path(self._spec.file or "").parent))
