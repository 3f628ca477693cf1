"""What follows the `@` of a requirement: a repository, an address or a path."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

from resolver.findings import BadValue

ARCHIVES = (".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".zip")
# What pip, uv and a shell all read as a path, and as nothing else.
_PLAIN = r"[A-Za-z0-9_.+,=/-]+"
_LOGINS = "Put them in ~/.netrc or ENVRESOLVE_LOGINS; git uses its own credential helpers and ssh keys."


@dataclass(frozen=True)
class Link:
    #: An address, `git+<address>`, or a path from the spec's folder that starts with a dot.
    url: str
    #: A branch, tag or commit.
    ref: str | None = None
    subdirectory: str | None = None
    sha256: str | None = None
    editable: bool = False

    @classmethod
    def parse(cls, text: str) -> Link:
        """Parse a link, or raise BadValue. No message repeats an address that may hold a password."""
        address, _, fragment = text.partition("#")
        if "://" in address and "@" in fragment:
            raise BadValue("the address has an `@` after its `#`", f"If it holds credentials, take them out. {_LOGINS}")
        options = dict(parse_qsl(fragment, keep_blank_values=True))
        if unknown := sorted(options.keys() - {"subdirectory", "sha256", "egg", "editable"}):
            raise BadValue(f"`#{unknown[0]}` is not understood", "Use `#subdirectory=` or `#sha256=`.")
        subdirectory, sha256 = options.get("subdirectory", "").strip("/"), options.get("sha256")
        if subdirectory and (not re.fullmatch(_PLAIN, subdirectory) or ".." in subdirectory.split("/")):
            raise BadValue(f"`{subdirectory}` is not a plain subdirectory")
        if sha256 is not None and not re.fullmatch(r"[0-9a-fA-F]{64}", sha256):
            raise BadValue("`#sha256=` takes 64 hexadecimal digits")
        url, ref = _parse_address(address) if "://" in address else (_parse_path(address), None)
        link = cls(url, ref, subdirectory or None, sha256 and sha256.lower(), "editable" in options)
        if link.is_folder and subdirectory:
            link = cls(f"{url}/{subdirectory}", None, None, link.sha256, link.editable)
        link._check()
        return link

    def _check(self) -> None:
        if self.editable and not self.is_folder:
            raise BadValue("only a local folder can be editable", "Remove `-e`.")
        if self.subdirectory and (self.url.startswith(".") or self.filename.endswith(".whl")):
            raise BadValue("installers take no `#subdirectory=` after a wheel or a relative path to an archive")
        if self.sha256 and not self.filename:
            raise BadValue("only a file has a `#sha256=`")
        if not (self.is_git or self.is_local or self.filename):
            hint = "For a repository, write `git+` before the address."
            raise BadValue(f"{self.url} names neither a wheel nor a source archive", hint)
        if self.filename and not re.fullmatch(r"[\w.+!-]+", self.filename, re.ASCII):
            raise BadValue(f"`{self.filename}` is not a plain file name")

    @property
    def is_git(self) -> bool:
        return self.url.startswith("git+")

    @property
    def is_local(self) -> bool:
        return self.url.startswith((".", "file:"))

    @property
    def is_folder(self) -> bool:
        return self.is_local and not self.filename

    @property
    def filename(self) -> str:
        """Empty for a repository or a folder."""
        name = unquote(self.url.rpartition("/")[2])
        return name if name.endswith((".whl", *ARCHIVES)) and not self.is_git else ""

    def locate(self, home: Path) -> Path:
        """Return the path of a local link. `home` is the spec's folder."""
        # Windows has file:///C:/folder.
        return home / re.sub(r"^/(?=[A-Za-z]:/)", "", unquote(urlsplit(self.url).path))

    def __str__(self) -> str:
        values = {"sha256": self.sha256, "subdirectory": self.subdirectory}
        options = [f"{key}={value}" for key, value in values.items() if value]
        if self.editable:
            options.append("editable")
        fragment = "&".join(options)
        address = f"{self.url}@{self.ref}" if self.ref else self.url
        return f"{address}#{fragment}" if fragment else address


def parse_page_address(text: str) -> str:
    """Return the address of an index or of a page of links."""
    if _split(text).scheme not in ("http", "https"):
        raise BadValue("an index is an http or https address", "Write it as https://example.org/simple.")
    return _quote(text.partition("#")[0])


def _split(text: str) -> SplitResult:
    try:
        parts = urlsplit(text)
        valid = parts.port != 0 and bool(parts.hostname or parts.scheme.endswith("file"))
    except ValueError:
        valid = False
    if not valid:
        raise BadValue("the address is malformed", f"If it holds credentials, take them out. {_LOGINS}")
    if parts.password is not None or (parts.username and parts.scheme != "git+ssh") or "${" in text:
        raise BadValue("the address holds credentials or variables, which would end up in the lock", _LOGINS)
    if parts.query:
        raise BadValue("the address has a query, which may be a token and would end up in the lock", _LOGINS)
    return parts


def _parse_address(text: str) -> tuple[str, str | None]:
    parts = _split(text)
    if not re.fullmatch(r"https?|file|git\+(https?|file|ssh|git)", parts.scheme):
        message = f"`{parts.scheme}` addresses cannot be locked"
        raise BadValue(message, "Use https, git+https, git+ssh or a path.", "unsupported")
    path, at, ref = parts.path.rpartition("@")
    if not (at and parts.scheme.startswith("git+")):
        path, ref = parts.path, ""
    elif not re.fullmatch(r"\w[\w.+/-]*", ref := unquote(ref), re.ASCII):
        raise BadValue(f"`{ref}` is not a branch, tag or commit")
    return _quote(f"{parts.scheme}://{parts.netloc}{path.rstrip('/')}"), ref or None


def _parse_path(text: str) -> str:
    text = text.replace("\\", "/").removeprefix("file:")
    if not text.strip("/"):
        raise BadValue("the path names no file or project", "Write `.` for the spec's own folder.")
    if re.match(r"/|[A-Za-z]:/", text):
        return f"file:///{quote(text.strip('/'), safe='/:')}"
    if not re.fullmatch(_PLAIN, text):
        hint = "Write it from the spec's folder, as `./libs/tool`, with letters, digits and . _ + , = - only."
        raise BadValue("the path has characters that installers read differently", hint)
    parts = [part for part in text.split("/") if part not in ("", ".")]
    return "/".join(parts if parts[:1] == [".."] else [".", *parts])


def _quote(url: str) -> str:
    return quote(url, safe="%/:+@,~![]=")
