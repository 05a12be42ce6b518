"""Who may talk to the studio, and what its page may do."""

import secrets

from aiohttp import web
from aiohttp.typedefs import Handler


class Guards:
    """The token is the first part of every path. A cookie would also go to every other local server."""

    def __init__(self, port: int) -> None:
        self.token = secrets.token_urlsafe(24)
        #: Lets the editor add its style sheet.
        self.nonce = secrets.token_urlsafe(16)
        self._hosts = [f"{name}{'' if port == 80 else f':{port}'}" for name in ("127.0.0.1", "localhost")]

    @web.middleware
    async def admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        if host not in self._hosts:
            raise web.HTTPForbidden(text="The studio answers only as 127.0.0.1 or localhost.")
        # A browser leaves the origin out of a plain visit, but never out of a websocket.
        if origin != f"http://{host}" and (origin is not None or "Upgrade" in request.headers):
            raise web.HTTPForbidden(text="The studio answers only its own page.")
        token = request.raw_path.removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(token.encode(errors="replace"), self.token.encode()):
            raise web.HTTPForbidden(
                text="Open the address that 'akpy studio' printed. It is new at each run."
            )
        return await handler(request)

    async def add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        policy = (
            "default-src 'none'",
            "script-src 'self'",
            f"style-src 'self' 'nonce-{self.nonce}'",
            "img-src 'self' data:",
            "font-src 'self'",
            f"connect-src 'self' {' '.join(f'ws://{host}' for host in self._hosts)}",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            # With these two, no string can become markup.
            "require-trusted-types-for 'script'",
            "trusted-types 'none'",
        )
        response.headers.update(
            {
                "Content-Security-Policy": "; ".join(policy),
                "Cross-Origin-Opener-Policy": "same-origin",
                "Cross-Origin-Resource-Policy": "same-origin",
                "Referrer-Policy": "no-referrer",
                "X-Content-Type-Options": "nosniff",
            }
        )
        response.headers.setdefault("Cache-Control", "no-store")
