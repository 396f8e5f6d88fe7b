"""Who may ask, and what a browser may do with the answer."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.utils import redirect
from werkzeug.wrappers import Request, Response

LOOPBACK = "127.0.0.1"
_HTTP_PORT = 80
_NOTHING_ELSE = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; img-src data:"
REPORT_POLICY = f"{_NOTHING_ELSE}; style-src 'unsafe-inline'; form-action 'none'"
HEADERS = {
    "Content-Security-Policy": f"{_NOTHING_ELSE} 'self'; style-src 'self'; script-src 'self'; "
    "media-src 'self'; connect-src 'self'; form-action 'self'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under no-referrer a browser would also blank the Origin of our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = (
    "This page opens only from the address that 'asdscreen serve' printed. "
    "Copy all of it into the address bar.\n"
)


def _secret() -> str:
    return secrets.token_hex(20)


@dataclass
class Guard:
    """Lets a request through only if it has our host, comes from our page and holds the token.

    The token starts every path. A cookie would not do: browsers send it to every port of a host.

    Attributes
    ----------
    ticket
        Leads to the token once. A browser is started with it, since other users of the machine
        can read a program's arguments.
    """

    app: WSGIApplication
    token: str = field(default_factory=_secret)
    ticket: str = field(default_factory=_secret)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return self._route(environ)(environ, start_response)

    def _route(self, environ: WSGIEnvironment) -> WSGIApplication:
        given, slash, rest = environ["PATH_INFO"].removeprefix("/").partition("/")
        if _is_from_our_page(Request(environ)):
            if secrets.compare_digest(given.encode(), self.token.encode()):
                environ |= {"SCRIPT_NAME": f"/{given}", "PATH_INFO": slash + rest}
                return self.app
            if secrets.compare_digest(given.encode(), self.ticket.encode()):
                self.ticket = _secret()
                return redirect(f"/{self.token}/")
        return Response(_REFUSAL, 403, HEADERS)


def _is_from_our_page(request: Request) -> bool:
    port = int(request.environ["SERVER_PORT"])
    suffix = "" if port == _HTTP_PORT else f":{port}"
    host = request.headers.get("Host", "").lower()
    return (
        host in (LOOPBACK + suffix, f"localhost{suffix}")
        and request.origin in (None, f"http://{host}")
        and request.headers.get("Sec-Fetch-Site") in (None, "none", "same-origin")
    )
