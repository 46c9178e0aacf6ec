"""Starts Sortie with a small hospital, sends it a morning's orders, and prints what becomes of them."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
FINAL = ("SUCCEEDED", "FAILED", "CANCELED")


class Doors(BaseHTTPRequestHandler):
    """Stands in for the building's door control."""

    def do_PUT(self) -> None:
        command = self.rfile.read(int(self.headers["Content-Length"])).decode()
        print(f"{'doors':<22}{command} {self.path}", flush=True)
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class Sortie:
    def __init__(self, url: str) -> None:
        self.url = url
        self.http = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def call(self, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, {"Content-Type": "application/json"}, method=method)
        with self.http.open(request, timeout=30) as reply:
            return json.load(reply)

    def is_ready(self) -> bool:
        try:
            return bool(self.call("GET", "/actuator/health/readiness"))
        except OSError:
            return False

    def order(self, name: str, tree: str, kind: str, blackboard: dict[str, object], priority: int = 0) -> str:
        pool = {"labels": {"kind": kind}, "when": "robot.battery > 70", "prefer": "robot.battery"}
        mission = {"name": name, "treeName": tree, "pool": pool, "blackboard": blackboard, "priority": priority}
        return str(self.call("POST", "/missions", mission)["id"])


def morning(sortie: Sortie) -> bool:
    """Returns whether every order has succeeded."""
    sortie.call("PUT", "/resources/lift-1", {"capacity": 1})
    sortie.call("PUT", "/resources/corridor", {"capacity": 2})
    rounds = {"treeName": "round", "pool": {"labels": {"kind": "cart"}, "when": "robot.battery > 40"}}
    sortie.call("PUT", "/schedules/round", {"cron": "* * * * *", "zone": "Europe/Berlin", "mission": rounds})
    orders = [
        sortie.order(f"sample ({kind})", "handover", kind, {"order": "S-1", "item": "sample", "gives": kind == "tug"})
        for kind in ("tug", "cart")
    ]
    for item, kind, priority in (("linen", "tug", 0), ("meals", "tug", 0), ("post", "cart", 0), ("blood", "tug", 9)):
        orders.append(sortie.order(item, "deliver", kind, {"item": item, "to": "ward-3"}, priority))

    shown: dict[str, str] = {}
    while True:
        missions = sortie.call("GET", "/missions")["items"]
        for mission in reversed(missions):
            waits = f", waits for {mission['waitingFor']}" if mission["waitingFor"] else ""
            line = f"{mission['name']:<14}{mission['robot'] or '':<8}{mission['state']}{waits}"
            if shown.get(mission["id"]) != line:
                shown[mission["id"]] = line
                print(line, flush=True)
        states = [mission["state"] for mission in missions if mission["id"] in orders]
        if all(state in FINAL for state in states):
            return set(states) == {"SUCCEEDED"}
        time.sleep(0.25)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8080)
    parser.add_argument("--once", action="store_true", help="stop when the orders are done")
    options = parser.parse_args()
    jar = HERE.parents[1] / "target" / "sortie.jar"
    if not jar.exists():
        sys.exit(f"There is no {jar}. Build it with: mvn -DskipTests package")

    doors = ThreadingHTTPServer(("127.0.0.1", 0), Doors)
    threading.Thread(target=doors.serve_forever, daemon=True).start()
    sortie = Sortie(f"http://127.0.0.1:{options.port}")
    if sortie.is_ready():
        sys.exit(f"Another Sortie runs at {sortie.url}. Stop it, or choose a --port.")
    with tempfile.TemporaryDirectory() as data:
        settings = [f"--server.port={options.port}", f"--sortie.data-dir={data}", "--logging.level.root=warn"]
        service = subprocess.Popen(
            ["java", "-jar", str(jar), "--spring.config.import=site.yaml", *settings],
            cwd=HERE,
            env={**os.environ, "DOORS_URL": f"http://127.0.0.1:{doors.server_port}"},
        )
        try:
            while not sortie.is_ready():
                if service.poll() is not None:
                    return 1
                time.sleep(0.25)
            print(f"The console is at {sortie.url}", flush=True)
            succeeded = morning(sortie)
            if not options.once:
                print("The orders are done. The robots charge, and a round starts every minute. Ctrl-C ends it.")
                service.wait()
            return 0 if succeeded else 1
        except KeyboardInterrupt:
            return 0
        finally:
            service.terminate()
            service.wait()


if __name__ == "__main__":
    sys.exit(main())
