"""Serves the protocol over HTTP. Each connection has a thread, which hands its requests to the bridge's thread."""

import hmac
import json
import logging
import queue
import re
import socket
import ssl
import sys
import threading
import time
from collections.abc import Callable
from concurrent import futures
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, TypeVar
from urllib.parse import unquote

from .bridge import Bridge
from .config import Config, TlsConfig, is_loopback
from .errors import Refusal, SetupError
from .reports import Stream

log = logging.getLogger(__name__)

T = TypeVar("T")
MAX_CONNECTIONS = 64
MAX_BODY_BYTES = 2**20
ANSWER_SECONDS = 4.0
# For the TLS handshake and the first headers together.
HEADER_SECONDS = 5.0
ACTION_PATH = re.compile(r"/actions/([^/?]{1,512})")


class Listener(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = MAX_CONNECTIONS

    def __init__(self, config: Config, bridge: Bridge) -> None:
        self.token = config.token
        self.bridge = bridge
        self._tls = _tls_context(config.tls) if config.tls else None
        self._slots = threading.BoundedSemaphore(MAX_CONNECTIONS)
        # The connections that have yet to show the token, oldest first, and their deadlines.
        self._unchecked: dict[socket.socket, float] = {}
        self._lock = threading.Lock()
        self._requests: queue.Queue[tuple[Callable[[], Any], futures.Future[Any]]] = queue.Queue(MAX_CONNECTIONS)
        self.address_family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
        try:
            super().__init__((config.host, config.port), _Handler)
        except OSError as error:
            raise SetupError(f"listen: cannot use {config.host}:{config.port}: {error.strerror}") from error
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def serve_requests(self) -> None:
        """The bridge's thread calls this."""
        for _ in range(self._requests.qsize()):
            request, answer = self._requests.get_nowait()
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(request())
                except Exception as error:
                    answer.set_exception(error)

    def command(self, epoch: int, request: Callable[[], T]) -> T:
        def admitted() -> T:
            self.bridge.admit(epoch)
            return request()

        return self.hand_over(admitted)

    def hand_over(self, request: Callable[[], T]) -> T:
        answer: futures.Future[T] = futures.Future()
        try:
            self._requests.put_nowait((request, answer))
            return answer.result(ANSWER_SECONDS)
        except (queue.Full, futures.TimeoutError) as error:
            answer.cancel()
            raise Refusal(503, "the bridge is overloaded") from error

    def get_request(self) -> tuple[socket.socket, Any]:
        connection, address = super().get_request()
        if self._tls:
            connection = self._tls.wrap_socket(connection, server_side=True, do_handshake_on_connect=False)
        return connection, address

    def verify_request(self, request: Any, client_address: Any) -> bool:
        if not self._slots.acquire(blocking=False):
            with self._lock:
                if not self._unchecked:
                    return False
                self._evict(next(iter(self._unchecked)))
            if not self._slots.acquire(timeout=1):
                return False
        with self._lock:
            self._unchecked[request] = time.monotonic() + HEADER_SECONDS
        return True

    def service_actions(self) -> None:
        with self._lock:
            for connection in [each for each, deadline in self._unchecked.items() if time.monotonic() > deadline]:
                self._evict(connection)

    def _evict(self, connection: socket.socket) -> None:
        del self._unchecked[connection]
        with suppress(OSError):
            # This wakes its thread. SSLSocket's own method would take the TLS state from under that thread.
            socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def exempt(self, connection: socket.socket) -> bool:
        """Exempts a connection from eviction. Returns False if that comes too late."""
        with self._lock:
            return self._unchecked.pop(connection, None) is not None

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            if self._tls:
                request.settimeout(_Handler.timeout)
                request.do_handshake()
            super().finish_request(request, client_address)
        finally:
            self.exempt(request)
            self._slots.release()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exc_info()[1], OSError):
            log.exception("a request failed")


class _Handler(BaseHTTPRequestHandler):
    server: Listener
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 5
    _checked = False

    def _serve(self) -> None:
        try:
            self._check_caller()
            self._route(self._number("Sortie-Epoch", "", 2**63 - 1), self._body())
        except Refusal as refusal:
            self.close_connection = True  # The body may be unread.
            self._reply(refusal.status, str(refusal))

    do_GET = do_PUT = do_POST = do_DELETE = _serve

    def _check_caller(self) -> None:
        token = self.server.token
        if token is None:
            # A web page can reach loopback through a name of its own.
            if not is_loopback(re.sub(r":\d+$", "", self.headers.get("Host", "localhost")).strip("[]")):
                raise Refusal(403, "without a token_file, the bridge answers only to localhost")
        elif not hmac.compare_digest(self.headers.get("Authorization", "").encode(), f"Bearer {token}".encode()):
            raise Refusal(401, "the robot's token is not the one in the bridge's token_file")
        if not (self._checked or self.server.exempt(self.connection)):
            raise Refusal(408, "the headers came too slowly")  # They may have been cut off.
        self._checked = True

    def _number(self, header: str, default: str, most: int) -> int:
        text = self.headers.get(header, default)
        if not re.fullmatch(r"[0-9]{1,19}", text) or int(text) > most:
            raise Refusal(400, f"the header {header} must be a number from 0 to {most}")
        return int(text)

    def _body(self) -> bytes:
        if "Transfer-Encoding" in self.headers:
            raise Refusal(411, "a body needs a Content-Length")
        return self.rfile.read(self._number("Content-Length", "0", MAX_BODY_BYTES))

    def _route(self, epoch: int, body: bytes) -> None:
        bridge, command = self.server.bridge, self.server.command
        match = ACTION_PATH.fullmatch(self.path)
        action_id = unquote(match[1]) if match else ""
        if (self.command, self.path) == ("GET", "/events"):
            self._stream(self.server.hand_over(lambda: bridge.connect(epoch)))
        elif (self.command, self.path) == ("POST", "/heartbeat"):
            command(epoch, bridge.heartbeat)
            self._reply(200)
        elif self.command == "PUT" and match:
            leaf, inputs, boot_id = _read_start(body)
            command(epoch, lambda: bridge.start(action_id, leaf, inputs, boot_id))
            self._reply(202)
        elif self.command == "DELETE" and match:
            self._reply(202 if command(epoch, lambda: bridge.cancel(action_id)) else 404)
        else:
            # Not 404, which to a cancel means that the action is not running.
            raise Refusal(400, "no such request. The robot's url in Sortie must have no path")

    def _reply(self, status: int, message: str = "") -> None:
        # Of a refused connection or a 503, Sortie shows only the status line.
        self.send_response_only(status, re.sub(r"[^ -~]", "?", message[:500]) or None)
        body = message.encode(errors="replace")
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)

    def _stream(self, stream: Stream) -> None:
        """It sends nothing of its own, so that a bridge that hangs falls silent."""
        try:
            self.send_response_only(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Connection", "close")
            self.end_headers()
            while not stream.closed:
                self.wfile.write(stream.waiting.get(timeout=self.timeout))
        except queue.Empty:
            pass
        finally:
            stream.closed = True

    def log_message(self, format: str, *args: Any) -> None:
        pass


def _read_start(body: bytes) -> tuple[str, dict[str, Any], str | None]:
    try:
        start = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"the start is not JSON: {error}") from error
    if isinstance(start, dict):
        leaf, inputs = start.get("type"), start.get("inputs", {})
        if isinstance(leaf, str) and isinstance(inputs, dict):
            return leaf, inputs, start.get("bootId")
    raise Refusal(400, "a start needs a type, and its inputs as an object")


def _tls_context(config: TlsConfig) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(config.certificate, config.private_key, password="")
        if config.ca_certificate:
            context.load_verify_locations(config.ca_certificate)
            context.verify_mode = ssl.CERT_REQUIRED
    except OSError as error:
        raise SetupError(f"tls: the files must be readable PEM, and the key the certificate's: {error}") from error
    return context
