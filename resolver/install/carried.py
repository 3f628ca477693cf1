"""The folder that `fetch` fills and `sync --from` installs from."""

from __future__ import annotations

import contextlib
import hashlib
import json
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote

from packaging.utils import parse_wheel_filename

from resolver.files import compute_sha256, write_all
from resolver.findings import Finding, InvalidInput, Refusal, error, note, warning
from resolver.lock import Lock
from resolver.lock.conda import CondaPin
from resolver.lock.pip import PipPin
from resolver.project.source_ids import identify_build, list_source_files
from resolver.spec.links import Link

_RECORD = "record.json"
_MOST_NAMED = 20


@dataclass(frozen=True)
class CarriedFiles:
    """A lock's files in `folder`. `root` is the spec's folder."""

    folder: Path
    lock: Lock
    root: Path

    def list_hashed(self) -> list[PipPin | CondaPin]:
        return [*self.lock.conda, *(pin for pin in self.lock.packages if pin.sha256)]

    def list_built(self) -> list[PipPin]:
        """Return the pins for which the folder holds something built. What builds beside torch has its tools locked."""
        sources = ((pin, pin.source) for pin in self.lock.packages if pin.source)
        return [pin for pin, source in sources if not (source.editable and source.against_torch)]

    def locate(self, pin: PipPin | CondaPin) -> Path:
        if isinstance(pin, CondaPin):
            return self.folder / pin.subdir / Path(unquote(pin.filename)).name
        # Other makers' files, and other builds' with no label, may have the same name.
        return self.folder / (f"linked/{pin.sha256[:12]}" if pin.needs_url else "") / pin.filename

    def locate_built(self, pin: PipPin) -> Path:
        """Return the folder of a source's wheel, or for an editable one, of the tools that build it."""
        target = self.lock.target
        key = f"{identify_build(pin, self.lock)} {target.platform} {target.interpreter.series}"
        return self.folder / "built" / f"{pin.name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}"

    def record_built(self, pin: PipPin) -> None:
        place = self.locate_built(pin)
        files = {path.name: compute_sha256(path) for path in sorted(place.glob("*.whl"))}
        write_all({place / _RECORD: json.dumps({"files": files, "source": self._hash_source(pin)}, indent=1).encode()})

    def judge_file(self, pin: PipPin | CondaPin) -> Finding | None:
        """Return what is wrong with the pin's file, if anything."""
        return _judge_file(self.locate(pin), pin.sha256, pin.name)

    def judge_built(self, pin: PipPin) -> Iterator[Finding]:
        place, files = self.locate_built(pin), self._read_record(pin)[0]
        if files is None or not (files or pin.is_editable):
            yield error("missing-file", f"nothing in it was built for {pin.name} as it is locked").at(str(self.folder))
            return
        for name in sorted({*files, *(path.name for path in place.iterdir())} - {_RECORD}):
            yield from filter(None, [_judge_file(place / name, files.get(name, "no such file"), pin.name)])

    def list_source_changes(self, pin: PipPin) -> list[str]:
        """Return the files in which the pin's folder here differs from the one that its wheel was built from."""
        now, then = self._hash_source(pin), self._read_record(pin)[1]
        return sorted({name for name, _ in now.items() ^ then.items()}) if now else []

    def identify_wheel(self, pin: PipPin) -> str:
        """Return the hash of the wheel that stands for a folder. For any other pin, the lock says enough."""
        return "".join((self._read_record(pin)[0] or {}).values()) if pin.is_built_folder else ""

    def warn_of_changed_sources(self) -> Iterator[Finding]:
        for pin in self.list_built():
            built_from = self._read_record(pin)[1]
            # A job's log, or any other new file that is no code, is none of the wheel's business.
            if changed := [
                name for name in self.list_source_changes(pin) if name in built_from or name.endswith(".py")
            ]:
                message = f"{pin.url} has changed since the wheel of {pin.name} was built, as in {changed[0]}"
                yield warning("changed-file", f"{message}; that wheel is taken", "Run `envresolve fetch` again.")

    def check(self) -> None:
        """Raise unless all that the lock needs is there, with its hash."""
        if not self.folder.is_dir():
            finding = error("unreadable", "is not a folder", "Make it with `envresolve fetch -o`.")
            raise InvalidInput(finding.at(str(self.folder)))
        with ThreadPoolExecutor(4) as pool:
            faults = list(filter(None, pool.map(self.judge_file, self.list_hashed())))
        faults += [fault for pin in self.list_built() for fault in self.judge_built(pin)]
        for pin in self.lock.packages:
            if pin.is_editable and not Link(pin.url).locate(self.root).is_dir():
                message = f"{pin.name} is editable, so its folder {pin.url} must be here too"
                raise Refusal(error("missing-file", message, "Copy it to the spec's folder."))
        if faults:
            hint = "Run `envresolve fetch` again, with the same lock, target and groups."
            more = [note("missing-file", f"and {len(faults) - _MOST_NAMED} more")] if faults[_MOST_NAMED:] else []
            *first, last = (*faults[:_MOST_NAMED], *more)
            raise Refusal(*first, last._replace(hint=hint))

    def to_local_pin(self, pin: PipPin) -> PipPin:
        """Return the pin as a wheel in the folder. An editable one stays as it is."""
        if pin.is_editable:
            return pin
        path, sha256, version = self.locate(pin), pin.sha256, pin.version
        if pin.source:
            [(name, sha256)] = (self._read_record(pin)[0] or {}).items()
            path, version = self.locate_built(pin) / name, str(parse_wheel_filename(name)[1])
        # Installers read a wheel's version from its address, and not all of them decode a `+` there.
        url = f"{path.parent.resolve().as_uri()}/{quote(path.name, safe='+!')}"
        return replace(pin, version=version, url=url, origin=url, sha256=sha256, page=None, source=None)

    def _read_record(self, pin: PipPin) -> tuple[dict[str, str] | None, dict[str, str]]:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            record = json.loads((self.locate_built(pin) / _RECORD).read_bytes())
            files = {name: str(sha256) for name, sha256 in record["files"].items()}
            is_sound = all(re.fullmatch(r"[\w.+!-]+", name) and parse_wheel_filename(name) for name in files)
            if is_sound and (len(files) == 1 or pin.is_editable):
                return files, {name: str(sha256) for name, sha256 in record["source"].items()}
        return None, {}

    def _hash_source(self, pin: PipPin) -> dict[str, str]:
        """Return the hash of each file in the folder that a wheel is built from, if that is here.

        They are the same for another checkout, and after a build in it.
        """
        if not pin.is_built_folder:
            return {}
        source, own, hashes = Link(pin.url).locate(self.root).resolve(), self.folder.resolve(), {}
        for path in list_source_files(source):
            inside = path.relative_to(source)
            is_made = inside.parts[0] == "build" or any(part.endswith(".egg-info") for part in inside.parts)
            if path.is_file() and not (is_made or path.is_relative_to(own)):
                hashes[inside.as_posix()] = compute_sha256(path)
        return hashes


def _judge_file(path: Path, sha256: str, name: str) -> Finding | None:
    if not path.is_file():
        return error("missing-file", f"this file of {name} is not there").at(str(path))
    if (found := compute_sha256(path)) != sha256:
        return error("changed-file", f"this file of {name} has sha256 {found}, not {sha256}").at(str(path))
    return None
