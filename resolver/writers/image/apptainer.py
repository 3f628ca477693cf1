"""An image's plan as an Apptainer definition file, which holds the lock's files and the probe itself."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from resolver.findings import Refusal, error
from resolver.matrix.images import Reference, load_image_data
from resolver.writers.image.instructions import (
    ACTIVATED,
    DEVEL,
    FILES,
    SOURCES,
    VERIFY,
    WORKSPACE,
    Run,
    Stage,
    Variables,
    format_command,
    quote_word,
)
from resolver.writers.image.plan import ImagePlan

_END = "END_OF_FILE"
# Apptainer cannot parse a section of 64 KiB or more. It joins sections of one name into one script.
_SECTION_BYTES = 60_000
_SECRETS = """\
# Credentials, if the build was started with `--bind FOLDER:/mnt`. They do not enter the image.
if [ -e /mnt/netrc ]; then export NETRC=/mnt/netrc; fi
if [ -e /mnt/pip.conf ]; then export PIP_CONFIG_FILE=/mnt/pip.conf; fi"""


def render(plan: ImagePlan) -> str:
    parts = [_format_start(image, name) for name, image in plan.tools.items()]
    if plan.devel:
        parts += [f"# {plan.devel.comment}\n{_format_start(plan.devel.image, DEVEL)}", *_render_copies(plan.devel)]
        parts.append(_render_post(plan.devel))
    parts += [_format_start(plan.final.image, "final"), *_render_copies(plan.final, plan.options.copy)]
    labels = (f"{name} {' '.join(value.replace('{{', '{ {').split())}" for name, value in plan.labels.items())
    parts.append(_format_section("labels", labels))

    variables = (each for each in plan.final.instructions if isinstance(each, Variables))
    own = ["# The host's home folder is mounted, and may hold another torch.", "export PYTHONNOUSERSITE=1"]
    # `apptainer exec` runs no entry point, and only the variables that activation sets are wanted.
    activation = [f'eval "$({ACTIVATED} sh -c "export -p")"'] if plan.lock.conda else []
    exports = [line for each in variables for line in _format_exports(each)]
    parts.append(_format_section("environment", [*own, *exports, *activation]))

    default = _hide_templates(format_command(*(plan.options.command or [VERIFY])))
    enter = f"cd {WORKSPACE}; " if plan.options.copy else ""
    parts.append(_format_section("runscript", [f"if [ $# -eq 0 ]; then {enter}set -- {default}; fi", 'exec "$@"']))
    test = [f'exec {VERIFY} "$@"']
    if plan.accelerator:
        test[:0] = [
            "# Apptainer puts the driver's libraries there only if it is asked for the GPU.",
            'if [ -z "$(ls -A /.singularity.d/libs)" ]; then set -- --no-gpu "$@"; fi',
        ]
    parts += [_format_section("test", test), _render_post(plan.final, plan.options.copy)]
    return "\n\n".join(parts) + "\n"


def format_build_command(plan: ImagePlan, file: str) -> str:
    """`file` is quoted already."""
    return f"apptainer build --arch {plan.platform.removeprefix('linux/')} IMAGE.sif {file}"


def format_verify_command(plan: ImagePlan) -> str:
    return f"apptainer exec {_format_gpu_flag(plan)}IMAGE.sif {VERIFY}"


def format_run_command(plan: ImagePlan) -> str:
    return f"apptainer run {_format_gpu_flag(plan)}IMAGE.sif{'' if plan.options.command else ' COMMAND'}"


def _format_gpu_flag(plan: ImagePlan) -> str:
    return f"{plan.accelerator['apptainer']} " if plan.accelerator and "apptainer" in plan.accelerator else ""


def _format_start(image: Reference, name: str) -> str:
    # Apptainer takes a tag or a digest, and not both.
    return f"Bootstrap: docker\nFrom: {replace(image, tag=None) if image.digest else image}\nStage: {name}"


def _list_runs(stage: Stage) -> list[Run]:
    return [each for each in stage.instructions if isinstance(each, Run)]


def _render_copies(stage: Stage, application: Iterable[str] = ()) -> Iterator[str]:
    runs = _list_runs(stage)
    for name in dict.fromkeys(name for run in runs for name in run.tools):
        yield _format_section(
            f"files from {name}", [f"{load_image_data()['tools'][name]['path']} /usr/local/bin/{name}"]
        )
    if built := [f"{run.built} {run.built}" for run in runs if run.built]:
        yield _format_section(f"files from {DEVEL}", built)
    sources = dict.fromkeys(path for run in runs for path in run.sources)
    pairs = [*((path, SOURCES) for path in sources), *((path, WORKSPACE) for path in application)]
    if pairs:
        yield _format_section("files", (_format_copy(path, root) for path, root in pairs))


def _format_copy(path: str, root: str) -> str:
    if not re.fullmatch(r"[\w./+,=@ -]+", path):
        message = f"Apptainer would not take {path!r} for the name of one file"
        raise Refusal(error("wrong-format", message, "Rename it, with letters, digits, `.`, `-` and `_`."))
    quote = '"' if " " in path else ""
    return f"{quote}./{path}{quote} {quote}{posixpath.normpath(f'{root}/{path}')}{quote}"


def _render_post(stage: Stage, application: Collection[str] = ()) -> str:
    """Return the steps. They share one shell, which stops at the first command that fails."""
    lines, runs = [_SECRETS], _list_runs(stage)
    for each in stage.instructions:
        lines += ["", f"# {each.comment}"] if each.comment else [""]
        if isinstance(each, Variables):
            lines += _format_exports(each)
        else:
            lines += [*_write_files(each), *map(_hide_templates, each.commands)]
    if application:
        lines += ["", "# `%files` knows no .dockerignore.", _format_pruning(application)]
    lent = [f"/usr/local/bin/{name}" for run in runs for name in run.tools]
    lent += [*(run.built for run in runs if run.built), *(SOURCES for run in runs if run.sources)]
    if lent:
        lines += ["", "# What only the build needed.", format_command("rm", "-rf", *dict.fromkeys(lent))]
    return "\n\n".join(f"%post\n{section}" for section in _pack(lines, _SECTION_BYTES))


def _format_pruning(application: Collection[str]) -> str:
    """Return the command that removes secrets, environments and the like from the folders that were copied."""
    ignored = load_image_data()["dockerignore"]
    names = [pattern.removeprefix("**/") for pattern in (*ignored["always"], *ignored["unless_built"])]
    tests = [word for name in names for word in ("-o", "-name", name)][1:]
    places = [posixpath.normpath(f"{WORKSPACE}/{path}") for path in application]
    return format_command(
        "find", *places, "-mindepth", "1", "(", *tests, ")", "-prune", "-exec", "rm", "-rf", "{}", "+"
    )


def _pack(pieces: Iterable[str], limit: int) -> list[str]:
    """Join the pieces, a line each, into texts of at most `limit` bytes."""
    texts: list[list[str]] = [[]]
    size = 0
    for piece in pieces:
        length = len(piece.encode()) + 1
        if size and size + length > limit:
            texts.append([])
            size = 0
        texts[-1].append(piece)
        size += length
    return ["\n".join(text) for text in texts]


def _write_files(run: Run) -> Iterator[str]:
    if folders := dict.fromkeys(posixpath.dirname(f"{FILES}/{name}") for name in run.files):
        yield format_command("mkdir", "-p", *folders)
    for name, text in run.files.items():
        if re.search(rf"(?im)\{{\{{\s*\w+\s*\}}\}}|^\s*%|^bootstrap:|^{_END}$", text):
            raise Refusal(error("wrong-format", f"{name} has a line that Apptainer would take for its own syntax"))
        for number, part in enumerate(_pack(text.removesuffix("\n").split("\n"), _SECTION_BYTES // 2)):
            yield f"cat {'>>' if number else '>'} {quote_word(f'{FILES}/{name}')} <<'{_END}'\n{part}\n{_END}"


def _format_exports(variables: Variables) -> list[str]:
    if variables.are_literal:
        return [f"export {name}={_hide_templates(quote_word(value))}" for name, value in variables.values.items()]
    return [f'export {name}="{value}"' for name, value in variables.values.items()]


def _hide_templates(command: str) -> str:
    """Keep Apptainer from filling in `{{ name }}`, which in a command can stand only inside single quotes."""
    return re.sub(r"\{(?=\{)", "{''", command)


def _format_section(name: str, lines: Iterable[str]) -> str:
    return "\n    ".join([f"%{name}", *lines])
