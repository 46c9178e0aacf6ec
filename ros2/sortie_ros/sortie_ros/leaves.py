"""A leaf turns a start's inputs into a ROS message, and the answer into outputs."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from .config import LeafConfig
from .errors import BadValue, SetupError, listing
from .messages import DURATION, Converter, field_type, pick, port_type, put, to_json
from .ros import Message, Ros, resolve

PARTS = {"action": ("Goal", "Result"), "service": ("Request", "Response"), "publish": ("", "")}
# BehaviorTree.ROS2's names.
NAME_PORTS = {"action": "action_name", "service": "service_name", "publish": "topic_name"}


@dataclass(frozen=True)
class Command:
    """What to send where, and the frames that its poses are in."""

    target: str
    values: Message
    frames: set[str]


class Leaf:
    """One that the YAML file declares."""

    def __init__(self, ros: Ros, config: LeafConfig, frame: str) -> None:
        self.config = config
        self.targets = [resolve(ros, name) for name in config.names]
        self.name_port = NAME_PORTS[config.kind]
        # The action servers that this leaf's server may pass work to, and leave running when it ends.
        self.inner: list[str] = []
        # Ports that are not required although they have no default, and the types of those that fill no field.
        self.optional: set[str] = set()
        self.extra_ports: dict[str, str] = {}
        self._ros = ros
        self._frame = frame
        asked, answered = (ros.fields(config.type, part) for part in PARTS[config.kind])
        if asked is None or answered is None:
            raise self._error("type", f"{config.type} is not installed. Source its workspace before the bridge starts")
        self.answer_fields = answered
        self._inputs = {port: self._type(f"inputs.{port}", asked, path) for port, path in config.inputs.items()}
        self._outputs = {port: self._type(f"outputs.{port}", answered, path) for port, path in config.outputs.items()}
        for key, path, expected in (("success", config.success, "bool"), ("message", config.message, "string")):
            if path and port_type(self._type(key, answered, path)) != expected:
                raise self._error(key, f"the field {path} is no {expected}")
        for port in {*config.inputs, *config.outputs} & {"name", "ID", self.name_port}:
            raise self._error(port, "no port can have this name in a tree. Map another name to the field")
        for port in config.inputs.keys() & config.outputs.keys():
            raise self._error(port, "is both an input and an output. Map another name to one of the fields")
        for port, value in config.defaults.items():
            try:
                Converter(ros, frame).convert(value, self._inputs[port])
            except BadValue as error:
                raise self._error(f"defaults.{port}", str(error)) from error

    def _error(self, key: str, cause: str) -> SetupError:
        return SetupError(f"leaves.{self.config.id}.{key}: {cause}")

    def _type(self, key: str, fields: Mapping[str, str], path: str) -> str:
        try:
            return field_type(self._ros, fields, path)
        except BadValue as error:
            raise self._error(key, str(error)) from error

    def describe(self) -> Message:
        """The leaf's entry in a report's `nodes`."""
        inputs = {port: "double" if kind == DURATION else port_type(kind) for port, kind in self._inputs.items()}
        ports = [{"name": port, "direction": "input", "type": kind}
                 for port, kind in {**inputs, **self.extra_ports, self.name_port: "string"}.items()]
        for port in ports:
            if (default := self.config.defaults.get(port["name"])) is not None:
                prefix = "json:" if isinstance(default, dict | list) else ""
                port["default"] = default if isinstance(default, str) else prefix + json.dumps(default)
        ports += [{"name": port, "direction": "output", "type": kind} for port, kind in self.output_ports().items()]
        return {"id": self.config.id, "kind": "action", "ports": ports}

    def output_ports(self) -> dict[str, str]:
        return {port: port_type(ros_type) for port, ros_type in self._outputs.items()}

    def command(self, inputs: Message) -> Command:
        known = {*self._inputs, *self.extra_ports, self.name_port}
        for port in inputs.keys() - known:
            raise BadValue(f"{self.config.id} has no input {port!r:.60}. It has: {listing(known, port[:60])}")
        given = {**self.config.defaults, **{port: value for port, value in inputs.items() if value is not None}}
        target = resolve(self._ros, str(given.get(self.name_port) or self.targets[0]))
        if target not in self.targets:
            raise BadValue(f"{self.name_port}: the bridge's file allows {listing(self.targets)}, not {target:.100}")
        converter = Converter(self._ros, self._frame)
        values: Message = {}
        for port, path in self.config.inputs.items():
            if port in self.optional and given.get(port, "") == "":
                continue
            if port not in given:
                raise BadValue(f"{self.config.id} needs the input {port}")
            try:
                put(values, path, converter.convert(given[port], self._inputs[port]))
            except BadValue as error:
                raise BadValue(f"{port}: {error}") from error
        return Command(target, values, converter.frames)

    def outputs(self, answer: Message | None, failure: str) -> Message:
        """There is no answer if the goal was rejected or its result is lost."""
        return {port: to_json(pick(answer, path)) for port, path in self.config.outputs.items()} if answer else {}

    def needs_answer(self) -> bool:
        """Whether a goal's status alone is too little to report a success."""
        return bool(self.config.success or self.config.outputs)

    def has_failed(self, answer: Message) -> bool:
        """Whether the answer tells of a failure although ROS counts it as a success."""
        return bool(self.config.success) and not pick(answer, self.config.success)

    def explain(self, answer: Message) -> str:
        return str(pick(answer, self.config.message)) if self.config.message else ""

    def remaining(self, values: Message, feedback: Message) -> tuple[float, float] | None:
        """How much of the work is left, and how much there is in all if that is known, or else zero."""
        return None
