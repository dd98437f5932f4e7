"""The HTTP server of a human player's session: loopback only, authenticated by a URL token."""

import logging
import secrets
from collections.abc import Callable
from threading import Event, Lock, Thread
from typing import Any, Literal, Self

import msgspec
from flask import Flask, Response, abort, jsonify, request
from werkzeug.serving import make_server

from ..errors import InputError
from .orders import Order
from .page import render_html
from .session import Session
from .session_view_model import build_session_view_model

LOOPBACK_ADDRESS = "127.0.0.1"
MAX_REQUEST_BYTES = 4096


class ClientRequest(msgspec.Struct, rename="camel"):
    """The body of a POST from static/client.js."""

    revision: int  # of the client's view model, which detects a stale page
    action: Literal["order", "hint", "step", "run-to-night", "undo", "check", "quit"]
    unit_id: int | None = None
    cell: int | None = None
    order_name: str | None = None
    target: int | None = None


class Server:
    """Serves from a thread for the duration of a `with` block. `save` is called after each turn."""

    def __init__(self, session: Session, save: Callable[[], None]) -> None:
        self.quit = Event()
        self._session, self._save = session, save
        self._save_error = ""
        self._revision = 0  # the number of requests that may have changed the session
        self._token = secrets.token_urlsafe(24)
        self._lock = Lock()
        app = Flask(__name__, static_folder=None)
        app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
        app.before_request(self._authorize_request)
        app.get("/")(self._handle_get)
        app.post("/")(self._handle_post)
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self._server = make_server(LOOPBACK_ADDRESS, 0, app, threaded=True)
        self._host = f"{LOOPBACK_ADDRESS}:{self._server.server_port}"
        self.url = f"http://{self._host}/?token={self._token}"

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._lock.acquire()  # never released: the current request ends, and no other starts

    def _authorize_request(self) -> None:
        origin = f"http://{self._host}"
        if (
            request.headers.get("Host") != self._host
            # Browsers send no Origin header on navigation, and always one with a POST.
            or request.headers.get("Origin", origin if request.method == "GET" else "") != origin
            or not secrets.compare_digest(
                request.args.get("token", "").encode(), self._token.encode()
            )
        ):
            abort(403, "Open the address that `lamplighter play` printed.")

    def _handle_get(self) -> Response:
        with self._lock:
            page = render_html(self._build_view_model())
        return Response(page, headers={"Cache-Control": "no-store", "X-Frame-Options": "DENY"})

    def _handle_post(self) -> Response:
        try:
            client_request = msgspec.json.decode(request.get_data(), type=ClientRequest)
            if client_request.action == "quit":
                with self._lock:
                    self._try_save()
                response = jsonify(saveError=self._save_error)
                if not self._save_error:
                    response.call_on_close(self.quit.set)
                return response
            with self._lock:
                if client_request.revision != self._revision:
                    abort(409)
                if client_request.action == "check":
                    return Response()
                previous_turn, error_message = self._session.runner.game.turn, ""
                self._revision += 1
                try:
                    self._apply_request(client_request)
                except (InputError, OSError) as error:
                    error_message = str(error)
                runner = self._session.runner
                if runner.game.turn != previous_turn or runner.is_finished:
                    self._try_save()
                view_model = self._build_view_model(
                    min(previous_turn, runner.game.turn), error_message
                )
                response = Response(msgspec.json.encode(view_model), mimetype="application/json")
            response.call_on_close(self._precompute_commands)
            return response
        except msgspec.DecodeError as error:
            return Response(str(error), 400, mimetype="text/plain")

    def _build_view_model(self, start_index: int = 0, error_message: str = "") -> dict[str, Any]:
        view_model = build_session_view_model(self._session, start_index)
        view_model["humanPlayer"] |= {
            "revision": self._revision,
            "errorMessage": error_message or self._save_error,
        }
        return view_model

    def _precompute_commands(self) -> None:
        with self._lock:
            self._session.precompute_commands()

    def _apply_request(self, client_request: ClientRequest) -> None:
        session = self._session
        order = (
            Order(client_request.order_name, client_request.target)
            if client_request.order_name
            else None
        )
        match client_request.action:
            case "order" if client_request.unit_id is not None:
                session.set_unit_order(client_request.unit_id, order)
            case "order" if client_request.cell is not None:
                session.set_tile_order(client_request.cell, order)
            case "hint":
                session.request_hint()
            case "step":
                session.step()
            case "run-to-night":
                session.run_to_night()
            case "undo":
                session.undo_turn()

    def _try_save(self) -> None:
        """Keeps the game in memory after a failure, so that the player can free disk space."""
        try:
            self._save()
            self._save_error = ""
        except OSError as error:
            self._save_error = f"The game is not saved: {error}"
