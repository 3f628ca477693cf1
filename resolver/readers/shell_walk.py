"""The commands that a shell script runs on one way through it."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable, MutableMapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from tree_sitter import Node

from resolver.findings import InvalidInput, error
from resolver.readers.declared import UNKNOWN
from resolver.readers.pip_options import Word
from resolver.readers.shell import BETWEEN, Script, expand_fields, expand_whole, get_text
from resolver.readers.shell_outline import make_outline
from resolver.readers.shell_scope import ShellScope
from resolver.readers.ways import Way

_MOST_COMMANDS = 20_000


class _Around(Enum):
    """What encloses a command."""

    #: A branch that this way takes.
    TAKEN = auto()
    #: A branch that has no bearing on torch, and so is followed on every way.
    UNTRIED = auto()
    #: A side of `||`.
    FALLIBLE = auto()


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


class ShellWalk:
    """Gives each command to `run`, with its words expanded. What the script assigns goes into `variables`."""

    def __init__(
        self, script: Script, way: Way, variables: MutableMapping[str, Word], run: Callable[[ShellCommand], None]
    ) -> None:
        self._script, self._way, self._run = script, way, run
        self._outline = make_outline(script)
        self._scope = ShellScope(variables, way)
        self._around: list[_Around] = []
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
            self._visit_for(node)
        elif kind == "subshell":
            with contextlib.suppress(_Exit):
                self._visit_all(node.named_children)
        elif kind not in ("function_definition", "test_command"):
            if kind == "ERROR":
                self.unparsed.append(Word(get_text(node), self._script.locate(node)))
            self._visit_all(node.named_children)

    def _visit_all(self, nodes: Iterable[Node], around: _Around | None = None) -> None:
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
            if self._scope.asks_installed_torch(" ".join(map(get_text, test))):
                return
            self._visit_all(test)
            if not is_tried:
                self._visit_all(parts[then:], _Around.UNTRIED)
            elif not test or self._decide(test):
                self._visit_all(parts[then:], _Around.TAKEN)
                return

    def _visit_case(self, node: Node) -> None:
        subject = get_text(node.child_by_field_name("value"))
        if self._scope.asks_installed_torch(subject):
            return
        for item in (child for child in node.children if child.type == "case_item"):
            patterns = item.children_by_field_name("value")
            texts = [get_text(pattern).strip("\"'") for pattern in patterns] or ["*"]
            body = [child for child in item.named_children if child not in patterns]
            if not self._outline.installs(node):
                self._visit_all(body, _Around.UNTRIED)
            elif "*" in texts or self._scope.decide_value(subject, texts, self._script.locate(node)):
                self._visit_all(body, _Around.TAKEN)
                return

    def _visit_chain(self, node: Node, redirects: Sequence[Node]) -> None:
        """The grammar nests `a && b && c` to the left, as deep as the chain is long."""
        rest: list[tuple[Node, Sequence[Node]]] = []
        while node.children[0].type == "list" and not any(child.type == "||" for child in node.children):
            rest.append((node.children[-1], redirects))
            node, redirects = node.children[0], ()
        is_guarded = node.children[0].type == "test_command" and node.children[1].type == "&&"
        if is_guarded and rest and any(self._outline.may_change_torch(each) for each, _ in rest):
            if self._decide(node.children[:1]):
                self._visit_all([node.children[-1], *(each for each, _ in reversed(rest))], _Around.TAKEN)
            return
        self._visit_list(node, redirects)
        for command, own in reversed(rest):
            if re.search(r"\b(exit|return)\b", get_text(command)) and not self._outline.installs(command):
                self._visit_all([command], _Around.UNTRIED)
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
            self._visit_all([left if is_first else right], _Around.FALLIBLE)
        elif is_fallback:
            self._visit_all([left], _Around.FALLIBLE)
            self._visit_all([right], _Around.UNTRIED)
        elif left.type == "test_command" and self._outline.may_change_torch(right):
            self._visit_all([right] if self._decide([left]) else [], _Around.TAKEN)
        elif left.type == "test_command" or re.search(r"\b(exit|return)\b", get_text(right)):
            self._visit(left)
            self._visit_all([right], _Around.UNTRIED)
        else:
            self._visit(left)
            self._visit_redirected(right, redirects)

    def _visit_for(self, node: Node) -> None:
        name, body = get_text(node.child_by_field_name("variable")), node.children_by_field_name("body")
        values = self._expand_words(node.children_by_field_name("value")) if self._outline.installs(node) else []
        for value in values or [Word(UNKNOWN, self._script.locate(node))]:
            self._scope.assign(name, value)
            self._visit_all(body)

    def _decide(self, test: Sequence[Node]) -> bool:
        return self._scope.decide(" ".join(map(get_text, test)), self._script.locate(test[0]))

    def _assign(self, node: Node) -> None:
        name, value = get_text(node.child_by_field_name("name")), node.child_by_field_name("value")
        text = expand_whole(value, self._scope) if value else ""
        if any(child.type == "+=" for child in node.children):
            text = self._scope.get(name, "") + (BETWEEN if value and value.type == "array" else "") + text
        if value and self._outline.runs_installer(value):
            # As in `output=$(pip install "$@")`.
            self._visit(value)
        # Whether an untried branch ran is unknown, and so is the value that it set.
        word = Word(UNKNOWN if _Around.UNTRIED in self._around else text, self._script.locate(node))
        self._scope.assign(name, word, get_text(value), _Around.TAKEN in self._around)

    def _visit_command(self, node: Node, redirects: Sequence[Node]) -> None:
        self._count += 1
        if self._count > _MOST_COMMANDS:
            message = f"the script runs more than the limit of {_MOST_COMMANDS} commands"
            raise InvalidInput(error("syntax", message).at(*self._script.locate(node)))
        words: list[Word] = []
        for child in node.named_children:
            if child.type == "variable_assignment":
                name, value = get_text(child.child_by_field_name("name")), child.child_by_field_name("value")
                words.append(Word(f"{name}={value and expand_whole(value, self._scope)}", self._script.locate(child)))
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
            self._scope.mark_used(get_text(node))
        is_doubtful = _Around.FALLIBLE in self._around or (bool(self._around) and "$" in get_text(node))
        self._dispatch(ShellCommand(tuple(words), output, heredoc, bool(self._around), is_doubtful))

    def _expand_words(self, nodes: Iterable[Node]) -> list[Word]:
        return [Word(field, self._script.locate(node)) for node in nodes for field in expand_fields(node, self._scope)]

    def _dispatch(self, command: ShellCommand) -> None:
        name, *arguments = [word.text for word in command.words] or [""]
        if name in self._outline.functions and all(name != called for called, _ in self._scope.calls):
            self._call(name, arguments)
        elif name in ("exit", "return"):
            if _Around.UNTRIED not in self._around:
                raise _Exit if name == "exit" else _Return
        elif name == "shift" and self._scope.calls:
            del self._scope.calls[-1][1][: int(arguments[0]) if re.fullmatch("[0-9]", "".join(arguments)) else 1]
        elif name == "read":
            for each in arguments:
                self._scope.assign(each, Word(UNKNOWN, command.words[0].place))
        elif name:
            self._run(command)

    def _call(self, name: str, arguments: list[str] | None) -> None:
        self._scope.calls.append((name, [UNKNOWN] * 9 if arguments is None else arguments))
        try:
            with contextlib.suppress(_Return):
                self._visit_all(self._outline.functions[name].children_by_field_name("body"))
        finally:
            self._scope.calls.pop()
