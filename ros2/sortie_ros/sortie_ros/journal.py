"""What the bridge must still know after a crash: its boot id, the highest epoch, and the actions that it accepted."""

import json
import sqlite3
import uuid
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .errors import SetupError
from .ros import Message

KEPT_IDS = 100_000


@dataclass
class Outcome:
    state: str
    message: str = ""
    outputs: Message = field(default_factory=dict)


@dataclass
class Record:
    """An action. One with a `stop` but neither a leaf nor an outcome is a cancel that came before its start."""

    id: str
    leaf: str = ""
    kind: str = ""
    target: str = ""
    moves: bool = False
    running: bool = False
    # How to report the action if the stop that was asked for comes about.
    stop: Outcome | None = None
    # Known before the end, which also waits for the robot to stand still.
    outcome: Outcome | None = None
    # The bridge has cancelled a goal that the action had passed on, so its server's verdict no longer counts.
    cut_short: bool = False
    # No server has told how the action ended, so any goal that moves the robot may be a remnant of it.
    lost: bool = False


class Journal:
    """A write is on the disk when it returns, or raises sqlite3.Error."""

    def __init__(self, folder: Path) -> None:
        file = folder / "journal.db"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(file, timeout=0, isolation_level=None)
            self._db.executescript("""
                pragma locking_mode = exclusive;
                pragma journal_mode = wal;
                pragma synchronous = full;
                create table if not exists robot (one primary key, boot_id text, epoch integer);
                create table if not exists actions (id text unique, running integer, reported integer, record text);
            """)
            self._db.execute("insert or ignore into robot values (1, ?, 0)", (uuid.uuid4().hex,))
            boot_id, epoch = self._db.execute("select boot_id, epoch from robot").fetchone()
        except (OSError, sqlite3.Error) as error:
            if "locked" in str(error):
                raise SetupError(f"journal: another bridge is using {file}") from error
            raise SetupError(f"journal: {file} cannot be used: {error}") from error
        self.boot_id: str = boot_id
        self.epoch: int = epoch

    def close(self) -> None:
        self._db.close()

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch
        self._db.execute("update robot set epoch = ?", (epoch,))

    def save(self, record: Record) -> None:
        """Puts the record last, so that rows are in the order of their last change."""
        reported = record.outcome is not None and not record.running
        row = self._db.execute("insert or replace into actions values (?, ?, ?, ?)",
                               (record.id, record.running, reported, json.dumps(asdict(record)))).lastrowid
        self._db.execute("delete from actions where rowid <= ? and not running", ((row or 0) - KEPT_IDS,))

    def find(self, action_id: str) -> Record | None:
        return next(iter(self._read("id = ?", action_id)), None)

    def running(self) -> list[Record]:
        return self._read("running")

    def ended(self, count: int) -> list[Record]:
        """The latest ones, oldest first."""
        return self._read("reported order by rowid desc limit ?", count)[::-1]

    def _read(self, condition: str, *arguments: object) -> list[Record]:
        records = []
        for (text,) in self._db.execute(f"select record from actions where {condition}", arguments):
            values = json.loads(text)
            outcomes = {key: Outcome(**values[key]) for key in ("stop", "outcome") if values[key]}
            records.append(Record(**{**values, **outcomes}))
        return records
