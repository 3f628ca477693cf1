"""A shell script's syntax tree, and what its words stand for as far as that can be known without running it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cache
from itertools import accumulate, count

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from resolver.findings import InvalidInput, Place, error
from resolver.readers.declared import UNKNOWN
from resolver.readers.pip_options import Word

#: Parts the items of an array, and a function's arguments, within one variable's value.
BETWEEN = "\2"
#: A variable that nothing sets. It stands in a script for what another language or the reader fills in.
PLACEHOLDER = "${_unknown}"

_LONGEST_SCRIPT = 1 << 20
#: The parser reads ahead again from each bracket that is never closed. A sound script of 1 MiB takes about 500 reads.
_MOST_READS = 20_000
_BYTES_PER_READ = 4096
#: Variables that double each other would otherwise fill the memory.
_LONGEST_WORD = 1 << 16
#: Cutting by a pattern tries each length.
_LONGEST_CUT = 1000
#: Files are looked for in a script's folder and above it, so each of these may stand for that.
_OWN_FOLDER = r"dirname.*(\$\{?0|BASH_SOURCE)|--show-toplevel|^\$\(pwd\)"
_SUBSTITUTIONS = ("command_substitution", "process_substitution", "arithmetic_expansion", "ansi_c_string")


class Script:
    """Pieces of text from anywhere in a file, parsed as one. Each piece has its own line end, or none."""

    def __init__(self, pieces: Sequence[Word]) -> None:
        encoded = [piece.text.replace(UNKNOWN, PLACEHOLDER).encode(errors="replace") for piece in pieces]
        self._places = [piece.place for piece in pieces]
        self._starts = [0, *accumulate(map(len, encoded[:-1]))]
        if self._starts[-1] + len(encoded[-1]) > _LONGEST_SCRIPT:
            message = f"the script is larger than the limit of {_LONGEST_SCRIPT >> 20} MiB"
            raise InvalidInput(error("not-text", message).at(*self._places[0]))
        source = b"".join(encoded) + b"\n"
        if len(source) > _BYTES_PER_READ and _takes_too_many_reads(source):
            message = "the script is past the parser's limit: too many of its quotes or brackets are never closed"
            raise InvalidInput(error("syntax", message).at(*self._places[0]))
        self.root = _make_parser().parse(source).root_node

    @classmethod
    def from_lines(cls, lines: Sequence[Word]) -> Script:
        """Parse whole lines. Blanks after a backslash are taken for a slip, so the line still goes on."""
        return cls([Word(re.sub(r"(?<=\\)[ \t]+$", "", text) + "\n", place) for text, place in lines])

    def locate(self, node: Node) -> Place:
        return self._places[bisect_right(self._starts, node.start_byte) - 1]


def group_continued_lines(lines: Sequence[Word]) -> Iterator[list[Word]]:
    """Yield each line with those that backslashes join to it."""
    group: list[Word] = []
    for line in lines:
        group.append(line)
        if not line.text.rstrip().endswith("\\"):
            yield group
            group = []
    if group:
        yield group


@cache
def _make_parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def _takes_too_many_reads(source: bytes) -> bool:
    """Try a parse that ends at the limit. Its tree is dropped, since its nodes would call back for their text."""
    reads = count()
    _make_parser().parse(lambda at, _: source[at : at + _BYTES_PER_READ] if next(reads) < _MOST_READS else b"")
    return next(reads) > _MOST_READS


def get_text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def expand(text: str, variables: Mapping[str, str]) -> str:
    """Return one word without its quotes, as Docker reads the values of ARG, ENV and FROM."""
    if not re.search(r"""[$"'\\]""", text):
        return text
    kept = r""""(?:\\.|[^"\\])*"|'[^']*'|\$\{(?:[^{}]|\{[^}]*\})*\}|\\."""
    escaped = re.sub(rf"({kept})|[\s;&|()<>#`]", lambda match: match[1] or f"'{match[0]}'", text)
    root = Script([Word(f"x=''{escaped}", Place("", 0))]).root
    value = root.children[0].child_by_field_name("value")
    return UNKNOWN if root.has_error or value is None else expand_whole(value, variables)


def expand_whole(node: Node, variables: Mapping[str, str]) -> str:
    """Return a word as it is assigned, which is not split at its spaces."""
    if node.type == "array":
        items = (item for item in node.named_children if item.type != "comment")
        return BETWEEN.join(field for item in items for field in expand_fields(item, variables))
    return _expand(node, variables, " ").replace(BETWEEN, " ")


def expand_fields(node: Node, variables: Mapping[str, str]) -> list[str]:
    """Return the arguments that one word gives: a variable outside quotes is split at its spaces."""
    fields = [field for field in _expand(node, variables, BETWEEN).split(BETWEEN) if field]
    # Empty quotes are an argument, and an empty variable outside them is none.
    return fields or ([""] if node.type in ("string", "raw_string") and "@" not in get_text(node) else [])


def _expand(node: Node, variables: Mapping[str, str], blank: str) -> str:
    """Return a node's value. `blank` takes the place of the spaces in a variable outside quotes."""
    text = get_text(node)
    if node.type in _SUBSTITUTIONS:
        return "." if re.search(_OWN_FOLDER, text) else UNKNOWN
    if node.type in ("simple_expansion", "expansion"):
        # The grammar gives a blank before the variable to its node.
        before, _, name = text.partition("$")
        value = _expand_parameter(name.removeprefix("{").removesuffix("}"), variables)
        value = before + (value if blank == " " else re.sub(r"\s+", blank, value))
    elif node.type == "raw_string":
        value = text[1:-1]
    elif node.type == "string":
        value = _expand_string(node, variables)
    elif node.type in ("concatenation", "command_name"):
        value = "".join(_expand(child, variables, blank) for child in node.children)
    else:
        value = re.sub(r"\\(\n|(.))", r"\2", text)
    return UNKNOWN if len(value) > _LONGEST_WORD else value


def _expand_string(node: Node, variables: Mapping[str, str]) -> str:
    data, at, parts = node.text or b"", 1, []
    for child in node.named_children:
        if child.type != "string_content":
            parts += [_unescape(data[at : child.start_byte - node.start_byte]), _expand(child, variables, " ")]
            at = child.end_byte - node.start_byte
    return "".join((*parts, _unescape(data[at:-1])))


def _unescape(quoted: bytes) -> str:
    return re.sub(r"""\\(\n|(["\\$`]))""", r"\2", quoted.decode(errors="replace"))


def _expand_parameter(text: str, variables: Mapping[str, str]) -> str:
    match = re.fullmatch(r"(\w+|[@*])(?:\[[@*]\])?(?:(:?[-+=?]|//?|%%?|##?)(.*))?", text, re.DOTALL)
    if match is None:
        return UNKNOWN
    name, sign, rest = match.groups()
    value = variables.get("@" if name == "*" else name)
    if sign is None or sign.endswith("?"):
        return UNKNOWN if value is None else value
    if sign[-1] in "-=+":
        is_set = value not in (None, UNKNOWN) and not (value == "" and sign[0] == ":")
        if sign[-1] == "+":
            if value == UNKNOWN:
                return UNKNOWN
            return expand(rest, variables) if is_set else ""
        return value or "" if is_set else expand(rest, variables)
    return (
        UNKNOWN
        if value is None or UNKNOWN in value or len(value) > _LONGEST_CUT
        else _apply_modifier(value, sign, rest)
    )


def _apply_modifier(value: str, sign: str, rest: str) -> str:
    if sign[0] == "/":
        old, _, new = rest.replace("\\.", ".").partition("/")
        if re.search(r"[*?\[$]", rest):
            return UNKNOWN
        return value.replace(old, new, -1 if sign == "//" else 1)
    cuts: Sequence[int] = range(len(value) + 1)
    for cut in cuts if sign in ("#", "%%") else reversed(cuts):
        gone, kept = (value[:cut], value[cut:]) if sign[0] == "#" else (value[cut:], value[:cut])
        if fnmatchcase(gone, rest):
            return kept
    return value
