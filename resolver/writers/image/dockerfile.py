"""An image's plan as a Dockerfile. It has no heredoc, which Debian 12's and Ubuntu 22.04's podman cannot read."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from resolver.matrix.images import load_image_data
from resolver.writers.image.instructions import (
    ACTIVATED,
    DEVEL,
    FILES,
    SOURCES,
    VERIFY,
    WORKSPACE,
    Instruction,
    Run,
    Stage,
    Variables,
    format_command,
    format_writing,
    quote_word,
)
from resolver.writers.image.plan import ImagePlan

# A RUN is one argument of the shell, and Linux allows an argument 128 KiB. Quotes make a file's text longer.
_BUDGET = 50_000
# A secret is there for one instruction, if the builder was given it, and enters no layer.
_SECRETS = {
    "netrc": ["type=secret,id=netrc,target=/root/.netrc"],
    "pip.conf": ["type=secret,id=pip.conf,target=/etc/pip.conf"],
    "ssh": ["type=ssh", "type=secret,id=known_hosts,target=/etc/ssh/ssh_known_hosts"],
}


def render(plan: ImagePlan, folder: str | None) -> str:
    """Return the instructions. `folder` is where the context has the plan's files. With None they are inline."""
    parts = [f"FROM --platform={plan.platform} {image} AS {name}" for name, image in plan.tools.items()]
    if plan.devel:
        parts += _render_stage(plan.devel, plan.platform, f" AS {DEVEL}", folder)
    parts += _render_stage(plan.final, plan.platform, "", folder)
    add_user = '{ getent passwd "$APP_UID" || useradd --no-log-init --create-home --uid "$APP_UID" envresolve; }'
    parts.append("ARG APP_UID=1000\n" + _format_run([add_user, f'install -d -o "$APP_UID" {WORKSPACE}']))
    parts.append(_format_pairs("LABEL", plan.labels, are_literal=True))
    if plan.options.copy:
        copies = (
            _format_copy(path, posixpath.normpath(f"{WORKSPACE}/{path}"), "--chown=$APP_UID ")
            for path in plan.options.copy
        )
        parts.append("\n".join(["# The application.", *copies]))
    entry = [f'ENTRYPOINT ["{ACTIVATED}"]'] if plan.lock.conda else []
    command = json.dumps(list(plan.options.command or [VERIFY]))
    parts.append("\n".join([*entry, "USER $APP_UID", f"WORKDIR {WORKSPACE}", f"CMD {command}"]))
    return "\n\n".join(parts) + "\n"


def format_verify_command(plan: ImagePlan) -> str:
    return " ".join([*_list_run_words(plan), "IMAGE", *([VERIFY] if plan.options.command else [])])


def format_run_command(plan: ImagePlan) -> str:
    size = f"--shm-size={load_image_data()['shared_memory']['size']}"
    return " ".join([*_list_run_words(plan), size, "IMAGE", *([] if plan.options.command else ["COMMAND"])])


def _list_run_words(plan: ImagePlan) -> list[str]:
    row = plan.accelerator
    return ["docker run --rm", *([row["jetson_run"] if plan.is_jetson else row["run"]] if row else [])]


def _render_stage(stage: Stage, platform: str, name: str, folder: str | None) -> Iterator[str]:
    yield _add_comment(stage.comment, [f"FROM --platform={platform} {stage.image}{name}"])
    if stage.is_named:
        yield "USER root\nENTRYPOINT []"
    for instruction in stage.instructions:
        yield _add_comment(instruction.comment, _render_instruction(instruction, folder))


def _render_instruction(instruction: Instruction, folder: str | None) -> list[str]:
    if isinstance(instruction, Variables):
        return [_format_pairs("ENV", instruction.values, instruction.are_literal)]
    if folder is None:
        bringing = list(write_inline({f"{FILES}/{name}": text for name, text in instruction.files.items()}))
    else:
        tops = dict.fromkeys(name.partition("/")[0] for name in instruction.files)
        bringing = [_format_copy(f"{folder}/{name}", f"{FILES}/{name}") for name in tops]
    return [*bringing, _format_run(instruction.commands, _list_mounts(instruction))]


def write_inline(files: Mapping[str, str]) -> Iterator[str]:
    """Yield the instructions that write the files, each within the budget."""
    size, pieces = 0, []
    for path, text in files.items():
        for line in text.removesuffix("\n").split("\n"):
            size += len(line) + 1
            pieces.append((size // _BUDGET, path, line))
    begun: set[str] = set()
    for _, batch in groupby(pieces, key=lambda piece: piece[0]):
        commands = []
        for path, lines in groupby(batch, key=lambda piece: piece[1]):
            if posixpath.dirname(path) not in map(posixpath.dirname, begun):
                commands.append(format_command("mkdir", "-p", posixpath.dirname(path)))
            commands.append(format_writing(path, "".join(f"{line}\n" for *_, line in lines), path in begun))
            begun.add(path)
        yield _format_run(commands)


def _list_mounts(run: Run) -> Iterator[str]:
    for name in run.tools:
        yield f"type=bind,from={name},source={load_image_data()['tools'][name]['path']},target=/usr/local/bin/{name}"
    yield from (mount for name in run.secrets for mount in _SECRETS[name])
    # A mount's options cannot be quoted, so an unusual name comes with the whole context.
    if all(re.fullmatch(r"\w[\w./+-]*", path, re.ASCII) for path in run.sources):
        yield from (f"type=bind,source={path},target={SOURCES}/{path}" for path in run.sources)
    else:
        yield f"type=bind,target={SOURCES}"
    if run.built:
        yield f"type=bind,from={DEVEL},source={run.built},target={run.built}"


def _add_comment(comment: str, lines: Sequence[str]) -> str:
    return "\n".join([f"# {comment}", *lines] if comment else lines)


def _format_run(commands: Sequence[str], mounts: Iterator[str] | None = None) -> str:
    return "RUN " + " \\\n    ".join([*(f"--mount={mount}" for mount in mounts or ()), " \\\n && ".join(commands)])


def _format_copy(source: str, destination: str, flags: str = "") -> str:
    is_plain = quote_word(source) == source and not source.startswith("-")
    paths = f"{source} {destination}" if is_plain else json.dumps([source, destination], ensure_ascii=False)
    return f"COPY {flags}{paths}"


def _format_pairs(verb: str, values: Mapping[str, str], are_literal: bool) -> str:
    """Return an ENV or LABEL instruction. The builder expands `$NAME` in a value, unless that is escaped."""
    if are_literal:
        values = {name: re.sub(r'[\\"$]', r"\\\g<0>", " ".join(value.splitlines())) for name, value in values.items()}
    return f"{verb} " + " \\\n    ".join(f'{name}="{value}"' for name, value in values.items())
