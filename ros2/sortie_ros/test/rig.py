"""A bridge on the fake, with a clock that the test advances, and what Sortie would have heard from it."""

import json
from pathlib import Path
from typing import Any

import pytest
import yaml
from fake_ros import FakeAction, FakeRos

from sortie_ros.bridge import Bridge
from sortie_ros.config import parse
from sortie_ros.errors import Refusal
from sortie_ros.journal import Journal
from sortie_ros.reports import Stream
from sortie_ros.ros import Message


class Rig:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.now = 0.0
        self.speed: float | None = 0.0
        self.turn = 0.0
        self.beating = True
        self.journal = Journal(folder)
        self.stream: Stream | None = None
        self.actions: dict[str, Message] = {}
        self.telemetry: Message = {}
        self.first: Message = {}

    def build(self, settings: str = "", release: str = "jazzy") -> "Rig":
        """Starts the bridge, and no server."""
        self.config = parse(yaml.safe_load(settings), self.folder)
        self.ros = FakeRos(self.config.namespace, release)
        self.bridge = Bridge(self.ros, self.config, self.journal, lambda: self.now)
        return self

    def boot(self, settings: str = "", release: str = "jazzy") -> "Rig":
        self.build(settings, release)
        for action in self.ros.actions.values():
            action.start()
        self.run(2)
        self.connect()
        return self

    def crash(self, settings: str | None = None, lose_journal: bool = False) -> None:
        """Replaces the bridge with a new one. The robot goes on meanwhile."""
        self.journal.close()
        self.journal = Journal(self.folder / "new" if lose_journal else self.folder)
        if settings is not None:
            self.config = parse(yaml.safe_load(settings), self.folder)
        self.bridge = Bridge(self.ros, self.config, self.journal, lambda: self.now)
        self.stream = None

    @property
    def navigator(self) -> FakeAction:
        return self.ros.actions["/navigate_to_pose"]

    def connect(self) -> None:
        self.stream, self.actions, self.telemetry = self.bridge.connect(0), {}, {}
        self.first = self.read()[0]

    def read(self) -> list[Message]:
        reports = []
        while self.stream and not self.stream.waiting.empty():
            reports.append(report := json.loads(self.stream.waiting.get()[len("data: "):]))
            self.telemetry.update(report.get("telemetry", {}))
            self.actions.update((action["id"], action) for action in report.get("actions", []))
        return reports

    def run(self, seconds: float) -> list[Message]:
        reports = []
        for _ in range(round(seconds * 16)):
            self.now += 1 / 16
            if self.speed is not None:
                self.ros.emit_odometry("/odom", self.speed, self.turn)
            if self.beating:
                self.bridge.heartbeat()
            self.bridge.tick()
            reports += self.read()
        return reports

    def start(self, leaf: str, action: str = "a", **inputs: Any) -> None:
        self.bridge.start(action, leaf, inputs, self.journal.boot_id)
        self.run(0.125)

    def navigate(self, action: str = "a") -> None:
        self.start("NavigateToPose", action, goal="4;2")

    def refusal(self, leaf: str, action: str = "a", **inputs: Any) -> str:
        with pytest.raises(Refusal) as caught:
            self.start(leaf, action, **inputs)
        return f"{caught.value.status} {caught.value}"

    def link_error(self) -> str:
        self.run(2)
        with pytest.raises(Refusal) as caught:
            self.connect()
        return str(caught.value)

    def after(self, seconds: float, action: str = "a") -> str:
        """The action's state and message after that time."""
        self.run(seconds)
        return f"{self.actions[action]['state']} {self.actions[action]['message']}".strip()
