"""Install commands in Markdown's code.

A manual is no script: each command that installs torch is another way, and what follows it goes with that one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt

from resolver.findings import Finding, Place, Severity
from resolver.readers.declared import DeclaredEnvironment, DeclaredFile, InstallStep
from resolver.readers.kinds import INSTALL_COMMAND
from resolver.readers.pip_options import Word
from resolver.readers.script import end_session, start_session
from resolver.readers.shell import PLACEHOLDER, Script, group_continued_lines
from resolver.readers.ways import Way
from resolver.target import Platform

_OTHER_LANGUAGES = r"docker\w*|ya?ml|toml|json|diff|ini|log|pytb"
_PROMPT = r"^\s*(?:(?:\([\w.-]+\) ?)?(?:\S+@\S+)?[$%>] |[!%](?=\w))"
_BLANK_TO_FILL = (
    r"<[A-Za-z][\w .|/-]*>|(?<!\$)\{+[^{}]*\}+|(?<=\.)[xX*](?=[.+])|(?<=\.)[xX]\b|(?<=cu)[0-9]*[xX*]+|\.\.\."
)
_COMMAND = re.compile(rf"{INSTALL_COMMAND.pattern}|\b(venv|virtualenv|activate|cd|config)\b|^\s*(export )?\w+=")


def read(file: str, text: str) -> DeclaredFile:
    if not INSTALL_COMMAND.search(text):
        return DeclaredFile(())
    session, variables = start_session(file, Way()), dict[str, Word]()
    for block in _list_code(file, text):
        session.files.folder = "/"
        for lines in group_continued_lines([Word(_clean(line), place) for line, place in block]):
            if _COMMAND.search(lines[0].text):
                # A variable that an example sets is seldom meant for the next.
                session.run(Script.from_lines(lines), variables)
        variables.clear()
    declared = end_session(session)
    ways = [way for environment in declared.environments for way in _split_ways(environment, file)]
    if len(ways) > 1:
        source = text.split("\n")
        ways = [_apply_caption(way, file, source) for way in ways]
    # Which folder a reader stands in is seldom plain.
    findings = (_soften(finding, file) for finding in declared.findings if finding.code != "not-followed")
    return DeclaredFile(tuple(dict.fromkeys(ways)), tuple(findings))


def _list_code(file: str, text: str) -> Iterator[list[Word]]:
    """Yield the lines of each block of code, and each span of code that installs."""
    parser = MarkdownIt()
    for token in MarkdownIt().disable("inline").parse(text):
        first = token.map[0] + 1 if token.map else 1
        if token.type == "inline" and INSTALL_COMMAND.search(token.content):
            at = -1
            for span in parser.parseInline(token.content)[0].children or ():
                if span.type == "code_inline" and INSTALL_COMMAND.search(span.content):
                    at = max(token.content.find(f"{span.content}`", at + 1), at)
                    yield [Word(span.content, Place(file, first + token.content.count("\n", 0, max(at, 0))))]
        elif token.type in ("fence", "code_block") and not re.match(_OTHER_LANGUAGES, token.info.strip().lower()):
            lines = enumerate(token.content.split("\n"), first + (token.type == "fence"))
            yield [Word(line, Place(file, number)) for number, line in lines]


def _clean(line: str) -> str:
    return re.sub(_BLANK_TO_FILL, PLACEHOLDER, re.sub(_PROMPT, "", line))


def _soften(finding: Finding, file: str) -> Finding:
    """What cannot be parsed is most often a pattern for the reader to fill in, unless the slip is a known one."""
    if finding.code != "syntax" or finding.file != file:
        return finding
    if finding.hint:
        return finding._replace(severity=Severity.WARNING)
    return finding._replace(severity=Severity.NOTE, code="not-checked")


def _split_ways(environment: DeclaredEnvironment, file: str) -> Iterator[DeclaredEnvironment]:
    """Yield an environment for each command that installs torch, with the Python before it and the steps after it."""
    steps = environment.steps
    with_torch = [at for at, step in enumerate(steps) if any(line.is_torch for line in step.requirements)]
    named = [
        at for at in with_torch if any(line.is_torch and line.place.file == file for line in steps[at].requirements)
    ]
    starts = [at for at in with_torch if at in named or at < min(named, default=len(steps))]
    if not starts:
        yield from (environment._replace(steps=(step,), complete=False) for step in steps)
        return
    for start, end in zip(starts, [*starts[1:], len(steps)], strict=True):
        pythons = [_keep_python(step) for step in steps[:start] if step.conda]
        before = [step for step in pythons if step.requirements][-1:]
        # After several ways in a row, it is unknown which of them the next command is for.
        following = steps[start + 1 : end] if start - 1 not in starts else ()
        title = f"command on line {steps[start].requirements[0].place.line}" if start in named else ""
        # Which file a manual means is a guess, and its reader may have been told of an index elsewhere.
        first = steps[start]._replace(closed=steps[start].closed and start in named)
        yield environment._replace(steps=(*before, first, *_drop_variants(following)), title=title, complete=False)


def _apply_caption(way: DeclaredEnvironment, file: str, lines: Sequence[str]) -> DeclaredEnvironment:
    """Return the way as the words on or just above its line describe it, if they say that it is for a Mac or a CPU."""
    number = next((line.place.line for line in way.requirements if line.is_torch and line.place.file == file), 0)
    near = [line for line in lines[max(number - 6, 0) : number] if re.search(r"\w", re.sub(r"^\W*```\w*", "", line))]
    words = (re.sub(r"(pip3?|conda|mamba|uv) [^`#|]*", "", line).lower() for line in reversed(near[-2:]))
    caption = next((each for each in words if re.search("[a-z]{3}", each)), "")
    if re.search("linux|gpu|cuda|nvidia", caption):
        return way
    if re.search(r"\b(mac|macos|osx|apple|mps)\b", caption) and "windows" not in caption:
        return way._replace(platform=Platform.MACOS)
    return way._replace(lacks_gpu=bool(re.search(r"\bcpu\b", caption)))


def _keep_python(step: InstallStep) -> InstallStep:
    return step._replace(requirements=tuple(line for line in step.requirements if line.name == "python"))


def _drop_variants(steps: Sequence[InstallStep]) -> Iterator[InstallStep]:
    """Yield the steps, but for one that asks again for what an earlier one did, which is likely its alternative."""
    seen: set[str] = set()
    for step in steps:
        names = {line.name for line in step.requirements if line.name}
        if seen.isdisjoint(names):
            yield step
        seen |= names
