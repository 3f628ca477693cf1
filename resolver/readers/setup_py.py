"""setup.py, which is parsed and never run: the lists that reach `setup()`, as far as constants settle them."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from resolver.findings import InvalidInput, Place, error, note
from resolver.readers.declared import UNKNOWN, DeclaredFile, Purpose
from resolver.readers.package_metadata import describe_package
from resolver.readers.pip_options import Word
from resolver.readers.requirements import open_include
from resolver.readers.ways import Way, read_every_way

#: What cannot be known is a text with UNKNOWN in it.
_Value: TypeAlias = "Word | list[_Value] | dict[str, _Value]"

_LONGEST = 10_000
_FILE = re.compile(r"[\w./-]*(req|dep|constraints)[\w./-]*\.(txt|in)")
_SAME_ITEMS = ("list", "tuple", "sorted", "set")


def read(file: str, text: str) -> DeclaredFile:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text.encode(errors="replace").decode())
    except (SyntaxError, ValueError, MemoryError) as cause:
        problem = f"is not valid Python: {getattr(cause, 'msg', cause)}"
        raise InvalidInput(error("syntax", problem).at(file, getattr(cause, "lineno", None) or 1)) from cause
    declared = read_every_way(file, lambda way: _Evaluation(file, module, way).describe())
    if any(environment.conditions for environment in declared.environments):
        ways = (environment._replace(purpose=Purpose.WAY) for environment in declared.environments)
        return declared._replace(environments=tuple(ways))
    return declared


class _Evaluation:
    def __init__(self, file: str, module: ast.Module, way: Way) -> None:
        self._file, self._module, self._way = file, module, way
        self._names: dict[str, _Value] = {}
        self._functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
        self._called: set[str] = set()
        self._arguments: dict[str, _Value] = {}

    def describe(self) -> DeclaredFile:
        self._run(self._module.body)
        extras = self._arguments.get("extras_require", {})
        values = {"": self._arguments.get("install_requires", [])}
        values |= extras if isinstance(extras, dict) else {UNKNOWN: extras}
        lists = {key: list(_flatten(value)) for key, value in values.items()}
        unknown = [word.place for words in lists.values() for word in words if UNKNOWN in word.text]
        name, python = (_get_text(self._arguments.get(key)) for key in ("name", "python_requires"))
        known = {
            key: [word for word in words if word.text != UNKNOWN] for key, words in lists.items() if key != UNKNOWN
        }
        declared = describe_package(name, python, known)
        message = "these requirements are worked out when the file runs, so they are not checked"
        findings = [note("not-checked", message).at(*place) for place in unknown[:1]]
        is_complete = not any(UNKNOWN in word.text for word in lists[""])
        environments = tuple(each._replace(complete=is_complete) for each in declared.environments)
        return declared._replace(environments=environments, findings=(*declared.findings, *findings))

    def _run(self, body: Sequence[ast.stmt]) -> _Value | None:
        """Follow the statements, and return what a `return` among them gives."""
        for node in body:
            returned = None
            if isinstance(node, ast.Return) and node.value:
                returned = self._evaluate(node.value)
            elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                value = self._evaluate(node.value)
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    self._assign(target, value)
            elif isinstance(node, ast.AugAssign):
                self._assign(node.target, self._add(self._evaluate(node.target), self._evaluate(node.value), node))
            elif isinstance(node, ast.Expr):
                self._evaluate(node.value)
            elif isinstance(node, ast.With):
                for item in node.items:
                    self._assign(item.optional_vars, self._evaluate(item.context_expr))
                returned = self._run(node.body)
            elif isinstance(node, ast.Try):
                returned = self._run(node.body)
            elif isinstance(node, ast.If):
                returned = self._run_if(node)
            elif isinstance(node, ast.For | ast.While):
                self._forget_changes(node)
            if returned is not None:
                return returned
        return None

    def _run_if(self, node: ast.If) -> _Value | None:
        texts = [
            each.value for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, str)
        ]
        if "__name__" in ast.dump(node.test) or any(map(_is_setup, ast.walk(node))):
            return self._run(node.body)
        if any(re.match(r"torch(vision|audio)?\s*($|[<>=~@\[])", text) for text in texts):
            return self._run(node.body if self._way.decide(ast.dump(node.test)) else node.orelse)
        self._forget_changes(node)
        return None

    def _forget_changes(self, statement: ast.stmt) -> None:
        """Mark what a loop or a branch may change as not fully known."""
        for node in ast.walk(statement):
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                changed = node
            elif (
                isinstance(node, ast.Attribute)
                and node.attr in ("append", "extend", "remove")
                and isinstance(node.value, ast.Name)
            ):
                changed = node.value
            else:
                continue
            old, unknown = self._names.get(changed.id), self._make_unknown(changed)
            self._names[changed.id] = [*old, unknown] if isinstance(old, list) else unknown

    def _assign(self, target: ast.expr | None, value: _Value) -> None:
        if isinstance(target, ast.Name):
            self._names[target.id] = value
        elif isinstance(target, ast.Subscript) and isinstance(table := self._evaluate(target.value), dict):
            table[_get_text(self._evaluate(target.slice)) or UNKNOWN] = value

    def _evaluate(self, node: ast.expr) -> _Value:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return Word(node.value, Place(self._file, node.lineno))
        if isinstance(node, ast.Name) and node.id in self._names:
            return self._names[node.id]
        if isinstance(node, ast.List | ast.Tuple | ast.Set):
            return self._limit([word for item in node.elts for word in _flatten(self._evaluate(item))], node)
        if isinstance(node, ast.Starred | ast.FormattedValue):
            return self._evaluate(node.value)
        if isinstance(node, ast.JoinedStr):
            parts = (_get_text(self._evaluate(part)) or UNKNOWN for part in node.values)
            return self._limit(Word("".join(parts), Place(self._file, node.lineno)), node)
        if isinstance(node, ast.Dict):
            keys = ((_get_text(self._evaluate(key)) or UNKNOWN) if key else "" for key in node.keys)
            return self._make_table(list(zip(keys, node.values, strict=True)))
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            return self._add(self._evaluate(node.left), self._evaluate(node.right), node)
        if isinstance(node, ast.Subscript) and isinstance(table := self._evaluate(node.value), dict):
            return table.get(_get_text(self._evaluate(node.slice)), self._make_unknown(node))
        if isinstance(node, ast.IfExp) and "torch" in ast.dump(node):
            return self._evaluate(node.body if self._way.decide(ast.dump(node.test)) else node.orelse)
        if isinstance(node, ast.Call) and (value := self._call(node)) is not None:
            return value
        return self._find_listed_file(node) or self._make_unknown(node)

    def _call(self, node: ast.Call) -> _Value | None:
        name = getattr(node.func, "id", "")
        if _is_setup(node) and name not in self._functions:
            self._arguments = self._make_table([(each.arg or "", each.value) for each in node.keywords])
        elif name == "dict" and not node.args:
            return self._make_table([(each.arg or "", each.value) for each in node.keywords])
        elif name in _SAME_ITEMS and node.args:
            return self._evaluate(node.args[0])
        elif name in self._functions and name not in self._called and not node.args and not node.keywords:
            self._called.add(name)
            returned = self._run(self._functions[name].body)
            if returned is not None and any(word.text != UNKNOWN for word in _flatten(returned)):
                return returned
            return self._find_listed_file(self._functions[name])
        elif isinstance(node.func, ast.Attribute):
            return self._call_method(self._evaluate(node.func.value), node.func.attr, node)
        return None

    def _call_method(self, owner: _Value, method: str, node: ast.Call) -> _Value | None:
        arguments = [self._evaluate(each) for each in node.args]
        if isinstance(owner, list) and method in ("append", "extend") and arguments and len(owner) < _LONGEST:
            owner += list(_flatten(arguments[0]))
        elif isinstance(owner, dict) and method == "update":
            owner |= self._make_table(
                [*(("", each) for each in node.args), *((each.arg or "", each.value) for each in node.keywords)]
            )
        elif method in ("splitlines", "strip", "copy") or (
            method == "split" and _get_text([*arguments, None][0]) == "\n"
        ):
            return owner
        return None

    def _make_table(self, rows: Sequence[tuple[str, ast.expr]]) -> dict[str, _Value]:
        """Return a table of these keys. A row with no key is another table, which is merged."""
        table: dict[str, _Value] = {}
        for key, node in rows:
            value = self._evaluate(node)
            table |= {key: value} if key else value if isinstance(value, dict) else {UNKNOWN: self._make_unknown(node)}
        return table

    def _add(self, left: _Value, right: _Value, node: ast.expr | ast.stmt) -> _Value:
        if isinstance(left, Word) and isinstance(right, Word):
            return self._limit(left._replace(text=left.text + right.text), node)
        return self._limit([*_flatten(left), *_flatten(right)], node)

    def _limit(self, value: Word | list[_Value], node: ast.expr | ast.stmt) -> _Value:
        """Values that double each other would otherwise fill the memory."""
        return value if len(value.text if isinstance(value, Word) else value) <= _LONGEST else self._make_unknown(node)

    def _find_listed_file(self, node: ast.expr | ast.stmt) -> list[_Value] | None:
        """Return the lines of the one requirements file that the code names, itself or by a variable."""
        names = set()
        for each in ast.walk(node):
            value = self._evaluate(each) if isinstance(each, ast.Constant | ast.Name) and each is not node else None
            if isinstance(value, list) and value and isinstance(value[0], Word) and value[0].place.file != self._file:
                return value
            if _FILE.fullmatch(_get_text(value)):
                names.add(_get_text(value))
        lines = open_include(Word(names.pop(), Place(self._file, node.lineno))) if len(names) == 1 else None
        return list(lines) if lines else None

    def _make_unknown(self, node: ast.expr | ast.stmt) -> Word:
        return Word(UNKNOWN, Place(self._file, node.lineno))


def _is_setup(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and "setup" in (getattr(node.func, "id", ""), getattr(node.func, "attr", ""))


def _get_text(value: _Value | None) -> str:
    return value.text if isinstance(value, Word) and value.text != UNKNOWN else ""


def _flatten(value: _Value) -> Iterator[Word]:
    """Yield the lines of a list, or of one text with several."""
    if isinstance(value, Word):
        lines = enumerate(value.text.split("\n"), value.place.line)
        yield from (Word(text, value.place._replace(line=number)) for number, text in lines)
    elif isinstance(value, list):
        for item in value:
            yield from _flatten(item)
