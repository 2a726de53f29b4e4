"""What participants did, in SQLite. Each method is one transaction, on disk when it returns."""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from ifc2sheets.errors import InputError
from ifc2sheets.records.base import FORMAT

from .plan import Order, Study

DATABASE = "responses.sqlite"
MAX_PARTICIPANTS = 10_000
MAX_EVENTS = 1000  # saves, and visits, of one participant on one item; a faulty page must not fill the disk
LOCK_WAIT_S = 30  # far longer than any transaction takes, even on a slow disk
ROWS_OF_ITEM = "participant = ? AND part = ? AND item_id = ?"
RowKey: TypeAlias = tuple[int, int, str]  # the values of ROWS_OF_ITEM
SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS participants (
    number INTEGER PRIMARY KEY, token TEXT UNIQUE, item_order TEXT NOT NULL,
    consented_at REAL, background TEXT, submitted_at REAL);
CREATE TABLE IF NOT EXISTS answers (
    id INTEGER PRIMARY KEY, participant INTEGER NOT NULL, part INTEGER NOT NULL, item_id TEXT NOT NULL,
    saved_at REAL NOT NULL, answer TEXT, confidence INTEGER, note TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS visits (
    id TEXT PRIMARY KEY, participant INTEGER NOT NULL, part INTEGER NOT NULL, item_id TEXT NOT NULL,
    opened_at REAL NOT NULL, active_s REAL NOT NULL DEFAULT 0);
CREATE INDEX IF NOT EXISTS answers_of ON answers (participant, part, item_id);
CREATE INDEX IF NOT EXISTS visits_of ON visits (participant, part, item_id);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@dataclass(frozen=True)
class Participant:
    """One person in a study, known only by a number."""

    number: int
    token: str | None
    """The secret in the private link; None once withdrawn."""
    order: Order
    consented: bool
    background: dict[str, Any] | None
    submitted: bool

    @property
    def name(self) -> str:
        """The name in tables and exports, such as `P1`."""
        return f"P{self.number}"


@dataclass
class ItemWork:
    """One participant's work on one item."""

    answer: Any = None
    confidence: int | None = None
    note: str = ""
    revisions: int = 0
    """How often an answer, once given, was replaced by another."""
    visits: int = 0
    active_s: float = 0.0

    @property
    def reply(self) -> dict[str, Any]:
        """The fields that the participant gives."""
        return {"answer": self.answer, "confidence": self.confidence, "note": self.note}

    def has(self, field: str, value: Any) -> bool:
        """Tell whether a field of the reply has this value. A point may be given as a tuple or as a list."""
        return json.dumps(self.reply[field]) == json.dumps(value)

    @property
    def done(self) -> bool:
        """Whether it has both an answer and a confidence."""
        return self.answer is not None and self.confidence is not None


WorkByItem: TypeAlias = dict[tuple[int, str], ItemWork]  # by a part's index and an item's id


class Store:
    """A study's participants and their answers."""

    def __init__(self, study: Study) -> None:
        self.study, self.path = study, study.path.absolute() / DATABASE
        self._last_edits: dict[int, tuple[str, int | None]] = {}
        """By participant: the text that they were last typing, and the row that holds it."""
        if not self.path.exists():
            self.path.touch(0o600)  # it holds the private links
        with self._transaction() as database:
            (stated,) = database.execute("PRAGMA user_version").fetchone()
            if stated > FORMAT:
                raise InputError(
                    f"{self.path} has format {stated}, and this release reads up to {FORMAT}; upgrade ifc2sheets"
                )
            if stated == 0:
                database.executescript(SCHEMA)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=LOCK_WAIT_S)) as database, database:
                yield database
        except sqlite3.DatabaseError as error:
            raise InputError(f"{self.path} cannot be used: {error}") from None

    def invite(self, total: int) -> None:
        """Add participants until this many have a link. Each takes the order that fewer have."""
        if not 0 <= total <= MAX_PARTICIPANTS:
            raise InputError(f"A study may have up to {MAX_PARTICIPANTS:,} participants")
        with self._transaction() as database:
            database.execute("BEGIN IMMEDIATE")
            orders = [row[0] for row in database.execute("SELECT item_order FROM participants WHERE token NOT NULL")]
            counts = {order: orders.count(order) for order in "AB"}
            for _ in range(total - len(orders)):
                order = min(counts, key=counts.__getitem__)
                counts[order] += 1
                database.execute(
                    "INSERT INTO participants (token, item_order) VALUES (?, ?)", (secrets.token_hex(16), order)
                )

    def withdraw(self, name: str) -> None:
        """Erase all that a participant gave, and end their link."""
        found = [participant.number for participant in self.participants() if participant.name == name.strip().upper()]
        if not found:
            raise InputError(f"The study has no participant {name!r}")
        with self._transaction() as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute("DELETE FROM answers WHERE participant = ?", found)
            database.execute("DELETE FROM visits WHERE participant = ?", found)
            erased = "token = NULL, consented_at = NULL, background = NULL, submitted_at = NULL"
            database.execute(f"UPDATE participants SET {erased} WHERE number = ?", found)

    def participants(self, token: str | None = None) -> list[Participant]:
        """Return all participants, or the one with this token."""
        where, values = ("", ()) if token is None else ("WHERE token = ?", (token,))
        with self._transaction() as database:
            rows = database.execute(f"SELECT * FROM participants {where} ORDER BY number", values).fetchall()
        return [
            Participant(
                number=number,
                token=stored_token,
                order=order,
                consented=consented_at is not None,
                background=json.loads(background or "null"),
                submitted=submitted_at is not None,
            )
            for number, stored_token, order, consented_at, background, submitted_at in rows
        ]

    def consent(self, participant: Participant) -> None:
        """Record that the participant agreed to take part."""
        self._set_once(participant, "consented_at", time.time())

    def describe(self, participant: Participant, background: dict[str, Any]) -> None:
        """Record the participant's background, unless it is recorded already."""
        self._set_once(participant, "background", json.dumps(background))

    def submit(self, participant: Participant) -> None:
        """Record that the participant has handed in, after which their answers cannot change."""
        self._set_once(participant, "submitted_at", time.time())

    def _set_once(self, participant: Participant, column: str, value: object) -> None:
        with self._transaction() as database:
            query = f"UPDATE participants SET {column} = ? WHERE number = ? AND token NOT NULL AND {column} IS NULL"
            database.execute(query, (value, participant.number))

    def merge(
        self,
        participant: Participant,
        position: int,
        wanted: dict[str, Any],
        seen: dict[str, Any],
        edit_id: str | None = None,
    ) -> ItemWork:
        """Change some fields of a reply, and return the reply as it is then stored.

        A field changes only if it still has the value that the page had `seen`. So a request can be repeated, and one
        from an outdated tab erases nothing. The saves of one `edit_id` share a row, and so count as one revision.
        """
        key = self._key(participant, position)
        with self._changing(participant) as database:
            query = f"SELECT id, answer, confidence, note FROM answers WHERE {ROWS_OF_ITEM} ORDER BY id DESC LIMIT 1"
            row_id, answer, confidence, note = database.execute(query, key).fetchone() or (None, None, None, "")
            stored = ItemWork(json.loads(answer or "null"), confidence, note)
            current = {name for name, value in seen.items() if stored.has(name, value)}
            changes = {name: value for name, value in wanted.items() if name in current and not stored.has(name, value)}
            if not changes:
                return stored
            merged = replace(stored, **changes)
            if self._last_edits.get(participant.number) == (edit_id, row_id):
                database.execute("DELETE FROM answers WHERE id = ?", (row_id,))
            row_id = _insert(database, "answers", key, _columns(merged))
            if edit_id:
                self._last_edits[participant.number] = edit_id, row_id
            else:
                self._last_edits.pop(participant.number, None)
        return merged

    def open_visit(self, participant: Participant, position: int, visit: str) -> None:
        """Record that an item was opened, unless this `visit` is recorded already."""
        with self._changing(participant) as database:
            if not database.execute("SELECT 1 FROM visits WHERE id = ?", (visit,)).fetchone():
                _insert(database, "visits", self._key(participant, position), {"id": visit, "opened_at": time.time()})

    def _key(self, participant: Participant, position: int) -> RowKey:
        return (participant.number, *self.study.plan.orders[participant.order][position])

    @contextmanager
    def _changing(self, participant: Participant) -> Iterator[sqlite3.Connection]:
        """Open a transaction that no other can overtake, for someone who has neither handed in nor withdrawn."""
        with self._transaction() as database:
            database.execute("BEGIN IMMEDIATE")
            query = "SELECT 1 FROM participants WHERE number = ? AND token NOT NULL AND submitted_at IS NULL"
            if not database.execute(query, (participant.number,)).fetchone():
                raise InputError(f"The answers of {participant.name} can no longer be changed.")
            yield database

    def clock(self, participant: Participant, visit: str, active_s: float) -> None:
        """Record a visit's active time so far. It never falls, and never passes the time since the visit began."""
        with self._transaction() as database:
            database.execute(
                "UPDATE visits SET active_s = max(active_s, min(?, ? - opened_at)) WHERE id = ? AND participant = ?",
                (active_s, time.time(), visit, participant.number),
            )

    def work(self, participant: Participant) -> WorkByItem:
        """Return a participant's work by part and `item_id`, in their order."""
        works = {key: ItemWork() for key in self.study.plan.orders[participant.order]}
        last_given: dict[tuple[int, str], str] = {}
        with self._transaction() as database:
            query = "SELECT part, item_id, answer, confidence, note FROM answers WHERE participant = ? ORDER BY id"
            for part, item_id, answer, confidence, note in database.execute(query, (participant.number,)):
                work = works[part, item_id]
                work.answer, work.confidence, work.note = json.loads(answer or "null"), confidence, note
                if answer is not None:
                    if last_given.get((part, item_id), answer) != answer:
                        work.revisions += 1
                    last_given[part, item_id] = answer
            query = "SELECT part, item_id, count(*), sum(active_s) FROM visits WHERE participant = ? GROUP BY 1, 2"
            for part, item_id, visits, active_s in database.execute(query, (participant.number,)):
                works[part, item_id].visits, works[part, item_id].active_s = visits, round(active_s, 1)
        return works


def _columns(work: ItemWork) -> dict[str, Any]:
    answer = None if work.answer is None else json.dumps(work.answer)
    return {"saved_at": time.time(), "answer": answer, "confidence": work.confidence, "note": work.note}


def _insert(database: sqlite3.Connection, table: str, key: RowKey, columns: dict[str, Any]) -> int | None:
    (rows,) = database.execute(f"SELECT count(*) FROM {table} WHERE {ROWS_OF_ITEM}", key).fetchone()
    if rows >= MAX_EVENTS:
        raise InputError(f"This question has had {MAX_EVENTS:,} {table}, which is the limit.")
    names = ("participant", "part", "item_id", *columns)
    query = f"INSERT INTO {table} ({', '.join(names)}) VALUES ({', '.join('?' for _ in names)})"
    return database.execute(query, (*key, *columns.values())).lastrowid
