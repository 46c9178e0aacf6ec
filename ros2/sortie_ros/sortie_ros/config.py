"""Reads the YAML file. Whatever can be checked without ROS is checked here."""

import ipaddress
import math
import os
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import yaml

from .errors import SetupError, listing

T = TypeVar("T")
ROS_NAME = re.compile(r"/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
IDENTIFIER = re.compile(r"[A-Za-z]\w{0,63}", re.ASCII)
KINDS = {"action": "action", "service": "srv", "publish": "msg"}
MAX_ENTRIES = 64
# The servers to which Nav2's navigators pass goals that move the robot.
INNER = ("follow_path", "spin", "backup", "drive_on_heading", "assisted_teleop")


@dataclass(frozen=True)
class BaseConfig:
    frame: str
    link: str
    odom: str
    tf: str
    still_speed: float
    still_turn: float


@dataclass(frozen=True)
class LeafConfig:
    id: str
    kind: str
    names: list[str]
    type: str
    moves: bool
    inputs: dict[str, str] = field(default_factory=dict)
    defaults: dict[str, Any] = field(default_factory=dict)
    outputs: dict[str, str] = field(default_factory=dict)
    success: str = ""
    message: str = ""
    timeout: float = 5


@dataclass(frozen=True)
class TelemetryConfig:
    id: str
    topic: str
    type: str
    field: str
    scale: float | None
    max_age: float
    latched: bool
    condition: bool


@dataclass(frozen=True)
class Nav2Config:
    servers: dict[str, list[str]]
    inner: list[str]


@dataclass(frozen=True)
class TlsConfig:
    certificate: Path
    private_key: Path
    ca_certificate: Path | None


@dataclass(frozen=True)
class Config:
    host: str
    port: int
    token: str | None = field(repr=False)
    tls: TlsConfig | None
    journal: Path
    namespace: str
    stop_after: float
    base: BaseConfig | None
    nav2: Nav2Config | None
    leaves: list[LeafConfig]
    telemetry: list[TelemetryConfig]


class _Section:
    """A YAML mapping that knows its place in the file, and refuses keys that are not expected."""

    def __init__(self, values: object, place: str, keys: str | None) -> None:
        if values is not None and not isinstance(values, dict):
            raise SetupError(f"{place.rstrip('.') or 'the file'}: expected keys with values, not {values!r}")
        self.values: dict[str, Any] = values or {}
        self.place = place
        if len(self.values) > MAX_ENTRIES:
            raise SetupError(f"{place.rstrip('.')}: more than {MAX_ENTRIES} entries")
        for key in self.values:
            if keys is None and not (isinstance(key, str) and IDENTIFIER.fullmatch(key)):
                raise self.error(key, "a name is a letter, and then letters, digits and underscores")
            if keys is not None and key not in keys.split():
                raise self.error(key, f"no such setting. There are: {listing(keys.split(), str(key))}")

    def error(self, key: str, cause: str) -> SetupError:
        return SetupError(f"{self.place}{key}: {cause}")

    def section(self, key: str, keys: str | None = None) -> "_Section":
        return _Section(self.values.get(key), f"{self.place}{key}.", keys)

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        value = self.values.get(key, default)
        if not isinstance(value, kind):
            expected = "true or false" if kind is bool else "text"
            raise self.error(key, "is missing" if value is None else f"expected {expected}, not {value!r}")
        return value

    def number(self, key: str, default: float, least: float, unit: str = "") -> float:
        if key not in self.values:
            return default
        try:
            value = float(str(self.values[key]).removesuffix(unit))
        except ValueError:
            value = math.nan
        if not math.isfinite(value) or value < least:
            bound = f" of at least {least:g}{unit}" if math.isfinite(least) else ""
            raise self.error(key, f"expected a number{bound}, not {self.values[key]!r}")
        return value

    def names(self, key: str, default: list[str] | None = None) -> list[str]:
        value = self.values.get(key, default)
        names = value if isinstance(value, list) else [value]
        if not all(isinstance(name, str) and ROS_NAME.fullmatch(name) for name in names) or not (names or default):
            raise self.error(key, f"expected a ROS name such as odom or /amr7/odom, not {value!r}")
        return names

    def name(self, key: str, default: str | None = None) -> str:
        self.get(key, str, default)
        return self.names(key, [default] if default else None)[0]

    def type(self, folder: str) -> str:
        name = self.get("type", str)
        if not re.fullmatch(rf"\w+/{folder}/\w+", name):
            raise self.error("type", f"expected package/{folder}/Name, not {name!r}")
        return name

    def path(self, key: str, folder: Path, default: str | None = None) -> Path:
        return folder / Path(self.get(key, str, default)).expanduser()

    def ports(self, key: str) -> dict[str, str]:
        """Ports and their fields. A list stands for ports that are named like their fields."""
        value = self.values.get(key)
        if isinstance(value, list):
            value = {str(name): name for name in value}
        ports = _Section(value, f"{self.place}{key}.", None)
        return {port: ports.get(port, str) for port in ports.values}


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:
                raise SetupError(f"line {key.start_mark.line + 1}: {key.value} is set twice")
        return super().construct_mapping(node, deep)


def load(file: Path) -> Config:
    try:
        with file.open("rb") as stream:
            return parse(yaml.load(stream, _Loader), file.parent)
    except (OSError, yaml.YAMLError) as error:
        raise SetupError(f"cannot be read: {error}") from error


def parse(values: object, folder: Path) -> Config:
    """Relative paths start at the folder."""
    top = _Section(values, "", "listen token_file tls journal namespace stop_after base nav2 leaves telemetry")
    host, port = _address(top)
    token = _token(top, folder)
    if token is None and not is_loopback(host):
        raise top.error("token_file", f"is needed to listen on {host}, or anyone on the network could drive the robot")
    namespace = "/" if top.get("namespace", str, "/") in ("", "/") else "/" + top.name("namespace").lstrip("/")
    home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser().absolute()
    journal = top.path("journal", folder, str(home / "sortie_ros" / namespace.lstrip("/")))
    base = None if top.values.get("base") is False else _base(top)
    nav2 = None if top.values.get("nav2") is False else _nav2(top)
    if nav2 and not base:
        raise top.error("base", "Nav2 needs it. For a robot that does not drive, also set nav2: false")
    leaves, telemetry = top.section("leaves"), top.section("telemetry")
    return Config(
        host, port, token, _tls(top, folder), journal, namespace, top.number("stop_after", 25, 1, "s"), base, nav2,
        [_leaf(leaves, name, base is not None) for name in leaves.values],
        [_telemetry(telemetry, name) for name in telemetry.values])


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _address(top: _Section) -> tuple[str, int]:
    text = str(top.values.get("listen", "127.0.0.1:9000"))
    match = re.fullmatch(r"\[?([\w.:-]+)]?:(\d{1,5})", text, re.ASCII)
    if not match or int(match[2]) > 65535:
        raise top.error("listen", f"expected an address and a port such as 127.0.0.1:9000, not {text!r}")
    return match[1], int(match[2])


def _token(top: _Section, folder: Path) -> str | None:
    if "token_file" not in top.values:
        return None
    try:
        token = top.path("token_file", folder).read_text("latin-1").strip()
    except OSError as error:
        raise top.error("token_file", str(error)) from error
    if not re.fullmatch(r"[!-~]+", token):
        raise top.error("token_file", "the file must hold one word of ASCII")
    return token


def _tls(top: _Section, folder: Path) -> TlsConfig | None:
    if "tls" not in top.values:
        return None
    tls = top.section("tls", "certificate private_key ca_certificate")
    authority = tls.path("ca_certificate", folder) if "ca_certificate" in tls.values else None
    return TlsConfig(tls.path("certificate", folder), tls.path("private_key", folder), authority)


def _base(top: _Section) -> BaseConfig:
    base = top.section("base", "frame link odom tf still_speed still_turn")
    return BaseConfig(
        base.get("frame", str, "map"), base.get("link", str, "base_link"), base.name("odom", "odom"),
        base.name("tf", "tf"), base.number("still_speed", 0.02, 0), base.number("still_turn", 0.05, 0))


def _nav2(top: _Section) -> Nav2Config:
    nav2 = top.section("nav2", "servers inner")
    servers = nav2.section("servers")
    return Nav2Config({leaf: servers.names(leaf) for leaf in servers.values}, nav2.names("inner", list(INNER)))


def _leaf(leaves: _Section, name: str, has_base: bool) -> LeafConfig:
    kinds = [kind for kind in KINDS if kind in leaves.section(name).values]
    if len(kinds) != 1:
        raise leaves.error(name, "needs exactly one of action, service and publish")
    kind = kinds[0]
    answers = "outputs success message moves"
    more = {"action": answers, "service": f"{answers} timeout", "publish": ""}[kind]
    leaf = leaves.section(name, f"{kind} type inputs defaults {more}")
    moves = leaf.get("moves", bool, kind == "action" and has_base)
    if moves and not has_base:
        raise leaf.error("moves", "needs a base, whose odometry tells when the robot stands still")
    for target in leaf.names(kind):
        if kind == "publish" and target.split("/")[-1] == "goal_pose":
            raise leaf.error(kind, f"{target} starts a navigation that the bridge could not stop. Use NavigateToPose")
    inputs = leaf.ports("inputs")
    return LeafConfig(
        name, kind, leaf.names(kind), leaf.type(KINDS[kind]), moves, inputs,
        leaf.section("defaults", " ".join(inputs)).values, leaf.ports("outputs"), leaf.get("success", str, ""),
        leaf.get("message", str, ""), leaf.number("timeout", 5, 0.1, "s"))


def _telemetry(entries: _Section, name: str) -> TelemetryConfig:
    entry = entries.section(name, "topic type field scale max_age latched condition")
    latched = entry.get("latched", bool, False)
    return TelemetryConfig(
        name, entry.name("topic"), entry.type("msg"), entry.get("field", str, ""),
        entry.number("scale", 1, -math.inf) if "scale" in entry.values else None,
        entry.number("max_age", math.inf if latched else 5, 0.1, "s"), latched, entry.get("condition", bool, False))
