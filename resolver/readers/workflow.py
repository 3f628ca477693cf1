"""The workflows of GitHub, GitLab and CircleCI: an environment for each job, and for each row of its matrix."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

from resolver.findings import Place
from resolver.readers.declared import UNKNOWN, DeclaredFile, Purpose
from resolver.readers.kinds import INSTALL_COMMAND
from resolver.readers.pip_options import Word
from resolver.readers.script import end_session, start_session
from resolver.readers.shell import Script
from resolver.readers.ways import Way, join_files, read_every_way
from resolver.readers.yaml_nodes import Node, compose_nodes
from resolver.target import Platform

#: GitHub's own limit.
_MOST_ROWS = 256
_EXPRESSION = re.compile(r"(?:\$\{\{|<<(?= ))\s*(.*?)\s*(?:\}\}|>>)")
_RUNNERS = {"windows": Platform.WINDOWS, "macos": Platform.MACOS, "arm": Platform.LINUX_ARM}
_SYSTEMS = {Platform.WINDOWS: "Windows", Platform.MACOS: "macOS"}


class _Job(NamedTuple):
    file: str
    title: str
    runner: str
    #: Each has the keys of a step of GitHub's.
    steps: Sequence[Node]
    #: The tables of variables, outermost first.
    tables: Sequence[Node]
    #: What its expressions can name, such as `matrix.python`.
    context: Mapping[str, str]


def read(file: str, text: str) -> DeclaredFile:
    if not INSTALL_COMMAND.search(text):
        return DeclaredFile(())
    root = compose_nodes(file, text)
    if steps := root.get("runs").get("steps").items:
        inputs = root.get("inputs").entries.items()
        context = {f"inputs.{name}": each.get("default").text for name, each in inputs if each.get("default").text}
        jobs = [_Job(file, "action", "", steps, (), context)]
    elif "jobs" in root.entries:
        jobs = list(_list_github_jobs(file, root))
    else:
        jobs = list(_list_gitlab_jobs(file, root))
    return join_files(read_every_way(file, partial(_run_job, job)) for job in jobs)


def _list_github_jobs(file: str, root: Node) -> Iterator[_Job]:
    for name, job in root.get("jobs").entries.items():
        for row in _list_rows(job.get("strategy").get("matrix")):
            context = {f"matrix.{key}": value for key, value in row.items()}
            runner = _fill(" ".join((*_list_texts(job.get("runs-on")), job.get("with").get("runner").text)), context)
            context["runner.os"] = _SYSTEMS.get(_find_platform(runner), "Linux")
            # A job that calls another workflow may hand it a script.
            steps = job.get("steps").items or [Node({"run": job.get("with").get("script")}, job.line)]
            yield _Job(file, f"job {name}", runner, steps, (root.get("env"), job.get("env")), context)


def _list_gitlab_jobs(file: str, root: Node) -> Iterator[_Job]:
    for name, job in root.entries.items():
        if "script" not in job.entries:
            continue
        inherited = root.entries | root.get("default").entries | job.entries
        before, image = (inherited.get(key, job.get(key)) for key in ("before_script", "image"))
        listed = [item for node in (before, job.get("script")) for item in node.items or [node]]
        # An alias may stand for a list of commands.
        commands = [each for item in listed for each in item.items or [item]]
        # The commands of one job share a shell, so they are one step.
        step: dict[str, Node] = {"run": Node(commands, job.line)}
        if python := re.search(r"\bpython:(3\.[0-9]+)", image.text):
            step["with"] = Node({"python-version": Node(python[1], image.line)}, image.line)
        tables = (root.get("variables"), job.get("variables"))
        yield _Job(file, f"job {name}", " ".join(_list_texts(job.get("tags"))), [Node(step, job.line)], tables, {})


def _list_texts(node: Node) -> list[str]:
    return [node.text, *(each.text for item in (*node.items, *node.entries.values()) for each in item.items or [item])]


def _list_rows(matrix: Node) -> list[dict[str, str]]:
    """Return the matrix's combinations. The fields of a value that is a table are spelt `key.field`."""
    axes = {key: node.items for key, node in matrix.entries.items() if key not in ("include", "exclude") and node.items}
    combinations = islice(product(*axes.values()), _MOST_ROWS) if axes else ()
    rows = [_flatten(dict(zip(axes, values, strict=True))) for values in combinations]
    for excluded in matrix.get("exclude").items:
        rows = [row for row in rows if not _flatten(excluded.entries).items() <= row.items()]
    added = []
    for included in (_flatten(node.entries) for node in matrix.get("include").items):
        own = {(key, value) for key, value in included.items() if key.partition(".")[0] in axes}
        extended = [row for row in rows if own <= row.items()]
        for row in extended:
            row.update(included)
        added += [] if extended else [included]
    return [*rows, *added] or [{}]


def _flatten(values: Mapping[str, Node]) -> dict[str, str]:
    fields = {f"{key}.{name}": each.text for key, node in values.items() for name, each in node.entries.items()}
    return fields | {key: node.text for key, node in values.items() if not node.entries}


def _fill(text: str, context: Mapping[str, str]) -> str:
    return _EXPRESSION.sub(lambda match: context.get(match[1], UNKNOWN), text)


def _find_platform(runner: str) -> Platform:
    return next((each for word, each in _RUNNERS.items() if re.search(rf"(?i)\b{word}", runner)), Platform.LINUX)


def _run_job(job: _Job, way: Way) -> DeclaredFile:
    session, context, shared = start_session(job.file, way), dict(job.context), dict[str, Word]()
    python = ""
    way.used.update(context.values())
    if "runner.os" in context:
        shared["RUNNER_OS"] = Word(context["runner.os"], Place(job.file, 1))
    for table in job.tables:
        shared |= _read_variables(job.file, table, context)
    context |= {f"env.{name}": word.text for name, word in shared.items()}
    for step in job.steps:
        variables = shared | _read_variables(job.file, step.get("env"), context)
        own = context | {f"env.{name}": word.text for name, word in variables.items()}
        lines = tuple(_list_lines(job.file, step.get("run"), own))
        installs = any(INSTALL_COMMAND.search(line.text) for line in lines)
        holds = _evaluate(step.get("if").text, own)
        if holds is None and installs and re.search(r"matrix\.|runner\.", step.get("if").text):
            # Run in a row that it is not meant for, it would seem to be at fault.
            session.complete = False
        elif holds or (holds is None and (not installs or way.decide(step.get("if").text))):
            if series := re.match(r"3\.[0-9]+\b", _fill(step.get("with").get("python-version").text, own)):
                python = f"=={series[0]}.*"
            if installs:
                session.files.folder = "/"
                session.files.folder = session.files.make_absolute(_fill(step.get("working-directory").text, own))
                session.run(_parse_lines(lines), variables)
            for line in lines:
                if exported := re.search(r"(\w+)=.*>>\s*\"?\$\{?GITHUB_ENV", line.text):
                    shared[exported[1]] = line._replace(text=UNKNOWN)
    if way.is_on_mac not in (None, _find_platform(job.runner) is Platform.MACOS):
        return DeclaredFile(())
    declared = end_session(session)
    environments = (
        environment._replace(
            title=job.title,
            python=environment.python or python,
            platform=_find_platform(job.runner),
            purpose=Purpose.JOB,
            lacks_gpu=not re.search(r"(?i)self-hosted|gpu|cuda|nvidia", job.runner),
        )
        for environment in declared.environments
    )
    return declared._replace(environments=tuple(environments))


_parse_lines = lru_cache(Script.from_lines)


def _read_variables(file: str, table: Node, context: Mapping[str, str]) -> dict[str, Word]:
    return {name: Word(_fill(node.text, context), Place(file, node.line)) for name, node in table.entries.items()}


def _list_lines(file: str, run: Node, context: Mapping[str, str]) -> Iterator[Word]:
    # CircleCI's jobs have the same form, but for this key.
    for node in run.items or [run.entries.get("command", run)]:
        for number, text in enumerate(_fill(node.text, context).split("\n")):
            yield Word(text, Place(file, node.line + (number + 1 if node.is_block else 0)))


def _evaluate(condition: str, context: Mapping[str, str]) -> bool | None:
    """Return whether a step's `if` holds, or None unless it only compares what the context has."""
    either = []
    for alternative in _EXPRESSION.sub(r"\1", condition).split("||") if condition else ():
        tests = [_compare(text.strip(), context) for text in alternative.split("&&")]
        either.append(False if False in tests else None if None in tests else True)
    return True if not condition or True in either else None if None in either else False


def _compare(text: str, context: Mapping[str, str]) -> bool | None:
    if (match := re.fullmatch(r"([\w.-]+)\s*([=!])=\s*'?([^'()]*)'?", text)) and match[1] in context:
        return (context[match[1]].lower() == match[3].lower()) == (match[2] == "=")
    match = re.fullmatch(r"(!?)\s*(startsWith|contains)\(\s*([\w.-]+),\s*'([^']*)'\s*\)", text)
    if match and match[3] in context:
        at = context[match[3]].lower().find(match[4].lower())
        return (at == 0 if match[2] == "startsWith" else at >= 0) != bool(match[1])
    return None
