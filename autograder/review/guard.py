"""Let in only those who have the printed address, and no other site.

The token is the first part of every path. A cookie wouldn't do, because browsers send the cookies
of localhost to every port, and so to any other user's server on the same machine.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from secrets import compare_digest
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment
from wsgiref.util import shift_path_info

from werkzeug import Response

# Any port, since the near end of an SSH tunnel may have another one.
_LOOPBACK = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:\d+)?", re.IGNORECASE)

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Guard:
    app: WSGIApplication
    token: str

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if not _is_from_here(environ):
            reason = "This page answers only at localhost, and never to another site."
        elif not compare_digest((shift_path_info(environ) or "").encode(), self.token.encode()):
            reason = (
                "Open the whole address that `autograder review` printed. Each run has its own."
            )
        else:
            return self.app(environ, start)
        return Response(reason, 403, HEADERS)(environ, start)


def _is_from_here(environ: WSGIEnvironment) -> bool:
    host = environ.get("HTTP_HOST", "")
    own = f"http://{host}"
    # A TA may follow a link to the address from a mail or a chat.
    is_visit = (environ["REQUEST_METHOD"], environ.get("HTTP_SEC_FETCH_MODE")) == (
        "GET",
        "navigate",
    )
    return (
        _LOOPBACK.fullmatch(host) is not None
        and environ.get("HTTP_ORIGIN", own) == own
        and (is_visit or environ.get("HTTP_SEC_FETCH_SITE", "none") in ("none", "same-origin"))
    )
