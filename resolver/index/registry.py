"""Asking an image registry for the digest of a tag, through the OCI distribution API."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from resolver.findings import Outage, Refusal, error
from resolver.matrix.images import Reference
from resolver.net.http import Http, Response, format_url, read_body, report_unexpected
from resolver.net.registry_logins import HUB, find_login
from resolver.net.settings import Addresses, Certificates, get_origin

_HUB_API = "registry-1.docker.io"
_MANIFESTS = (
    "application/vnd.oci.image.index.v1+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.docker.distribution.manifest.v2+json",
)
_LIMIT = 4 << 20
#: A login, or a bearer token.
_Authority = tuple[str, str] | str | None


def pin_digest(reference: Reference, platform: str, certificates: Certificates) -> Reference:
    """Return the reference with the digest that its registry has for it now. A list of images must have `platform`."""
    registry = reference.registry or HUB
    repository = f"library/{reference.repository}" if registry == HUB and "/" not in reference.repository else None
    # As Docker does, only this machine is spoken to without TLS.
    scheme = "http" if re.fullmatch(r"(localhost|127(\.[0-9]+){3})(:[0-9]+)?", registry) else "https"
    root = f"{scheme}://{_HUB_API if registry == HUB else registry}/v2/{repository or reference.repository}"
    url = f"{root}/manifests/{reference.digest or reference.tag or 'latest'}"

    response, manifest = _get(url, None, certificates)
    if response.status_code == 401:
        response, manifest = _get(url, _authorise(response, find_login(registry), certificates), certificates)
    if response.status_code == 404:
        raise Refusal(error("no-image", f"{registry} has no image {reference}", "Name another with `--base`."))
    if response.status_code in (401, 403):
        message = f"{registry} does not show {reference}: it does not exist, or needs a login"
        raise Outage(error("registry-failed", message, f"Check the name, or run `docker login {registry}`."))
    if response.status_code != 200:
        raise report_unexpected(response)

    digest = f"sha256:{hashlib.sha256(manifest).hexdigest()}"
    if (reference.digest or response.headers.get("Docker-Content-Digest", digest)) != digest:
        raise _report_garbled(url, "a manifest that does not match its digest")
    platforms = _list_platforms(url, manifest)
    if platforms and platform not in platforms:
        message = f"{reference} has no image for {platform}, only for {', '.join(platforms)}"
        raise Refusal(error("no-image", message, "Name another with `--base`."))
    return replace(reference, digest=digest)


def _get(url: str, authority: _Authority, certificates: Certificates) -> tuple[Response, bytes]:
    """Fetch an address. `authority` goes to this host alone, whatever the redirects."""
    logins = {get_origin(url): authority} if isinstance(authority, tuple) else {}
    tokens = {get_origin(url): authority} if isinstance(authority, str) else {}
    http = Http(Addresses(certificates=certificates, logins=logins), tokens=tokens)
    accept = {"Accept": ", ".join((*_MANIFESTS, "application/json"))}
    return http.request(url, lambda response: (response, read_body(response, _LIMIT)), accept)


def _authorise(challenge: Response, login: tuple[str, str] | None, certificates: Certificates) -> _Authority:
    kind, _, rest = challenge.headers.get("WWW-Authenticate", "").partition(" ")
    if kind.lower() != "bearer":
        return login
    fields = dict(re.findall(r'(\w+)="([^"]*)"', rest))
    realm = fields.get("realm", "")
    if not realm.startswith(("https://", challenge.url.partition("//")[0] + "//")):
        raise _report_garbled(challenge.url, "no safe address to get a token from")
    query = urlencode({key: fields[key] for key in ("service", "scope") if key in fields})
    response, answer = _get(f"{realm}{'&' if '?' in realm else '?'}{query}", login, certificates)
    if response.status_code in (401, 403):
        return None
    document = _parse_document(realm, answer)
    token = document.get("token") or document.get("access_token")
    if not (isinstance(token, str) and re.fullmatch("[!-~]+", token)):
        raise _report_garbled(realm, "no token")
    return token


def _list_platforms(url: str, manifest: bytes) -> list[str]:
    """Return a manifest's platforms. A single image's does not say, and gives none."""
    document = _parse_document(url, manifest)
    try:
        if document["schemaVersion"] == 2:
            found = (each["platform"] for each in document.get("manifests", ()) if "platform" in each)
            return sorted({f"{each['os']}/{each['architecture']}" for each in found} - {"unknown/unknown"})
    except (KeyError, TypeError):
        pass
    raise _report_garbled(url, "no image manifest")


def _parse_document(url: str, text: bytes) -> dict[str, Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict):
        raise _report_garbled(url, "no JSON object")
    return document


def _report_garbled(url: str, what: str) -> Outage:
    return Outage(error("registry-failed", f"{format_url(url)} answered with {what}"))
