"""An endpoint's address and credentials, and keeping the secrets among them out of messages."""

import os
import re
from base64 import b64encode
from urllib.parse import parse_qsl, quote, quote_plus, unquote, urlsplit

from fcakg.errors import InputError

_ADDRESS = re.compile(r"(https?://)(?:([^/?#]*)@)?([^/?#\s]+)([^#]*)(.*)", re.IGNORECASE)
_VARIABLES = "FCAKG_ENDPOINT_"
#: Shorter values of parameters, as in `infer=true`, are no keys.
_SHORTEST_KEY = 6


def public_name(url: str) -> str:
    """An address without its user and parameters, which may hold a key."""
    scheme, _, rest = url.partition("?")[0].partition("://")
    return f"{scheme}://{rest.rpartition('@')[2]}"


class Access:
    """Where to ask, and as whom: by the arguments, or else the address, or else the environment."""

    def __init__(self, url: str, user: str | None, password: str | None, token: str | None) -> None:
        if not (parts := _ADDRESS.fullmatch(url.strip())):
            raise InputError("an endpoint's address starts with http:// or https://")
        scheme, login, host, path, fragment = parts.groups("")
        if "@" in path + fragment and ":" in login + host:
            raise InputError(
                "the endpoint's address is ambiguous; in its password and path, "
                "write @ as %40, / as %2F, ? as %3F and # as %23"
            )
        self.url = scheme.lower() + host + path
        if token and (user or password):
            raise InputError("give `token`, or `user` and `password`, not both")
        if login and not token:
            name, _, word = map(unquote, login.partition(":"))
            user, password = user or name, password or word
        # Without the host, they would go to whichever endpoint is asked next.
        meant = os.environ.get(_VARIABLES + "HOST", "").lower()
        if meant in (host.lower(), re.sub(r":\d+$", "", host.lower())) and not (token or password):
            token = None if user else os.environ.get(_VARIABLES + "TOKEN")
            user = user or os.environ.get(_VARIABLES + "USER")
            password = os.environ.get(_VARIABLES + "PASSWORD")

        basic = b64encode(f"{user or ''}:{password or ''}".encode()).decode()
        token = token and token.strip()
        if token and not re.fullmatch(r"[!-~]+", token):
            raise InputError("a token has no spaces, and only ASCII characters")
        proof = f"Bearer {token}" if token else f"Basic {basic}" if user or password else None
        self.header = {"Authorization": proof} if proof else {}
        self.advice = (
            "check the password or token"
            if proof
            else (
                f"give a password or token, or set {_VARIABLES}HOST={host} with {_VARIABLES}TOKEN, "
                f"or with {_VARIABLES}USER and {_VARIABLES}PASSWORD"
            )
        )
        keys = [key for _, key in parse_qsl(urlsplit(path).query) if len(key) >= _SHORTEST_KEY]
        self._secrets = [*filter(None, [proof and basic, token, password or user, *keys])]

    def censored(self, text: str) -> str:
        """What a server or a library said, without the secrets that it may repeat."""
        for secret in self._secrets:
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                text = text.replace(spelling, "***")
        return text
