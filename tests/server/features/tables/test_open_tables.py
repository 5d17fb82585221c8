import asyncio
from collections import Counter

from msgspec.structs import replace

from protocol import commands as c
from server.game.table import open_tables, play
from tests.support.positions import refused
from tests.support.saved import token
from tests.support.tables import NODE, Evening


async def test_strangers_are_not_seated_together_unless_the_operator_says_so(serve):
    assert (
        await (await (await serve()).connect()).refused("find_table", name="A") == "no_open_tables"
    )


async def test_a_hundred_visitors_at_once_get_25_tables_and_one_seat_each(serve, store_url):
    nodes = [
        await serve(store=store_url, open_tables=True)
        for _ in range(2 if "://" in store_url else 1)
    ]
    private = await nodes[0].create()
    names = [f"P{n}" for n in range(100)] + ["P7", "P8"]
    visitors = await asyncio.gather(
        *(
            nodes[n % len(nodes)].enter("find_table", name=name, token=token(name))
            for n, name in enumerate(names)
        )
    )
    tables = Counter(table for _, table in {(one.token, one.table) for one in visitors})
    assert (list(tables.values()), private.table in tables) == ([4] * 25, False)
    for visitor in visitors:
        await visitor.until(lambda view: view["phase"] == "playing")
    await visitors[0].send("leave")
    await visitors[0].closed()
    assert (await nodes[0].enter("find_table", name="P0", token=token("P0"))).table not in tables


def strangers(*names):
    evening = Evening()
    evening.table.open = True
    for name in names:
        evening.commit(
            lambda d, name=name: open_tables.sit_down(d, name, NODE, name, None, False)
        ).wait(1)
    return evening


def test_bots_fill_an_open_table_after_15_seconds_and_replace_whoever_leaves():
    evening = strangers("Ana", "Ben").wait(12.9)
    assert (evening["phase"], evening.wait(0.1)["phase"]) == ("lobby", "playing")
    evening.send("Ana", c.Leave())
    assert [seat.get("bot") for seat in evening["seats"].values()].count("normal") == 3
    assert evening.seat(0)["cards"] == 7


def test_an_open_table_has_no_host_no_typing_and_no_door():
    evening = strangers("Ana", "Ben")
    assert (evening["host"], evening.view("Ana").get("may")) == (-1, ["offer_screen"])
    for command, code in [
        (c.Start(), "not_host"),
        (c.Remove(1), "not_host"),
        (c.Say("hi"), "no_chat"),
    ]:
        with refused(code):
            evening.send("Ana", command)
    with refused("door_locked"):
        evening.join("Eve")


def test_the_podium_lasts_a_minute_so_that_a_stranger_can_be_reported():
    evening = strangers("Ana", "Ben")
    evening.context = replace(evening.context, reports=True)
    evening.wait(13).commit(play.finish).wait(59)
    assert evening["phase"] == "match_over"
    assert "report" in evening.view("Ana")["may"]
    assert evening.wait(1).table.closed
