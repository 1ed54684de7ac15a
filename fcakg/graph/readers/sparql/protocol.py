"""The SPARQL protocol: one query, and the bytes of its answer. urllib3 retries and redirects."""

import os
import time
from functools import cached_property
from typing import Any
from urllib.parse import parse_qs, unquote, urlencode, urljoin, urlsplit
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import HTTPError, MaxRetryError, ProtocolError, ReadTimeoutError

from fcakg import __version__
from fcakg.errors import InputError
from fcakg.graph.readers.sparql.access import Access, public_name

ATTEMPTS = 5
LONGEST_WAIT = 300
_BUSY = (429, 502, 503, 504)
#: What servers say to a query that they do not understand, or fail on.
_QUERY_FAILED = (400, 422, 500, 501)
#: Answers to GET can be cached, but servers refuse long addresses.
_LONGEST_GET = 2_000


class QueryError(InputError):
    """The server failed on this query, and might answer another."""


class PartialAnswerError(QueryError):
    """The server did not finish in its own time or in ours."""


class _Retry(urllib3.Retry):
    def increment(self, *arguments: Any, **details: Any) -> Any:
        response = details.get("response")
        if response and (self.get_retry_after(response) or 0) > LONGEST_WAIT:
            raise MaxRetryError(details["_pool"], "")
        return super().increment(*arguments, **details)


#: A POST stays a POST, and the Authorization header stays with its scheme, host and port.
_RETRY = _Retry(
    total=None,
    connect=0,
    read=False,
    other=0,
    redirect=5,
    status=ATTEMPTS - 1,
    status_forcelist=_BUSY,
    allowed_methods=None,
    backoff_factor=1,
    raise_on_status=False,
)


class Client:
    """Asks one endpoint. No message shows a password, a token or the address's parameters."""

    def __init__(self, access: Access, timeout: float, contact: str | None) -> None:
        self.access, self.timeout, self.name = access, timeout, public_name(access.url)
        contact = contact or os.environ.get("FCAKG_CONTACT")
        agent = f"fcakg/{__version__}{f' ({contact})' if contact else ''} urllib3"
        self._headers = urllib3.make_headers(accept_encoding=True, user_agent=agent) | access.header

    def ask(self, query: str, accept: str) -> bytes:
        """The answer to a query, in one of some media types."""
        deadline = time.monotonic() + self.timeout
        try:
            with self._send(query, accept) as response:
                self._check(response)
                if response.retries and response.retries.history:
                    deadline = time.monotonic() + self.timeout
                pieces = []
                while piece := response.read1(1 << 20, decode_content=True):
                    pieces.append(piece)
                    if time.monotonic() > deadline:
                        raise TimeoutError
                return b"".join(pieces)
        except (ReadTimeoutError, TimeoutError):
            cause = f"no whole answer came in {self.timeout:g} s; ask for less, or raise `timeout`"
            raise PartialAnswerError(cause, file=self.name) from None
        except ProtocolError:
            raise QueryError("the connection closed before the end", file=self.name) from None
        except InputError:
            raise
        except (HTTPError, OSError, ValueError) as error:
            reason = getattr(error, "reason", None) or error
            cause = self.access.censored(str(reason.__cause__ or reason))
            raise InputError(f"no answer: {cause}", file=self.name) from None

    def close(self) -> None:
        self._pool.clear()

    @cached_property
    def _pool(self) -> urllib3.PoolManager:
        address = urlsplit(self.access.url)
        proxy = getproxies().get(address.scheme)
        if not proxy or proxy_bypass(address.netloc):
            return urllib3.PoolManager()
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        login = unquote(urllib3.util.parse_url(proxy).auth or "") or None
        headers = urllib3.make_headers(proxy_basic_auth=login)
        return urllib3.ProxyManager(proxy, proxy_headers=headers)

    def _send(self, query: str, accept: str) -> urllib3.BaseHTTPResponse:
        url, form = self.access.url, urlencode({"query": query})
        headers, posted = self._headers | {"Accept": accept}, len(form) > _LONGEST_GET
        if posted:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        else:
            url += ("&" if "?" in url else "?") + form
        return self._pool.request(
            "POST" if posted else "GET",
            url,
            body=form if posted else None,
            headers=headers,
            retries=_RETRY,
            timeout=self.timeout,
            preload_content=False,
        )

    def _check(self, response: urllib3.BaseHTTPResponse) -> None:
        status, moved, lost = response.status, "", False
        for step in response.retries.history if response.retries else ():
            if step.redirect_location:
                target = urljoin(step.url or "", step.redirect_location)
                moved = f"it has moved to {public_name(target)}; give that address"
                kept = "query" in parse_qs(urlsplit(target).query)
                lost |= not kept and (step.method == "GET" or step.status == 303)
        if lost:
            raise InputError(self.access.censored(moved), file=self.name)
        if status in (401, 403):
            cause = f"access is denied (HTTP {status}); {moved or self.access.advice}"
            raise InputError(self.access.censored(cause), file=self.name)
        if status in _BUSY:
            wait = _RETRY.get_retry_after(response)
            when = f"in {wait:,.0f} s" if wait else "later"
            raise InputError(
                f"the server is busy (HTTP {status}); try again {when}", file=self.name
            )
        if status == 206 or "X-SQL-State" in response.headers:
            cause = "the server ran out of time, and gave part of the answer; ask for less"
            raise PartialAnswerError(cause, file=self.name)
        if status != 200:
            said = self.access.censored(response.read(1 << 14).decode(errors="replace"))
            said = " ".join(said.partition("\n\nSPARQL query:")[0].split())[:300]
            cause = f"the server refused the query (HTTP {status}): {said}".rstrip(": ")
            raise (QueryError if status in _QUERY_FAILED else InputError)(cause, file=self.name)
