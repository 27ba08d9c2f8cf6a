"""Serves the pages to one person: on loopback, under a secret, and to no other site."""

import gc
import logging
import secrets
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Flask, Response, abort, request
from werkzeug.serving import make_server

from autograder.errors import UserError
from autograder.gradebook.origin import read_origin
from autograder.output import finish_updating
from autograder.review.desk import Desk
from autograder.review.follower import Follower
from autograder.review.routes import routes

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; script-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Referrer-Policy": "same-origin",  # With none at all, a browser would hide its Origin too.
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache, private",
}


def serve(
    marks: Path, port: int, release: Path | None, overrides: Path | None, say: Callable[[str], None]
) -> None:
    finish_updating(marks)
    origin = read_origin(marks)
    release, overrides = (
        release or origin.release_folder(marks),
        overrides or origin.overrides_file(marks),
    )
    if origin.overrides and not overrides.exists():
        raise UserError(
            f"The decisions were in {overrides}. Say where they are now, with --overrides."
        )
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise UserError(
            f"Port {port} cannot be used: {error.strerror}. Leave out --port."
        ) from None
    with listener, TemporaryDirectory(prefix="autograder-") as scratch:
        desk = Desk(marks, release, overrides, Path(scratch))
        desk.rows()
        gc.freeze()  # Looking through a large class for garbage would hold up a page.
        follower, secret = (
            Follower(marks, release, overrides, desk.frozen),
            secrets.token_urlsafe(24),
        )
        port = listener.getsockname()[1]
        app = _app(desk, follower, secret, port)
        logging.getLogger("werkzeug").disabled = True  # Its log would hold the secret.
        server = make_server("127.0.0.1", port, app, threaded=True, fd=listener.fileno())
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            say(f"Open http://127.0.0.1:{port}/{secret}/")
            say("Keep that address private. Decisions are saved at once. To stop, press Ctrl-C.")
            server.serve_forever()
        follower.finish()
    if follower.problem:
        raise UserError(f"Your decisions are saved, but the reports lack them. {follower.problem}")
    say(f"The reports in {marks} have every decision.")


def _app(desk: Desk, follower: Follower, secret: str, port: int) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config.update(MAX_CONTENT_LENGTH=5_000_000, MAX_FORM_MEMORY_SIZE=5_000_000)
    app.register_blueprint(routes(desk, follower, threading.Lock()), url_prefix=f"/{secret}")

    @app.before_request
    def refuse_strangers() -> None:
        given, host = request.path.split("/")[1], request.headers.get("Host", "")
        is_ours = (
            secrets.compare_digest(given.encode(errors="replace"), secret.encode())
            and host in (f"127.0.0.1:{port}", f"localhost:{port}")
            and request.headers.get("Origin", f"http://{host}") == f"http://{host}"
            and request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        )
        if not is_ours:
            abort(403, "Use the whole address that `autograder review` printed.")

    @app.after_request
    def with_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app
