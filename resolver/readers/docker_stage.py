"""One stage of a Dockerfile, as its RUN instructions change it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from resolver.readers.declared import BaseImage, DeclaredEnvironment, InstallStep
from resolver.readers.docker_files import ImageFiles
from resolver.readers.installers import ShellState
from resolver.readers.pip_options import Word
from resolver.readers.shell import Script
from resolver.readers.shell_session import CONDA, ShellSession
from resolver.readers.shell_walk import ShellCommand
from resolver.readers.ways import Way

_TOOLKIT = re.compile(
    r"cuda-(toolkit|nvcc|compiler|minimal-build)|cudatoolkit-dev|cuda_[0-9].*\.run|^cuda([=-][0-9]|$)"
)
_PYTHON = r"(?i)conda|pyenv|forge3|update-alternatives|(install|ln) .*\bpython3\.[0-9]|Python-3|\buv (python|venv)"


class DockerStage(ShellSession):
    def __init__(self, base: BaseImage, files: ImageFiles, platform: str | None, way: Way) -> None:
        super().__init__(files, way)
        self.title = ""
        self.base, self.platform = base, platform
        #: ENV's values come before ARG's.
        self.env: dict[str, Word] = {}
        self.args: dict[str, Word] = {}

    @property
    def values(self) -> dict[str, str]:
        return {name: word.text for name, word in (self.args | self.env).items()}

    def note_side_effects(self, text: str) -> None:
        super().note_side_effects(text)
        if "SKIP_CUDA_BUILD" in text:
            self.base = self.base._replace(keeps_toolkit=False)

    def run_instruction(self, script: Script, heredoc: Sequence[Word] | None = None) -> None:
        """Follow one RUN, whose variables and folder end with it."""
        folder = self.files.folder
        self.run(script, self.args | self.env, heredoc)
        self.files.folder = folder

    def list_environments(self) -> Iterator[DeclaredEnvironment]:
        for environment in super().list_environments():
            base = self.base._replace(keeps_packages=environment.prefix == "base")
            yield environment._replace(title=self.title, platform=self.platform, base=base)

    def _run_command(self, words: list[Word], command: ShellCommand, state: ShellState) -> None:
        texts = [word.text for word in words]
        if any(map(_TOOLKIT.search, texts)):
            self.base = self.base._replace(keeps_toolkit=False)
        if texts[0].rpartition("/")[2] in CONDA or re.search(_PYTHON, " ".join(texts)):
            self.base = self.base._replace(keeps_python=False)
        super()._run_command(words, command, state)

    def _adjust(self, step: InstallStep, command: ShellCommand) -> InstallStep:
        return super()._adjust(step, command)._replace(doubtful=command.is_doubtful)
