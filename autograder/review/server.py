"""Put the desk together, and listen on this machine only."""

import logging
import socket
import sqlite3
from pathlib import Path
from secrets import token_hex
from threading import Thread

from flask import Flask, Response, g, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from waitress.server import BaseWSGIServer, create_server
from werkzeug.exceptions import HTTPException

from autograder.errors import Refusal
from autograder.gradebook import Gradebook
from autograder.gradebook.log import Conflict
from autograder.reports.blocks import visible
from autograder.reports.pages import add_parts
from autograder.review.changes import Replaced, changes
from autograder.review.descriptions import describe
from autograder.review.desk import Desk, desk
from autograder.review.guard import HEADERS, Guard
from autograder.review.pages import PAGES

USUAL_PORT = 8642
MOST_BYTES = 1_000_000
"""In one request."""


def open_server(folder: Path, port: int | None) -> tuple[BaseWSGIServer, str]:
    """A server that is ready to run, and its address."""
    shared, token = Desk(folder), token_hex(16)
    with Gradebook(folder) as book:
        shared.classroom.standings(book)
        listener = _listen(port)
        shared.pairing.ranking(book)
    Thread(target=shared.classroom.keep_up, args=[folder], daemon=True).start()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short queue is no news
    app = Guard(create_app(shared), token)
    server = create_server(app, sockets=[listener], max_request_body_size=MOST_BYTES)
    assert isinstance(server, BaseWSGIServer)
    return server, f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/"


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError:
        if port is None:
            return _listen(0)
        raise Refusal(f"Port {port} is taken or not allowed. Choose another --port.") from None


def create_app(shared: Desk) -> Flask:
    app = Flask(__package__)
    app.extensions["desk"] = shared
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    add_parts(app.jinja_env)
    app.jinja_env.globals["desk"] = desk
    app.add_template_filter(describe)
    app.add_template_filter(shared.clock)
    for blueprint in (*PAGES, changes):
        app.register_blueprint(blueprint)
    for kind in (Refusal, sqlite3.DatabaseError, HTTPException):
        app.register_error_handler(kind, _explain)
    app.after_request(_protect)
    app.teardown_request(_close_book)
    return app


def _explain(error: Exception) -> ResponseReturnValue:
    """`overrule` holds the fields with which a stale form would be accepted after all."""
    message, status = str(error), 400
    match error:
        case Conflict(change=change):
            message = f"In the meantime, {visible(change.author)} {describe(change, names=False)}"
            current = desk.book.log.current(change.decision)
            return {
                "message": message,
                "overrule": {"replacing": current.id if current else 0},
            }, 409
        case Replaced(work=work):
            return {"message": message, "overrule": {"work": work}}, 409
        case HTTPException(code=404):
            message, status = "This isn't in the gradebook, or not since the last regrade.", 404
        case HTTPException(code=int(code)):
            status = code
        case sqlite3.DatabaseError():
            message, status = f"The gradebook says: {error}. Put that right, and try again.", 503
    if request.method == "POST":
        return {"message": message}, status
    return render_template("problem.html", problem=message), status


def _protect(response: Response) -> Response:
    if response.mimetype == "text/html":
        response.set_data(visible(response.get_data(as_text=True)))
    for name, value in HEADERS.items():
        response.headers.setdefault(name, value)
    return response


def _close_book(error: BaseException | None) -> None:
    if book := g.pop("book", None):
        book.close()
