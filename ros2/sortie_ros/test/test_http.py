"""The bridge on real sockets and the real clock, over the fake."""

import json
import select
import socket
import ssl
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from typing import Any

import pytest
from fake_ros import FakeRos
from rig import Rig
from sortie_jar import check_robot

from sortie_ros.bridge import Bridge
from sortie_ros.config import parse
from sortie_ros.errors import SetupError
from sortie_ros.journal import Journal
from sortie_ros.listener import MAX_CONNECTIONS, Listener
from sortie_ros.main import main, serve
from sortie_ros.ros import GoalStatus

HEADERS = {"Sortie-Epoch": "5", "Authorization": "Bearer s3cret"}


@contextmanager
def running(folder: Path, ros: FakeRos, **settings: Any) -> Iterator[int]:
    (folder / "token").write_text("s3cret\n")
    config = parse({"listen": "127.0.0.1:0", **settings}, folder)
    listeners: list[Listener] = []
    started, stop = threading.Event(), threading.Event()

    def spin(seconds: float) -> None:
        time.sleep(seconds)
        ros.emit_odometry("/odom")

    def run() -> None:
        with closing(Journal(folder)) as journal:
            bridge = Bridge(ros, config, journal, time.monotonic)
            bridge.tick()
            with closing(Listener(config, bridge)) as listener:
                listeners.append(listener)
                started.set()
                serve(bridge, listener, spin, stop)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        assert started.wait(30)
        yield listeners[0].server_address[1]
    finally:
        stop.set()
        thread.join()


def ask(port: int, request: str, body: str | None = None, headers: dict[str, str] = HEADERS) -> str:
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        method, path = request.split()
        connection.request(method, path, body, headers)
        with connection.getresponse() as response:
            return f"{response.status} {response.reason}"


@contextmanager
def slow_callers(port: int, count: int, start: bytes) -> Iterator[list[socket.socket]]:
    with ExitStack() as stack:
        callers = [stack.enter_context(socket.create_connection(("127.0.0.1", port), 30)) for _ in range(count)]
        for caller in callers:
            caller.sendall(start)
        yield callers


def test_callers_without_the_token_cannot_keep_a_cancel_out(tmp_path: Path) -> None:
    with running(tmp_path, FakeRos(), token_file="token") as port:
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as known:
            known.request("POST", "/heartbeat", headers=HEADERS)
            known.getresponse().read()
            with slow_callers(port, MAX_CONNECTIONS + 8, b"GET /ev"):
                assert ask(port, "DELETE /actions/a") == "404 Not Found"
                known.request("POST", "/heartbeat", headers=HEADERS)
                assert known.getresponse().read() == b""


def test_headers_that_trickle_in_are_cut_off_and_not_obeyed(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr("sortie_ros.listener.HEADER_SECONDS", 1, raising=False)
    with running(tmp_path, FakeRos()) as port:
        with slow_callers(port, 1, b"POST /heartbeat HTTP/1.1\r\nSortie-Epoch: 9\r\nSlow: ") as callers:
            deadline = time.monotonic() + 10
            while not select.select(callers, [], [], 0.3)[0]:
                assert time.monotonic() < deadline
                callers[0].sendall(b"a")
        assert ask(port, "POST /heartbeat") == "200 OK"


@pytest.mark.parametrize("fatal", [False, True])
def test_an_error_in_the_main_loop_leaves_no_goal_running(
        rig: Rig, fatal: bool, monkeypatch: pytest.MonkeyPatch) -> None:
    rig.boot("listen: 127.0.0.1:0").navigate()
    stop, began = threading.Event(), rig.now

    def spin(seconds: float) -> None:
        time.sleep(seconds)
        rig.now += 0.25
        rig.ros.emit_odometry("/odom")
        if rig.now > began + 1:
            stop.set()
        if not fatal:
            raise RuntimeError("a callback failed")

    with closing(Listener(rig.config, rig.bridge)) as listener, ExitStack() as stack:
        if fatal:
            monkeypatch.setattr(listener, "serve_requests", lambda: 1 / 0)
            stack.enter_context(pytest.raises(ZeroDivisionError))
        serve(rig.bridge, listener, spin, stop)
    assert list(rig.navigator.goals.values()) == [GoalStatus.CANCELED]


def test_check_robot_passes(tmp_path: Path) -> None:
    ros = FakeRos()
    ros.action("/navigate_to_pose", None).start()
    with running(tmp_path, ros, token_file="token", stop_after=3) as port:
        while not ask(port, "GET /events", headers={**HEADERS, "Sortie-Epoch": "0"}).startswith("200"):
            time.sleep(0.1)
        check_robot(f"http://127.0.0.1:{port}", "s3cret", "4;2")
    assert len(ros.actions["/navigate_to_pose"].sent) == 2


def test_bad_requests_are_refused_with_their_cause(tmp_path: Path) -> None:
    with running(tmp_path, FakeRos(), token_file="token") as port:
        assert ask(port, "GET /events").startswith("503 no action server /navigate_to_pose")
        assert ask(port, "GET /events", headers={"Sortie-Epoch": "9"}).startswith("401 the robot's token")
        assert ask(port, "POST /heartbeat") == "200 OK"
        assert ask(port, "POST /heartbeat", headers={**HEADERS, "Sortie-Epoch": "4"}).startswith("409 epoch 4 is below")
        assert ask(port, "GET /events", headers={**HEADERS, "Sortie-Epoch": "9" * 19}).startswith("400 the header")
        assert ask(port, "DELETE /robot/actions/a").startswith("400 no such request")
        assert ask(port, "DELETE /actions/a") == "404 Not Found"
        assert ask(port, "PUT /actions/b", "{").startswith("400 the start is not JSON")
        assert ask(port, "PUT /actions/b", "[" * 100_000).startswith("400 the start is not JSON")
        assert ask(port, "PUT /actions/b", '{"type": 1}').startswith("400 a start needs a type")
        assert ask(port, "PUT /actions/b", json.dumps({"type": "ä\r\n"})).startswith("422 no leaf '?\\r\\n'")
        assert ask(port, "PUT /actions/b", headers={**HEADERS, "Content-Length": "2000000"}).startswith("400 the head")


def test_without_a_token_only_localhost_is_served(tmp_path: Path) -> None:
    with running(tmp_path, FakeRos()) as port:
        assert ask(port, "POST /heartbeat") == "200 OK"
        assert ask(port, "POST /heartbeat", headers={**HEADERS, "Host": "page.example:9000"}).startswith("403")


def test_a_probe_leaves_the_stream_open(tmp_path: Path) -> None:
    with running(tmp_path, FakeRos(), nav2=False, base=False) as port:
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            connection.request("GET", "/events", headers=HEADERS)
            with connection.getresponse() as stream:
                assert ask(port, "GET /events", headers={"Sortie-Epoch": "4"}).startswith("409")
                assert ask(port, "GET /events") == "200 OK"
                ask(port, "DELETE /actions/a%2F1")
                assert ask(port, "PUT /actions/a%2F1", '{"type": "Wait"}') == "202 Accepted"
                assert any(b'"id": "a/1", "state": "CANCELED"' in stream.readline() for _ in range(100))


def test_tls_with_a_client_certificate(tmp_path: Path) -> None:
    subprocess.run("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert "
                   "-subj /CN=robot -addext subjectAltName=IP:127.0.0.1".split(), cwd=tmp_path, check=True)
    context = ssl.create_default_context(cafile=tmp_path / "cert")

    def heartbeat(port: int) -> int:
        with closing(HTTPSConnection("127.0.0.1", port, timeout=30, context=context)) as connection:
            connection.request("POST", "/heartbeat", headers=HEADERS)
            with connection.getresponse() as response:
                return response.status

    tls = {"certificate": "cert", "private_key": "key", "ca_certificate": "cert"}
    with running(tmp_path, FakeRos(), tls=tls) as port:
        with pytest.raises(OSError):
            heartbeat(port)
        context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
        with slow_callers(port, MAX_CONNECTIONS, b""):
            assert heartbeat(port) == 200


def test_a_port_that_is_taken(tmp_path: Path) -> None:
    with running(tmp_path, FakeRos()) as port, closing(Journal(tmp_path / "second")) as journal:
        config = parse({"listen": f"127.0.0.1:{port}"}, tmp_path)
        with pytest.raises(SetupError, match=f"listen: cannot use 127.0.0.1:{port}: Address already in use"):
            Listener(config, Bridge(FakeRos(), config, journal, time.monotonic))


def test_forget_epoch_keeps_the_boot_id(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "bridge.yaml").write_text("journal: .")
    with closing(Journal(tmp_path)) as before:
        before.set_epoch(9)
    monkeypatch.setattr("sys.argv", ["bridge", str(tmp_path / "bridge.yaml"), "--forget-epoch", "--ros-args"])
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main() == 0
    with closing(Journal(tmp_path)) as after:
        assert (after.epoch, after.boot_id) == (0, before.boot_id)
