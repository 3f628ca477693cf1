"""From a file and flags to a valid spec for each target, or to all of its errors at once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from packaging.specifiers import SpecifierSet

from resolver.files import read_text
from resolver.findings import BadValue, Finding, InvalidInput, error, name_targets, note, warning
from resolver.matrix.loading import Knowledge
from resolver.selection import ByTarget, select_one
from resolver.spec.contradictions import find_contradictions
from resolver.spec.document import Section, SpecDocument, SpecEntry, read_document
from resolver.spec.inheritance import Values, drop_unfit_defaults, inherit
from resolver.spec.keys import KEYS
from resolver.spec.model import Spec
from resolver.spec.nodes import SIZE_LIMIT, convert_toml, read_yaml
from resolver.spec.requirements import add_project_name
from resolver.spec.torch_value import TorchValue
from resolver.versions import Cuda, Rocm

if TYPE_CHECKING:
    from resolver.spec.pyproject import Pyproject
    from resolver.toml_text import TomlValue

Specs = ByTarget[Spec]


def read_spec(
    path: Path | None, known: Knowledge, flags: Mapping[str, Sequence[str]] | None = None, target: str | None = None
) -> Spec:
    """Return the spec of the target that is asked for, or of the only one."""
    return select_one(read_specs(path, known, flags), target)


def read_specs(path: Path | None, known: Knowledge, flags: Mapping[str, Sequence[str]] | None = None) -> Specs:
    """Return the file's specs, or raise InvalidInput with all of its errors.

    `flags` holds texts by key, which replace the file's in each target.
    """
    document, project = _open(path, known) if path else (SpecDocument(), None)
    return SpecReader(path, document, project, known).read(_list_entries(flags or {}))


def read_table_specs(path: Path, table: TomlValue, known: Knowledge, flags: Mapping[str, Sequence[str]]) -> Specs:
    """Return the specs of a `[tool.envresolve]` alone, without what the rest of its project adds."""
    return SpecReader(path, read_document(convert_toml(table)), None, known).read(_list_entries(flags))


def _list_entries(flags: Mapping[str, Sequence[str]]) -> dict[str, SpecEntry]:
    return {key: SpecEntry(tuple((text.strip(), None) for text in texts)) for key, texts in flags.items()}


def _open(path: Path, known: Knowledge) -> tuple[SpecDocument, Pyproject | None]:
    if path.suffix.lower() != ".toml":
        root = read_yaml(path)
        if root is None or root.pairs is None:
            cause = "is empty" if root is None else "is not a mapping of `key: value` lines"
            hint = "The shortest spec is one line, such as `gpu: H100`."
            raise InvalidInput(error("bad-yaml", f"the spec {cause}", hint).at(str(path), 1))
        return read_document(replace(root, line=1)), None
    from resolver.spec.pyproject import Pyproject
    from resolver.toml_text import load_toml

    whole = load_toml(str(path), read_text(path, SIZE_LIMIT))
    table = whole.get("tool", "envresolve")
    if not isinstance(table.value, dict):
        hint = 'Add that table, with a line such as `gpu = "H100"`.'
        raise InvalidInput(error("missing-key", "it has no [tool.envresolve], and so is no spec", hint).at(str(path)))
    if other := table.get("spec").text:
        finding = error("contradiction", f"`spec` says that the spec is {other}", "Name that file, or remove the key.")
        raise InvalidInput(finding.at(*table.get("spec").place))
    return read_document(convert_toml(table)), Pyproject(whole, path.parent, known)


class SpecReader:
    def __init__(self, path: Path | None, document: SpecDocument, project: Pyproject | None, known: Knowledge) -> None:
        self._file = str(path) if path else None
        self._home = path.parent if path else Path()
        self._document, self._project, self._known = document, project, known
        self._faults = list(document.faults)
        self._parsed: dict[tuple[str, str], Any] = {}
        self._digests: dict[str, dict[str, str]] = {}

    def read(self, flags: dict[str, SpecEntry]) -> Specs:
        document = self._document
        top = self._parse_section({key: entry for key, entry in document.top.entries.items() if key not in flags})
        values: dict[str | None, Values] = {
            name: inherit(top, self._parse_section(section.entries | flags), name)
            for name, section in document.targets.items()
        }
        values = values or {None: top | self._parse_section(flags)}
        uses_conda = any(own.get("prefer") == ["conda"] for own in values.values())

        specs, clashes = {}, {}
        for name, own in values.items():
            section = document.targets[name] if name else Section(document.top.line)
            entries = document.top.entries | section.entries | flags
            spec = self._read_target(name, own, entries)
            if uses_conda and spec.conda and spec.prefer != "conda" and "conda" not in section.entries:
                finding = note("left-out", "its lock is pip's, so it gets none of the packages under `conda`")
                spec = replace(spec, conda=(), findings=(*spec.findings, finding.at(self._file, spec.lines["conda"])))
            found = find_contradictions(spec, defaultdict(list, own), self._known)
            specs[name], clashes[name] = spec, [finding.at(None, spec.lines.get(key)) for key, finding in found]
            if "gpu" not in entries:
                clashes[name].insert(0, self._report_missing_gpu(section.line))

        faults = [*self._faults, *(self._project.parts.faults if self._project else ()), *name_targets(clashes)]
        if faults:
            placed = dict.fromkeys(each.at(self._file, each.line) if each.line else each for each in faults)
            raise InvalidInput(*sorted(placed, key=lambda finding: finding.line or 0))
        return specs

    def _report_missing_gpu(self, line: int) -> Finding:
        example = "a line such as `gpu: H100`" if self._file else "`--gpu H100`"
        if self._project:
            example = 'a line such as `gpu = "H100"`'
        hint = f"Add {example}; `cpu` and `auto` (this machine) also work."
        return error("missing-key", "`gpu` is required", hint).at(None, line if self._file else None)

    def _read_target(self, name: str | None, values: Values, entries: Mapping[str, SpecEntry]) -> Spec:
        lines = {key: entry.line for key, entry in entries.items() if entry.line}
        groups = {group: self._parse("packages", each.items, group) for group, each in self._document.groups.items()}
        findings = self._add_project(self._project, values, groups, lines) if self._project else []
        spec = _assemble(values, groups)
        own = self._project.own if self._project else None
        links = [str(each.url) for each in spec.linked if not (own and each.name == own.name)]
        return replace(
            spec,
            paths={path: digest for link in links for path, digest in self._digests[link].items()},
            file=self._file,
            lines=lines,
            target_name=name,
            python_range=self._project.python_range if self._project else SpecifierSet(),
            project=own,
            findings=tuple(finding.at(self._file, finding.line) for finding in findings),
        )

    def _add_project(self, project: Pyproject, values: Values, groups: Values, lines: dict[str, int]) -> list[Finding]:
        """Add what the project gives this target, and return what is to be said of that."""
        # `.[train]` under `packages` asks for the project's own extra.
        itself = [each for each in values.get("packages", ()) if each.name == project.name]
        values["packages"] = [each for each in values.get("packages", ()) if each.name != project.name]
        extras = {extra for each in itself for extra in each.extras}
        for extra in sorted(extras):
            project.parts.require(("extra", extra), lines.get("packages"))

        found = project.list_entries(_assemble(values, {}), extras)
        if itself and not extras and not project.is_installed:
            message = "the project has no [build-system], so it is not installed"
            found.findings.append(warning("left-out", message, "Add that table.").at(None, lines.get("packages")))

        for key, items in found.added.items():
            values[key] = [*values.get(key, ()), *self._parse(key, items)]
            lines.setdefault(key, min((line for _, line in items), default=1))
        for group, items in found.groups.items():
            groups[group] = [*groups.get(group, ()), *self._parse("packages", items, group)]
        defaults = {key: entry for key, entry in found.defaults.items() if key not in values}
        values |= self._parse_section(defaults)
        lines |= {key: entry.line for key, entry in defaults.items() if entry.line}
        drop_unfit_defaults(values, defaults)
        return found.findings

    def _parse_section(self, entries: Mapping[str, SpecEntry]) -> Values:
        return {key: self._parse(key, entry.items) for key, entry in entries.items()}

    def _parse(self, key: str, items: Iterable[tuple[str, int | None]], group: str | None = None) -> list[Any]:
        """Return the values of the texts that are valid, and keep the faults of the rest."""
        values = []
        for text, line in items:
            try:
                if (key, text) not in self._parsed:
                    self._parsed[key, text] = self._parse_text(key, text)
                values.append(self._parsed[key, text])
            except BadValue as fault:
                found, label = fault.finding, f"groups.{group}" if group else key
                message = f"{label if line else '--' + label}: {found.message}"
                self._faults.append(error(found.code, message, found.hint).at(None, line))
        return values

    def _parse_text(self, key: str, text: str) -> Any:
        if KEYS[key].links:
            value: Any = KEYS[key].parse(add_project_name(text, self._home), self._known)
            link = value.url
        else:
            value = KEYS[key].parse(text, self._known)
            link = value.link if key == "torch" else None
        if link and link not in self._digests:
            self._digests[link] = _compute_digests(link, self._home)
        return value


def _compute_digests(url: str, home: Path) -> dict[str, str]:
    from resolver.spec.links import Link
    from resolver.spec.paths import compute_digest

    link = Link.parse(url)
    return {link.url: compute_digest(link, home)} if link.is_local else {}


def _assemble(values: Values, groups: Values) -> Spec:
    def one(key: str, default: object = None) -> Any:
        return next(iter(values.get(key, ())), default)

    def each(key: str) -> tuple[Any, ...]:
        return _sort_by_text(values.get(key, ()))

    torch, variant, link = one("torch", TorchValue(SpecifierSet()))
    grouped = [requirement for own in groups.values() for requirement in own]
    return Spec(
        gpus=each("gpu"),
        torch=torch,
        torch_link=link,
        prefer=one("prefer", "pip"),
        driver=one("driver"),
        python=one("python"),
        platform=one("platform"),
        glibc=one("glibc"),
        cuda=one("cuda") or Cuda.of_variant(variant or ""),
        rocm=one("rocm") or Rocm.of_variant(variant or ""),
        packages=_sort_by_text([*each("packages"), *grouped]),
        pip=each("pip"),
        constraints=each("constraints"),
        overrides=each("overrides"),
        compile=each("compile"),
        indexes=each("indexes"),
        find_links=each("find-links"),
        channels=tuple(dict.fromkeys(values.get("channels", ()))),
        system=each("system"),
        wheels=one("wheels", "auto"),
        exclude_newer=one("exclude-newer"),
        allow=each("allow"),
        name=one("name"),
        output=one("output"),
        groups={name: _sort_by_text(own) for name, own in groups.items()},
        optional=frozenset(grouped).difference(each("packages") if grouped else ()),
        conda=each("conda"),
        env=dict(each("env")),
    )


def _sort_by_text(items: Iterable[Any]) -> tuple[Any, ...]:
    """Return the items in the order of their texts, each once."""
    by_text = {str(item): item for item in items if item}
    return tuple(by_text[text] for text in sorted(by_text))
