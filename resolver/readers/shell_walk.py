"""The commands that a shell script runs on one way through it."""

from __future__ import annotations

import contextlib
import re
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from tree_sitter import Node

from resolver.findings import InvalidInput, error
from resolver.readers.declared import UNKNOWN
from resolver.readers.pip_options import Word
from resolver.readers.shell import BETWEEN, Script, expand, expand_fields, expand_whole, get_text
from resolver.readers.shell_outline import make_outline
from resolver.readers.ways import Way

_MOST_COMMANDS = 20_000
_COMPARISON = re.compile(r"""\[+ +(\S+) +(==?|!=|-eq|-ne) +["']?([\w.+-]+(?:["']?\*)?)["']? +\]+""")
_EMPTINESS = re.compile(r"""\[+ +-([nz]) +"?\$\{?(\w+)(?::?-)?\}?"? +\]+""")


class ShellCommand(NamedTuple):
    words: tuple[Word, ...]
    #: `>` or `>>`, and the file that gets the output.
    output: tuple[str, Word] | None
    heredoc: Sequence[Word] | None
    #: It lies in a branch, which may or may not run.
    is_conditional: bool
    #: It may fail without ending the script, or has values that were not meant for its branch.
    is_doubtful: bool


class _Exit(Exception):
    pass


class _Return(Exception):
    pass


class _Texts(Mapping[str, str]):
    """The variables' values without their places."""

    def __init__(self, words: Mapping[str, Word]) -> None:
        self._words = words

    def __getitem__(self, name: str) -> str:
        return self._words[name].text

    def __iter__(self) -> Iterator[str]:
        return iter(self._words)

    def __len__(self) -> int:
        return len(self._words)


class ShellWalk:
    """Gives each command to `run`, with its words expanded. What the script assigns goes into `variables`."""

    def __init__(
        self, script: Script, way: Way, variables: MutableMapping[str, Word], run: Callable[[ShellCommand], None]
    ) -> None:
        self._script, self._way, self._variables, self._run = script, way, variables, run
        self._outline = make_outline(script)
        self._values: Mapping[str, str] = _Texts(variables)
        self._calls: list[tuple[str, list[str]]] = []
        #: What encloses the command of the moment: `taken`, `untried` or `fallible`.
        self._around: list[str] = []
        self._count = 0
        #: What the grammar could not make out.
        self.unparsed: list[Word] = []

    def walk(self) -> None:
        with contextlib.suppress(_Exit, _Return):
            self._visit(self._script.root)
            for name in self._outline.uncalled:
                if self._way.decide("the function called", name):
                    self._call(name, None)

    def _visit(self, node: Node) -> None:
        kind = node.type
        if kind == "command":
            self._visit_command(node, ())
        elif kind == "redirected_statement":
            self._visit_redirected(node.child_by_field_name("body"), node.children_by_field_name("redirect"))
        elif kind == "variable_assignment":
            self._assign(node)
        elif kind == "if_statement":
            self._visit_if(node)
        elif kind == "case_statement":
            self._visit_case(node)
        elif kind == "list":
            self._visit_chain(node, ())
        elif kind == "for_statement":
            self._set(get_text(node.child_by_field_name("variable")), UNKNOWN, node)
            self._visit_all(node.children_by_field_name("body"))
        elif kind == "subshell":
            with contextlib.suppress(_Exit):
                self._visit_all(node.named_children)
        elif kind not in ("function_definition", "test_command"):
            if kind == "ERROR":
                self.unparsed.append(Word(get_text(node), self._script.locate(node)))
            self._visit_all(node.named_children)

    def _visit_all(self, nodes: Iterable[Node], around: str | None = None) -> None:
        depth = len(self._around)
        self._around += [around] if around else []
        try:
            for node in nodes:
                self._visit(node)
        finally:
            del self._around[depth:]

    def _visit_redirected(self, body: Node | None, redirects: Sequence[Node]) -> None:
        """The grammar puts a redirection around a whole list, where the shell gives it to the last command."""
        if body is None:
            return
        if body.type == "command":
            self._visit_command(body, redirects)
        elif body.type == "list":
            self._visit_chain(body, redirects)
        else:
            self._visit(body)
        for redirect in redirects:
            self._visit_all(redirect.children_by_field_name("right"))

    def _visit_if(self, node: Node) -> None:
        clauses = [node, *(child for child in node.children if child.type in ("elif_clause", "else_clause"))]
        is_tried = self._outline.installs(node) if len(clauses) > 1 else self._outline.may_change_torch(node)
        for clause in clauses:
            parts = [child for child in clause.children if child.type not in ("elif_clause", "else_clause")]
            then = next((at for at, child in enumerate(parts) if child.type == "then"), 0)
            test = [child for child in parts[:then] if child.is_named]
            if self._asks_installed_torch(test):
                return
            self._visit_all(test)
            if not is_tried:
                self._visit_all(parts[then:], "untried")
            elif not test or self._decide(test):
                self._visit_all(parts[then:], "taken")
                return

    def _visit_case(self, node: Node) -> None:
        subject = node.children_by_field_name("value")
        if not subject or self._asks_installed_torch(subject):
            return
        for item in (child for child in node.children if child.type == "case_item"):
            patterns = item.children_by_field_name("value")
            texts = [get_text(pattern).strip("\"'") for pattern in patterns] or ["*"]
            body = [child for child in item.named_children if child not in patterns]
            if not self._outline.installs(node):
                self._visit_all(body, "untried")
            elif "*" in texts or self._decide_value(get_text(subject[0]), texts, item):
                self._visit_all(body, "taken")
                return

    def _visit_chain(self, node: Node, redirects: Sequence[Node]) -> None:
        """The grammar nests `a && b && c` to the left, as deep as the chain is long."""
        rest: list[tuple[Node, Sequence[Node]]] = []
        while node.children[0].type == "list" and not any(child.type == "||" for child in node.children):
            rest.append((node.children[-1], redirects))
            node, redirects = node.children[0], ()
        is_guarded = node.children[0].type == "test_command" and node.children[1].type == "&&"
        if is_guarded and rest and any(self._outline.may_change_torch(each) for each, _ in rest):
            self._visit_all(
                [node.children[-1], *(each for each, _ in reversed(rest))] if self._decide(node.children[:1]) else [],
                "taken",
            )
            return
        self._visit_list(node, redirects)
        for command, own in reversed(rest):
            if re.search(r"\b(exit|return)\b", get_text(command)) and not self._outline.installs(command):
                self._visit_all([command], "untried")
            else:
                self._visit_redirected(command, own)

    def _visit_list(self, node: Node, redirects: Sequence[Node]) -> None:
        left, right = node.children[0], node.children[-1]
        is_fallback = any(child.type == "||" for child in node.children)
        # Giving up is no alternative to the command that failed.
        if is_fallback and re.search(r"\b(exit|false|return)\b", get_text(right)) and not self._outline.installs(right):
            self._visit(left)
        elif is_fallback and self._outline.installs(left) and self._outline.installs(right):
            is_first = self._way.decide(f"{self._script.locate(node)} {node.end_byte}")
            self._way.is_fallback |= not is_first and not get_text(left).startswith("[")
            self._visit_all([left if is_first else right], "fallible")
        elif is_fallback:
            self._visit_all([left], "fallible")
            self._visit_all([right], "untried")
        elif left.type == "test_command" and self._outline.may_change_torch(right):
            self._visit_all([right] if self._decide([left]) else [], "taken")
        elif left.type == "test_command" or re.search(r"\b(exit|return)\b", get_text(right)):
            self._visit(left)
            self._visit_all([right], "untried")
        else:
            self._visit(left)
            self._visit_redirected(right, redirects)

    def _asks_installed_torch(self, test: Sequence[Node]) -> bool:
        """Return whether a choice goes by the torch that is there. Its other branches would be held to this one."""
        names = re.findall(r"(?i)\$\{?(\w*torch_?ver\w*)", " ".join(map(get_text, test)))
        return any(self._values.get(name) == UNKNOWN for name in names)

    def _decide(self, test: Sequence[Node]) -> bool:
        text = " ".join(" ".join(map(get_text, test)).split())
        if match := _COMPARISON.fullmatch(text):
            return self._decide_value(match[1], [re.sub("[\"']", "", match[3])], test[0]) != (match[2] in ("!=", "-ne"))
        if match := _EMPTINESS.fullmatch(text):
            is_empty = self._decide_value(f"${match[2]}", [""], test[0])
            if not is_empty and self._values.get(match[2]) == "":
                self._variables[match[2]] = Word(UNKNOWN, self._script.locate(test[0]))
            return is_empty == (match[1] == "z")
        return self._way.decide(text.removeprefix("! ")) != text.startswith("! ")

    def _decide_value(self, subject: str, patterns: Sequence[str], node: Node) -> bool:
        """A variable may be there to be changed, so its value rules out no branch until an installer has had it."""
        name, value, known = subject.strip('"${}'), patterns[0], expand(subject, self._values)
        is_argument = name.isdigit() and bool(self._calls)
        names = re.findall(r"\$\{?(\w+)", subject)
        if UNKNOWN not in known and (is_argument or all(self._values.get(each) in self._way.used for each in names)):
            return any(fnmatchcase(known, pattern) for pattern in patterns)
        holds = self._way.decide(
            f"{name} of {self._script.locate(node.parent or node)}" if name.isdigit() else name, value
        )
        if holds and name.isidentifier() and re.fullmatch(r"[\w.+-]+", value):
            self._variables[name] = Word(value, self._script.locate(node))
        return holds

    def _assign(self, node: Node) -> None:
        name, value = get_text(node.child_by_field_name("name")), node.child_by_field_name("value")
        text = expand_whole(value, self._values) if value else ""
        if any(child.type == "+=" for child in node.children):
            text = self._values.get(name, "") + (BETWEEN if value and value.type == "array" else "") + text
        if value and self._outline.runs_installer(value):
            # As in `output=$(pip install "$@")`.
            self._visit(value)
        sources = [self._values.get(each) for each in re.findall(r"\$\{?(\w+)", get_text(value))]
        if sources and self._way.used.issuperset(sources):
            self._way.used.add(text)
        self._set(name, text, node)

    def _set(self, name: str, text: str, node: Node) -> None:
        # Whether an untried branch ran is unknown, and so is the value that it set.
        text = UNKNOWN if "untried" in self._around else text
        self._variables[name] = Word(text, self._script.locate(node))
        self._way.settle(name, text if "taken" in self._around and UNKNOWN not in text else None)

    def _visit_command(self, node: Node, redirects: Sequence[Node]) -> None:
        self._count += 1
        if self._count > _MOST_COMMANDS:
            message = f"the script runs more than the limit of {_MOST_COMMANDS} commands"
            raise InvalidInput(error("syntax", message).at(*self._script.locate(node)))
        words: list[Word] = []
        for child in node.named_children:
            if child.type == "variable_assignment":
                name, value = get_text(child.child_by_field_name("name")), child.child_by_field_name("value")
                words.append(Word(f"{name}={value and expand_whole(value, self._values)}", self._script.locate(child)))
            elif not child.type.endswith("redirect"):
                words += self._expand_words([child])
        output, heredoc = None, None
        for redirect in (each for outer in redirects for each in (outer, *outer.children_by_field_name("redirect"))):
            # The grammar takes all words after the file's name for further destinations.
            destinations = self._expand_words(redirect.children_by_field_name("destination"))
            words += destinations[1:]
            if destinations and (sign := re.match(r"[1&]?(>>?)(?!&)", get_text(redirect))):
                output = sign[1], destinations[0]
            if body := next((child for child in redirect.children if child.type == "heredoc_body"), None):
                start = self._script.locate(body)
                lines = enumerate(get_text(body).splitlines(), start.line)
                heredoc = [Word(line, start._replace(line=number)) for number, line in lines]
        if self._outline.runs_installer(node):
            self._way.used.update(filter(None, map(self._values.get, re.findall(r"\$\{?(\w+)", get_text(node)))))
        is_doubtful = "fallible" in self._around or (bool(self._around) and "$" in get_text(node))
        self._dispatch(ShellCommand(tuple(words), output, heredoc, bool(self._around), is_doubtful))

    def _expand_words(self, nodes: Iterable[Node]) -> list[Word]:
        return [Word(field, self._script.locate(node)) for node in nodes for field in expand_fields(node, self._values)]

    def _dispatch(self, command: ShellCommand) -> None:
        name, *arguments = [word.text for word in command.words] or [""]
        if name in self._outline.functions and all(name != called for called, _ in self._calls):
            self._call(name, arguments)
        elif name in ("exit", "return"):
            if "untried" not in self._around:
                raise _Exit if name == "exit" else _Return
        elif name == "shift" and self._calls:
            del self._calls[-1][1][: int(arguments[0]) if re.fullmatch("[0-9]", "".join(arguments)) else 1]
            self._bind_arguments()
        elif name == "read":
            self._variables.update({each: Word(UNKNOWN, command.words[0].place) for each in arguments})
        elif name:
            self._run(command)

    def _call(self, name: str, arguments: list[str] | None) -> None:
        self._calls.append((name, [UNKNOWN] * 9 if arguments is None else arguments))
        self._bind_arguments()
        try:
            with contextlib.suppress(_Return):
                self._visit_all(self._outline.functions[name].children_by_field_name("body"))
        finally:
            self._calls.pop()
            self._bind_arguments()

    def _bind_arguments(self) -> None:
        own = {}
        if self._calls:
            arguments = self._calls[-1][1]
            own = {str(at): text for at, text in enumerate([*arguments, *[""] * 9], 1)} | {"@": BETWEEN.join(arguments)}
        self._values = ChainMap(own, _Texts(self._variables))  # type: ignore[arg-type]
