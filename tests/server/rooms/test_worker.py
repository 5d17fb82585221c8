"""The worker's own promises, with made-up jobs on a clock that only the test moves."""

import asyncio
from contextlib import closing

import pytest

from server.formats.document import Change
from server.rooms import worker
from server.rooms.node import Node
from server.rooms.worker import Job, Worker
from server.store import meter
from server.store.errors import StoreDown
from server.store.sqlite import SqliteStore
from tests.combined.virtual import VirtualLoop


class Chores(Job):
    """An item raises or waits for whatever `trouble` holds under its id."""

    name = "chore"
    index = "chores"

    def __init__(self, loop):
        super().__init__()
        self.loop, self.waiting, self.trouble, self.tries, self.looks = loop, [], {}, [], 0

    async def take(self):
        self.looks += 1
        if "take" in self.trouble:
            raise self.trouble["take"]
        return list(self.waiting)

    async def do(self, id):
        self.tries.append((id, round(self.loop.time() - 1000), meter.payer.get()))
        if isinstance(trouble := self.trouble.get(id), Exception):
            raise trouble
        if trouble:
            await trouble.wait()
        self.waiting = [other for other in self.waiting if other != id]

    def times(self, id):
        return [at for tried, at, _ in self.tries if tried == id]


@pytest.fixture
def loop(monkeypatch):
    with closing(VirtualLoop()) as loop:
        monkeypatch.setattr(worker, "monotonic", loop.time)
        yield loop


@pytest.fixture
def node(loop):
    node = Node(SqliteStore.in_memory())
    yield node
    loop.run_until_complete(node.stop())
    loop.run_until_complete(node.store.close())


@pytest.fixture
def jobs(loop, node):
    jobs = Chores(loop), Chores(loop)
    loop.call_soon(Worker(node, jobs).start)
    loop.run_for()
    return jobs


def leave(job, *ids, **trouble):
    job.waiting += ids
    job.trouble |= trouble
    job.wake()


def test_only_a_document_in_its_index_wakes_a_job(loop, node, jobs):
    for index, looks in (("others", 1), ("chores", 2)):
        loop.run_until_complete(node.store.documents.write(Change("c", "id", b"-", {index: 0})))
        loop.run_for(1)
        assert jobs[0].looks == looks


def test_an_idle_hour_costs_one_look_a_minute(loop, jobs):
    loop.run_for(3601)
    assert jobs[0].looks == 61


def test_a_step_of_the_clock_wakes_every_job(loop, node, jobs):
    node.store.clock.set(1)
    node.follow_system_clock()
    loop.run_for()
    assert [job.looks for job in jobs] == [2, 2]


def test_a_failure_is_logged_once_and_retried_ever_more_slowly(loop, node, jobs, caplog):
    job, aside = jobs[0], node.store.documents.aside
    leave(job, "bad", "good", bad=ZeroDivisionError())
    loop.run_for(200)
    assert (job.times("good"), job.times("bad")) == ([0], [0, 1, 3, 7, 15, 31, 63, 123, 183])
    assert len([record for record in caplog.records if record.exc_info]) == 1
    assert set(aside.ids("chore")) == {"bad"}
    job.trouble.clear()
    loop.run_for(60)
    assert (job.waiting, aside.items()) == ([], [])


@pytest.mark.parametrize("where", ["item", "take"])
def test_an_outage_sets_nothing_aside_and_ends_within_a_second(loop, node, jobs, caplog, where):
    leave(jobs[0], "item", **{where: StoreDown()})
    loop.run_for(30.5)
    assert (node.store.documents.aside.items(), caplog.records) == ([], [])
    jobs[0].trouble.clear()
    loop.run_for(1)
    assert not jobs[0].waiting


def test_a_bug_in_finding_the_items_is_reported_and_ends_no_job(loop, node, jobs):
    leave(jobs[0], "item", take=ZeroDivisionError())
    loop.run_for(10)
    assert [item.kind for item in node.store.documents.aside.items()] == ["chore"]
    jobs[0].trouble.clear()
    loop.run_for(10)
    assert (jobs[0].waiting, node.store.documents.aside.items()) == ([], [])


def test_a_slow_job_holds_up_no_other_and_keeps_to_its_bound(loop, jobs):
    slow, quick = jobs
    slow.at_once, go_on = 2, asyncio.Event()
    leave(slow, "a", "b", "c", a=go_on, b=go_on)
    leave(quick, "d")
    loop.run_for(10)
    assert (slow.waiting, quick.waiting) == (["a", "b", "c"], [])
    go_on.set()
    loop.run_for()
    assert not slow.waiting


def test_an_item_added_while_under_way_is_done_again_at_the_adders_expense(loop, jobs):
    job, go_on = jobs[0], asyncio.Event()
    job.at_once = 2
    leave(job, "a", a=go_on)
    loop.run_for()

    async def add():
        meter.payer.set("Ana")
        job.add("a")

    loop.run_until_complete(add())
    loop.run_for(5)
    go_on.set()
    loop.run_for()
    assert job.tries == [("a", 0, None), ("a", 5, "Ana")]
