"""Index addresses from flags, the environment and pip's settings, with credentials kept apart."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlsplit, urlunsplit

from resolver.findings import InvalidInput, error
from resolver.folders import expand_home
from resolver.net.pip_settings import read_pip_settings

TORCH_INDEX = "https://download.pytorch.org/whl"


def make_public(url: str) -> str:
    """Return the address without credentials or fragment, and with nothing that a requirements file would act on."""
    parts = urlsplit(url)
    bare = urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, parts.query, ""))
    return quote(bare, safe="%/:?&=+@,~![]")


def get_origin(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}".lower()


@dataclass(frozen=True)
class Certificates:
    """The certificate files that the user's settings name, as absolute paths."""

    #: A file or folder of authorities to trust, besides the system's.
    ca_bundle: str | None = None
    #: A certificate with its key, for a server that asks who is calling.
    client_cert: str | None = None

    @classmethod
    def from_settings(cls, pip: Mapping[str, str]) -> Certificates:
        bundles = [pip.get("cert"), *map(os.environ.get, ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE"))]
        files = (next(filter(None, bundles), None), pip.get("client-cert"))
        return cls(*(str(expand_home(file).absolute()) if file else None for file in files))

    def to_installer_variables(self) -> dict[str, str]:
        """Return the environment variables that give pip and uv the same certificates."""
        variables = {}
        if self.ca_bundle:
            variables["PIP_CERT"] = self.ca_bundle
            variables["SSL_CERT_DIR" if Path(self.ca_bundle).is_dir() else "SSL_CERT_FILE"] = self.ca_bundle
        if self.client_cert:
            variables["PIP_CLIENT_CERT"] = variables["SSL_CLIENT_CERT"] = self.client_cert
        return variables


@dataclass
class Addresses:
    #: The main index, where a flag or ENVRESOLVE_INDEX_URL names one.
    named: str | None = None
    from_pip: str | None = None
    torch_named: str | None = None
    certificates: Certificates = field(default_factory=Certificates)
    #: pip's own `proxy`, which comes before the environment's.
    proxy: str | None = field(default=None, repr=False)
    #: How many seconds a server may stay silent.
    timeout: float = 20
    logins: dict[str, tuple[str, str]] = field(default_factory=dict, repr=False)

    @classmethod
    def find(cls, index: str | None = None, torch_index: str | None = None) -> Addresses:
        pip = read_pip_settings()
        found = cls(certificates=Certificates.from_settings(pip))
        if text := os.environ.get("ENVRESOLVE_TIMEOUT"):
            if not re.fullmatch(r"[0-9]{1,5}(\.[0-9]+)?", text.strip()) or not float(text):
                raise InvalidInput(error("bad-value", f"ENVRESOLVE_TIMEOUT is `{text}`, not a number of seconds"))
            found.timeout = float(text)
        if proxy := pip.get("proxy"):
            found.proxy = proxy if "://" in proxy else f"http://{proxy}"
        # pip's further indexes are not searched, but their credentials serve a package that is bound to one.
        for url in pip.get("extra-index-url", "").split():
            with contextlib.suppress(InvalidInput):
                found.take_login(url, "")
        for url in os.environ.get("ENVRESOLVE_LOGINS", "").split():
            found.take_login(url, "an entry of ENVRESOLVE_LOGINS")
        if named := index or os.environ.get("ENVRESOLVE_INDEX_URL"):
            found.named = found.take_login(named, "the main index")
        elif pip.get("index-url"):
            found.from_pip = found.take_login(pip["index-url"], "pip's index-url")
        if named := torch_index or os.environ.get("ENVRESOLVE_TORCH_INDEX_URL"):
            found.torch_named = found.take_login(named, "PyTorch's index")
        return found

    def with_fallback(self, index: str | None, torch_index: str | None) -> Addresses:
        """Return these with an earlier lock's indexes where none is named now, since the default could hold strangers'
        packages.
        """
        return replace(self, named=self.named or index, torch_named=self.torch_named or torch_index)

    @property
    def torch(self) -> str:
        return self.torch_named or TORCH_INDEX

    @cached_property
    def main(self) -> str:
        return self.named or self.from_pip or _get_default_index()

    def locate_main_page(self, name: str) -> str:
        return f"{self.main}/{name}/"

    def locate_torch_page(self, folder: str, name: str) -> str:
        return f"{self.torch}/{folder}/{name}/"

    def get_host(self, setting: str, default: str) -> str:
        """Return an extension's own host, or the mirror that its setting names."""
        return self.take_login(os.environ.get(setting) or default, setting)

    def with_login(self, url: str) -> str:
        """Return the address with its credentials. That is only for handing to an installer."""
        login = self.logins.get(get_origin(url))
        return url.replace("://", f"://{quote(login[0], '')}:{quote(login[1], '')}@", 1) if login else url

    def take_login(self, url: str, what: str) -> str:
        """Return the address without its credentials, which are kept for its host. `what` names it in an error."""
        try:
            parts = urlsplit(url.strip())
            valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.query
        except ValueError:
            valid = False
        if not valid:
            # The address is not shown: a malformed one can hold a password where no parser would find it.
            hint = "Write it as https://example.org/simple, with no query."
            raise InvalidInput(error("bad-index", f"the address of {what} is not an http or https URL", hint))
        if parts.username:
            self.logins[get_origin(url.strip())] = (unquote(parts.username), unquote(parts.password or ""))
        return make_public(url.strip()).rstrip("/")


def _get_default_index() -> str:
    # The import waits until no setting has named an index. distlib's constant is the address of that index's other API.
    from distlib.index import DEFAULT_INDEX

    return urljoin(str(DEFAULT_INDEX), "/simple")
