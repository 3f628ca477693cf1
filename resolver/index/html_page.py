"""An HTML page's links, as the entries that its JSON form would have."""

from __future__ import annotations

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin

from resolver.net.settings import make_public


def read_links(url: str, text: str) -> tuple[str, list[dict[str, object]]]:
    """Return the address that the links start from, and the entries. Raise ValueError."""
    parser = _LinkParser(url)
    try:
        parser.feed(text)
        parser.close()
    except AssertionError as cause:
        raise ValueError("it is not HTML") from cause
    return parser.base, parser.entries


def is_empty_listing(text: str) -> bool:
    words = re.sub(r"<[^<>]*>", "", text).strip().lower()
    is_bare = "<" in text and not words
    return (is_bare or "links for" in words) and not re.search(r"<(form|script)\b", text, re.IGNORECASE)


class _LinkParser(HTMLParser):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.base = url
        self.entries: list[dict[str, object]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        found = dict(attrs)
        href = found.get("href")
        if href and tag == "base":
            self.base = make_public(urljoin(self.base, href))
        elif href and tag == "a":
            url, _, fragment = href.partition("#")
            sidecar = found.get("data-core-metadata") or found.get("data-dist-info-metadata") or "false"
            entry: dict[str, object] = {
                "filename": unquote(url.partition("?")[0].rpartition("/")[2]),
                "url": url,
                "hashes": _parse_hashes(fragment),
                "requires-python": found.get("data-requires-python"),
                "yanked": found.get("data-yanked") or "data-yanked" in found,
                "upload-time": found.get("data-upload-time"),
                "core-metadata": _parse_hashes(sidecar) or sidecar != "false",
            }
            self.entries.append(entry)


def _parse_hashes(text: str) -> dict[str, str] | None:
    name, _, digest = text.partition("=")
    return {name: digest} if name == "sha256" else None
