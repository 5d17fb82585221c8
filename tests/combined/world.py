"""A whole server on a SQLite file, in virtual time, and the people who use it."""

import asyncio
import logging
import sqlite3
from collections import Counter
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import pytest

from protocol import commands as c
from server.app import running
from server.settings import Settings
from server.store.sqlite import database
from tests.combined import invariants, people
from tests.combined.ledger import Ledger
from tests.combined.promises import REPEAT, promised
from tests.combined.tab import Person, Tab
from tests.combined.virtual import VirtualLoop, replace_clocks_and_chance

PEOPLE = 6
PASSWORD = "the operator's password"
ORDER_SECONDS = 20
SWEEP_SECONDS = 60

# Polling would be nearly all the work of an idle hour. No deadline of the game is changed.
_CHEAPER = {
    "server.features.operator.jobs.FollowOrders.check_seconds": ORDER_SECONDS,
    "server.rooms.worker.CHECK_ALONE_SECONDS": 3600,  # so work that wakes no job is noticed
    "server.features.push.delivery.Deliveries.deliver": lambda *_: asyncio.sleep(
        0
    ),  # nothing leaves this test
    "server.features.operator.jobs.SAMPLE_SECONDS": 600,
    "server.store.sqlite.file_store.CHECKPOINT_SECONDS": 600,
    "server.store.health._WHILE_DOWN_SECONDS": 600,
    "server.process.metrics._LAG_SAMPLE_SECONDS": 600,
    "server.web.server.LISTENER_CHECK_SECONDS": 600,
    "server.web.gate.KEEP_ALIVE_SECONDS": 3600,
    "server.store.sqlite.database._SETTINGS": database._SETTINGS + "PRAGMA synchronous = OFF;",
}


def _own_exit(tab, command):
    """The error with which a tab in a place is closed, when it has put its own person out."""
    if type(command) is c.Operate and (command.action, command.subject) == (
        "ban",
        tab.person.player,
    ):
        return "banned"
    return {c.ErasePlayer: "erased", c.ReplaceToken: "replaced"}.get(type(command))


class World:
    def __init__(self, seed, reached):
        self.rng, self.loop = Random(seed), VirtualLoop()
        self.ledger, self.reached, self.accepted = Ledger(reached), reached, Counter()
        self.people = [self.newcomer() for _ in range(PEOPLE)]
        self.erased, self.records = [], {}  # those whose erasure has finished; the others' records
        self.empty_since = {}  # of each club table that nobody is at
        self.story = []  # for the report of a failure
        self.sent, self.logged = [], []  # since the last check
        self._tabs, self._cleanup = [], ExitStack()
        self._file = Path(self._cleanup.enter_context(TemporaryDirectory()), "0.db")
        patch = self._cleanup.enter_context(pytest.MonkeyPatch.context())
        replace_clocks_and_chance(patch, self.loop, Random(f"server {seed}"))
        for name, value in _CHEAPER.items():
            patch.setattr(name, value)
        handler = logging.Handler(logging.ERROR)
        handler.emit = lambda record: self.logged.append(handler.format(record))
        patch.setattr(logging.root, "handlers", [handler])
        self._start()

    def close(self):
        with self._cleanup, closing(self.loop):
            self._stop()

    @property
    def tabs(self):
        self._tabs = [tab for tab in self._tabs if tab.open]
        return self._tabs

    @property
    def files(self):
        return list(self._file.parent.glob(f"{self._file.name}*"))

    def tabs_at(self, log):
        return [tab for tab in self.tabs if tab.log == log]

    def is_overdue(self, due):
        """The server has been up for long enough since then to have swept a club and its tables."""
        return self.store.now() > max(due, self.started) + 2 * SWEEP_SECONDS * 1000

    def run(self, coroutine):
        return self.loop.run_until_complete(coroutine)

    def wait(self, seconds=0):
        """Let the server finish its work, and check every invariant."""
        if seconds:
            self.story.append(f"{seconds} s pass")
        self.loop.run_for(seconds)
        self._check()

    def connect(self, person):
        tab = Tab(person, self.loop, self._note_message)
        self.loop.run_for()
        assert tab.open
        self._tabs.append(tab)
        return tab

    def arrive(self, person, command):
        """A new tab, unless it is refused."""
        tab = self.connect(person)
        return tab if self.send(tab, command) else self.drop(tab)

    def drop(self, tab):
        self.story.append(f"{tab} drops")
        tab.drop()
        self.wait()

    def post(self, tab, command):
        """Send, and do not wait for the answer."""
        self.story.append(f"{tab}: {command!r:.200}")
        tab.post(command)

    def send(self, tab, command):
        """Say if it was accepted, which must be what the tab's view promised."""
        promise, view, tab.errors = promised(tab, command, self.store.now()), tab.view, []
        loans = getattr(self.ledger.tables.get(tab.log), "loans", ())
        if type(command) is c.Remove and any(one.holder == tab.person.player for one in loans):
            promise = None if promise else promise  # no view says when a borrower may begin to
        self.post(tab, command)
        self.loop.run_for()
        accepted = not tab.errors or (tab.errors == [_own_exit(tab, command)] and not tab.open)
        if accepted:
            self.accepted[type(command)] += 1
            self.reached[type(command).__name__] += 1
            self._note_profile(tab.person, command)
        else:
            self.story[-1] += f" is refused: {tab.errors}"
        self._check()
        assert promise is None or accepted == bool(promise), f"{self.story[-1]}, with {view}"
        if promise is REPEAT or not accepted:
            assert tab.view == view, f"{self.story[-1]} changed something"
        return accepted

    def restart(self, *, killed, down_for):
        """After a kill, the next server finds the file as it was at that instant."""
        self.story.append(f"the server is {'killed' if killed else 'stopped'} for {down_for} s")
        if killed:
            old, self._file = self._file, self._file.with_stem(str(len(self.story)))
            with closing(sqlite3.connect(old)) as disk, closing(sqlite3.connect(self._file)) as to:
                disk.backup(to)
            del self.store._append, self.store._delete
            for tab in self._tabs:
                tab.drop()
        self._stop()
        self.loop.seconds += down_for
        self._start()
        self.wait()

    def _check(self):
        self.records = people.records(self, self.people)
        gone = [one for one in self.people if getattr(self.records.get(one.player), "erased", 0)]
        for person in gone:
            self.ledger.stats.pop(person.player, None)
        invariants.check(self)
        for person in gone:
            assert not self.records[person.player].changes, f"erasing {person} has not finished"
            person.erased = True
            self.erased.append(person)
            self.people[self.people.index(person)] = self.newcomer()
            self.reached["a search for an erased name"] += (
                person.mark not in self.ledger.shared_marks
            )
        if gone:
            self.store.listen(None)  # no time passes here, so no clock needs restarting
            self.run(self.store._purger.rewrite())  # as its upkeep does within a day
            people.no_erased_name_is_kept(self)

    def newcomer(self):
        person = Person(len(self.ledger.marks))
        self.ledger.marks[person.player] = person.mark
        return person

    def _start(self):
        chosen = {"unlimited": True, "open_tables": True, "operator_password": PASSWORD}
        chosen["push_hosts"] = ("127.0.0.1",)
        self._server = running(
            Settings(host="127.0.0.1", port=0, store=str(self._file), backups_kept=0, **chosen)
        )

        async def start():
            self.node = (await self._server.__aenter__()).node
            self.store = self.node.store
            self.started = self.store.now()
            self._watch(self.store)

        self.run(start())

    def _stop(self):
        self.run(self._server.__aexit__(None, None, None))
        for task in asyncio.all_tasks(self.loop):  # they would end with the process
            task.cancel()
        self.loop.run_for()

    def _watch(self, store):
        append, delete = store._append, store._delete

        def watched_append(write):
            if stored := append(write):
                self.ledger.follow(write.code, write.entry)
            return stored

        def watched_delete(code, changes):
            delete(code, changes)
            self.loop.call_soon(self.ledger.forget, code)  # after its last entry is followed

        store._append, store._delete = watched_append, watched_delete

    def _note_message(self, tab, message, text):
        self.sent.append((tab, message, text, self.ledger.tables.get(tab.log)))

    def _note_profile(self, person, command):
        if type(command) is c.ReplaceToken:
            person.token = command.new_token
        if type(command) is c.SavePlayer:
            person.name = command.name or person.name
            if command.reset_stats or person.player not in self.ledger.stats:
                self.ledger.stats[person.player] = Counter()
