"""Shell scripts, Slurm's among them: an environment for each prefix, on each way through the script."""

from __future__ import annotations

from resolver.readers import slurm
from resolver.readers.declared import UNKNOWN, DeclaredEnvironment, DeclaredFile, DeclaredIndex, InstallStep, Purpose
from resolver.readers.docker_files import ImageFiles
from resolver.readers.kinds import INSTALL_COMMAND
from resolver.readers.shell import Script
from resolver.readers.shell_session import ShellSession
from resolver.readers.text import split_lines
from resolver.readers.ways import Way, read_every_way
from resolver.target import Platform


def read(file: str, text: str) -> DeclaredFile:
    if not INSTALL_COMMAND.search(text.replace("\\\n", " ")):
        return DeclaredFile(())
    lines = split_lines(file, text)
    script = Script.from_lines(lines)

    def read_way(way: Way) -> DeclaredFile:
        session = start_session(file, way)
        session.run(script, {name: lines[0]._replace(text=".") for name in ("PWD", "SLURM_SUBMIT_DIR")})
        return end_session(session)

    return read_every_way(file, read_way)._replace(gpu_request=slurm.read_gpu_request(lines))


def start_session(file: str, way: Way) -> ShellSession:
    """Return a shell that stands in the file's folder, or in one above it."""
    files = ImageFiles(file)
    files.copy(".", "/")
    return ShellSession(files, way)


def end_session(session: ShellSession) -> DeclaredFile:
    environments = (
        _describe_way(environment, session) for environment in session.list_environments() if environment.steps
    )
    return DeclaredFile(tuple(environments), tuple(session.findings))


def _describe_way(environment: DeclaredEnvironment, session: ShellSession) -> DeclaredEnvironment:
    # An environment that was there before may have a torch already.
    is_known = environment.prefix in session.made or any(line.is_torch for line in environment.requirements)
    return environment._replace(
        steps=tuple(map(_allow_for_wheelhouse, environment.steps)),
        complete=environment.complete and is_known,
        platform=Platform.MACOS if session.way.is_on_mac else None,
        purpose=Purpose.WAY,
        default=not session.way.is_fallback,
    )


def _allow_for_wheelhouse(step: InstallStep) -> InstallStep:
    """`--no-index` alone takes the wheels that a cluster's own settings of pip name."""
    if len(step.indexes) == 1 and not step.indexes[0].url:
        return step._replace(indexes=(DeclaredIndex(UNKNOWN, *step.indexes[0][1:]),))
    return step
