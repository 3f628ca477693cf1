"""Sending one request over requests, with what many parallel ones can share worked out once."""

from __future__ import annotations

import re
import socket
import ssl
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests
import truststore
import urllib3
from requests.adapters import HTTPAdapter

from resolver import __version__
from resolver.findings import Outage, error
from resolver.net.settings import Addresses, Certificates, get_origin
from resolver.net.workers import Once

_REDIRECTS = 10
_DEFAULT_PORTS = {"http": 80, "https": 443}
# Seconds that the search for a host's IP address waits on each.
_ADDRESS_TIMEOUT = 2


class Transport:
    #: What a request, or reading its body, can raise.
    FAULTS = (requests.RequestException, urllib3.exceptions.HTTPError)

    def __init__(self, addresses: Addresses, connections: int, tokens: Mapping[str, str]) -> None:
        self._logins, self._tokens, self._proxy = addresses.logins, tokens, addresses.proxy
        self._adapter = _Adapter(addresses.certificates, connections)
        self._timeouts = (min(10, addresses.timeout), addresses.timeout)
        self._once = Once()

    def send(self, method: str, url: str, headers: Mapping[str, str]) -> requests.Response:
        """Send a request and follow its redirects.

        Each address gets the credentials and proxy of its own host, and no other's.
        """
        sent = {"User-Agent": f"envresolve/{__version__}", "Accept-Encoding": "gzip", "Accept": "*/*", **headers}
        for _ in range(_REDIRECTS):
            login, proxies = self._find_route(get_origin(url))
            request = requests.Request(method, url, sent, auth=login).prepare()
            if token := self._tokens.get(get_origin(url)):
                request.headers["Authorization"] = f"Bearer {token}"
            response = self._adapter.send(request, stream=True, timeout=self._timeouts, proxies=proxies)
            if not response.is_redirect:
                return response
            response.close()
            try:
                url = urljoin(url, response.headers["Location"])
            except ValueError as cause:
                raise requests.exceptions.InvalidURL("it redirects to an invalid address") from cause
            if not url.lower().startswith(("http://", "https://")):
                raise requests.exceptions.InvalidURL("it redirects to an address that is not http or https")
        raise requests.TooManyRedirects(f"more than {_REDIRECTS} redirects")

    @staticmethod
    def is_no_connection(cause: Exception) -> bool:
        reason = getattr(cause.args[0], "reason", None) if cause.args else None
        kinds = (requests.ConnectTimeout, requests.exceptions.ProxyError)
        return isinstance(cause, kinds) or isinstance(reason, urllib3.exceptions.NewConnectionError)

    @staticmethod
    def is_lasting(cause: Exception) -> bool:
        return isinstance(
            cause, (requests.exceptions.SSLError, requests.TooManyRedirects, requests.exceptions.InvalidURL)
        )

    @staticmethod
    def describe_failure(cause: BaseException) -> str:
        """Return the innermost cause, since the layers above it only repeat the address."""
        while (inner := cause.__cause__ or cause.__context__) is not None:
            cause = inner
        text = getattr(cause, "strerror", None) or str(cause) or type(cause).__name__
        return re.sub(r"(?<=//)[^/\s]*@|(?<=\S)\?[^\s'\")]*", "", text)

    def _find_route(self, host: str) -> tuple[tuple[str, str] | None, dict[str, str]]:
        def find() -> tuple[tuple[str, str] | None, dict[str, str]]:
            login = self._logins.get(host) or requests.utils.get_netrc_auth(host)
            return login, {"all": self._proxy} if self._proxy else requests.utils.get_environ_proxies(host)

        return self._once.run(host, find)


class _Adapter(HTTPAdapter):
    """All connections share one SSL context, and one look-up of each host name.

    Left alone, requests loads the certificates and looks the name up for each connection. Name servers drop some of
    such a burst of queries, and a dropped query waits five seconds.
    """

    def __init__(self, certificates: Certificates, connections: int) -> None:
        super().__init__(pool_maxsize=connections + 1)
        self._certificates = certificates
        self._once = Once()

    def get_connection_with_tls_context(self, request: Any, verify: Any, proxies: Any = None, cert: Any = None) -> Any:
        """Return the pool of the host's IP address. The certificate and the Host header still go by its name."""
        if requests.utils.select_proxy(request.url, proxies):
            return super().get_connection_with_tls_context(request, verify, proxies, cert)
        host, pool = self.build_connection_pool_key_attributes(request, verify, cert)
        name, scheme = host["host"], host["scheme"]
        port = host["port"] or _DEFAULT_PORTS[scheme]
        address = self._once.run((name, port), lambda: _find_ip_address(name, port))
        authority = urlsplit(request.url).netloc.rpartition("@")[2]
        request.headers["Host"] = authority.removesuffix(f":{_DEFAULT_PORTS[scheme]}")
        return self.poolmanager.connection_from_host(address, port, scheme, {**pool, "server_hostname": name})

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        host, pool = super().build_connection_pool_key_attributes(request, True, cert)
        if host["scheme"] != "https":
            return host, pool
        return host, {**pool, "ssl_context": self._once.run("context", self._make_context)}

    def cert_verify(self, conn: Any, url: str, verify: Any, cert: Any) -> None:
        """Do nothing, since the shared context verifies certificates and host names."""

    def _make_context(self) -> ssl.SSLContext:
        """Trust what pip trusts: the system's certificates, and the user's bundle or else certifi's."""
        context = _make_system_context()
        bundle = self._certificates.ca_bundle or requests.utils.DEFAULT_CA_BUNDLE_PATH
        try:
            if Path(bundle).is_dir():
                context.load_verify_locations(capath=bundle)
            else:
                context.load_verify_locations(cafile=bundle)
        except OSError as cause:
            raise Outage(error("index-failed", f"the CA bundle {bundle} cannot be loaded: {cause}")) from cause
        if client_cert := self._certificates.client_cert:
            try:
                # With no password given, OpenSSL would stop to ask for one on the terminal.
                context.load_cert_chain(client_cert, password="")
            except OSError as cause:
                message = f"the client certificate {client_cert} cannot be loaded: {cause}"
                hint = "pip's `client-cert` names one PEM file, with the certificate and its unencrypted key."
                raise Outage(error("index-failed", message, hint)) from cause
        return context


def _find_ip_address(name: str, port: int) -> str:
    """Return the host's first IP address that answers. If none does, return its name, for the request to say why."""
    try:
        with socket.create_connection((name, port), _ADDRESS_TIMEOUT) as connection:
            return socket.getnameinfo(connection.getpeername(), socket.NI_NUMERICHOST)[0]
    except (OSError, UnicodeError):
        return name


def _make_system_context() -> ssl.SSLContext:
    """Return a context that trusts the operating system's certificates."""
    if sys.platform != "linux":
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # Linux's store is OpenSSL's own. truststore would read it again for each connection, one connection at a time.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    return context
