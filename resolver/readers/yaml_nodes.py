"""YAML as texts, lists and mappings, each with its line. Nothing is converted, so 3.10 stays 3.10."""

from __future__ import annotations

from typing import Any, NamedTuple

from resolver.findings import InvalidInput, error
from resolver.yaml_text import YamlSyntaxError, compose_yaml


class Node(NamedTuple):
    value: str | list[Node] | dict[str, Node]
    line: int
    #: Its text starts on the next line, after a `|` or `>`.
    is_block: bool = False

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def items(self) -> list[Node]:
        return self.value if isinstance(self.value, list) else []

    @property
    def entries(self) -> dict[str, Node]:
        return self.value if isinstance(self.value, dict) else {}

    def get(self, key: str) -> Node:
        return self.entries.get(key) or Node("", self.line)


def compose_nodes(file: str, text: str) -> Node:
    """Parse the file's first document, or raise InvalidInput."""
    try:
        # Bytes that are not UTF-8 are harmless in comments, but the parser refuses them even there.
        root = compose_yaml(text.encode(errors="replace").decode(), first_only=True)
    except YamlSyntaxError as cause:
        hint = "YAML takes spaces, not tabs." if "\\t" in str(cause) else ""
        raise InvalidInput(error("syntax", f"is not valid YAML: {cause}", hint).at(file, cause.line)) from cause
    return Node(_convert(root, {}).value if root else "", 1)


def _convert(node: Any, done: dict[int, Node]) -> Node:
    """Convert one of ruamel's nodes. `done` keeps aliases shared, so that nested ones cannot multiply."""
    if id(node) not in done:
        value = node.value
        if node.id == "sequence":
            value = [_convert(item, done) for item in value]
        elif node.id == "mapping":
            value = {key.value: _convert(item, done) for key, item in value if key.id == "scalar"}
        done[id(node)] = Node(value, node.start_mark.line + 1, getattr(node, "style", None) in ("|", ">"))
    return done[id(node)]
