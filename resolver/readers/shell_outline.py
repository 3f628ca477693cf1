"""Which parts of a script bear on what it installs. Only their conditions are worth trying both ways."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from resolver.readers.kinds import INSTALL_COMMAND
from resolver.readers.shell import Script, get_text

_NEAR_TORCH = r"(?i)torch|/whl|cuda|\s(-r|-f|--file|--requirement|--extra)\b|\$"
_ASSIGNMENT = re.compile(r"\b(\w+)\+?=(\([^)]*\)|.*)")
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)")


class Outline:
    def __init__(self, script: Script) -> None:
        text = _join_lines(script.root)
        self.functions = {
            get_text(node.child_by_field_name("name")): node for node in _find(script.root, "function_definition")
        }
        #: The functions that install, and the variables that reach an installer.
        self._installers: set[str] = set()
        self._variables = set(re.findall(r"\b(?:PIP|UV)_\w+", text))
        bodies = {name: _join_lines(node) for name, node in self.functions.items()}
        assignments = _ASSIGNMENT.findall(text)
        size = -1
        while size != (size := len(self._installers) + len(self._variables)):
            sources = [
                *self._list_install_lines(text),
                *(value for name, value in assignments if name in self._variables),
            ]
            self._variables.update(_VARIABLE.findall(" ".join(sources)))
            self._installers.update([name for name, body in bodies.items() if self._is_deciding(body)])
        #: Whoever sources the script may call these.
        self.uncalled = sorted(
            name for name in self._installers if len(re.findall(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text)) == 1
        )
        self._texts: dict[int, tuple[bool, bool]] = {}

    def installs(self, node: Node) -> bool:
        """Return whether it runs an installer, or sets what reaches one."""
        return self._judge(node)[0]

    def runs_installer(self, node: Node) -> bool:
        return bool(self._list_install_lines(_join_lines(node)))

    def may_change_torch(self, node: Node) -> bool:
        return self._judge(node)[1]

    def _judge(self, node: Node) -> tuple[bool, bool]:
        if node.id not in self._texts:
            text = _join_lines(node)
            is_plain = not self._sets_variable(text) and not any(
                re.search(_NEAR_TORCH, line) or self._calls_installer(line) for line in self._list_install_lines(text)
            )
            self._texts[node.id] = self._is_deciding(text), not is_plain
        return self._texts[node.id]

    def _is_deciding(self, text: str) -> bool:
        return self._sets_variable(text) or bool(self._list_install_lines(text))

    def _sets_variable(self, text: str) -> bool:
        return not self._variables.isdisjoint(re.findall(r"\b(\w+)\+?=", text))

    def _calls_installer(self, line: str) -> bool:
        return not self._installers.isdisjoint(re.findall(r"[\w:.-]+", line))

    def _list_install_lines(self, text: str) -> list[str]:
        lines = (line for line in re.split(r"[\n;]|&&", text) if not re.match(r"\s*(echo|printf)\b", line))
        return [line for line in lines if INSTALL_COMMAND.search(line) or self._calls_installer(line)]


make_outline = lru_cache(Outline)


def _join_lines(node: Node) -> str:
    return re.sub(r"(?m)^\s*#.*|\\\n", " ", get_text(node))


def _find(root: Node, kind: str) -> Iterator[Node]:
    pending = [root]
    for node in pending:
        if node.type == kind:
            yield node
        pending += node.named_children if node.type != "command" else ()
