"""Telemetry from topics and from the base. A value that may be out of date is withdrawn."""

import logging
import math
from collections.abc import Callable
from typing import Any

from .base import Base
from .config import TelemetryConfig
from .errors import BadValue, SetupError, listing
from .messages import field_type, fits, port_type, to_json
from .ros import Message, Ros, resolve, topics_of_type

log = logging.getLogger(__name__)

MAX_VALUE_BYTES = 4096
WARN_AFTER = 10.0


class _Entry:
    """One value that the YAML file takes from a topic."""

    def __init__(self, ros: Ros, config: TelemetryConfig, clock: Callable[[], float]) -> None:
        place = f"telemetry.{config.id}"
        fields = ros.fields(config.type)
        if fields is None:
            raise SetupError(f"{place}.type: {config.type} is not installed")
        try:
            kind = port_type(field_type(ros, fields, config.field)) if config.field else ""
        except BadValue as error:
            raise SetupError(f"{place}.field: {error}") from error
        if config.condition and kind != "bool":
            raise SetupError(f"{place}.field: a condition needs a field that is true or false")
        if config.scale is not None and kind not in ("int", "double"):
            raise SetupError(f"{place}.scale: only a number can be scaled")
        self._ros = ros
        self._config = config
        self._clock = clock
        self._topic = resolve(ros, config.topic)
        self._value: Any = None
        self._heard_at = -math.inf
        self._warn_at = clock() + WARN_AFTER
        ros.subscribe(self._topic, config.type, config.field, config.latched, self._hear)

    def _hear(self, value: Any) -> None:
        self._value, self._heard_at = value, self._clock()

    def read(self) -> Any:
        config, age = self._config, self._clock() - self._heard_at
        if self._heard_at == -math.inf:
            if self._clock() >= self._warn_at:
                alike = topics_of_type(self._ros, config.type)
                self._warn(f"nothing has arrived on {self._topic}. Topics of its type: {listing(alike, self._topic)}")
            return None
        if config.latched and age > 1 and not self._ros.is_published(self._topic):
            self._value = None
        if age > config.max_age or self._value is None:
            return None
        value = to_json(self._value if config.scale is None else self._value * config.scale)
        if not fits(value, MAX_VALUE_BYTES):
            self._warn(f"the value exceeds {MAX_VALUE_BYTES} bytes. Choose a field of it")
            self._value = value = None
        return value

    def _warn(self, problem: str) -> None:
        if self._warn_at < math.inf:
            log.warning("telemetry.%s: %s", self._config.id, problem)
        self._warn_at = math.inf


class Telemetry:
    def __init__(self, ros: Ros, configs: list[TelemetryConfig], base: Base | None, clock: Callable[[], float]) -> None:
        self.conditions = [config.id for config in configs if config.condition]
        self._readers: dict[str, Callable[[], Any]] = {"pose": base.pose, "speed": base.speed} if base else {}
        self._readers.update((config.id, _Entry(ros, config, clock).read) for config in configs)

    def read(self) -> Message:
        return {name: read() for name, read in self._readers.items()}
