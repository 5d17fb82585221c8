import asyncio
import json
import re
import sys
from pathlib import Path

import jsonschema
import pytest

from four_colors import Client, Gone, Refusal, Rules
from protocol import commands as c
from tests.support.programs import four_colors
from tools.processes import free_port

FAST = {"bot_delay": 0, "call_seconds": 0, "result_seconds": 0}


def home(server):
    return f"http://127.0.0.1:{server.port}"


async def play_out(client):
    async def keep_playing():
        async for view in client.turns():
            target = next(int(seat) for seat in view.seats if int(seat) != view.you)
            await (
                client.play(view.playable[0], "g", target=target)
                if view.playable
                else client.draw()
            )

    playing = asyncio.create_task(keep_playing())
    result = (await client.until(lambda view: view.result and view.result.final)).result
    playing.cancel()
    return result


async def test_the_bot_in_the_docs_takes_a_seat_beside_a_person_and_plays_a_match(serve):
    docs = (Path(__file__).parents[2] / "docs/bots.md").read_text(encoding="utf-8")
    example = re.search(r"```python\n(.*?)```", docs, re.DOTALL)[1]
    rules = Rules(turn_seconds=0, seven_zero=True, stacking=True)
    async with asyncio.timeout(120), Client(home(await serve(**FAST)), "Ana", rules=rules) as ana:
        robo = await asyncio.create_subprocess_exec(sys.executable, "-c", example, ana.link)
        await ana.until(lambda view: len(view.seats) == 2)
        await ana.start()
        assert (await play_out(ana)).names == {"0": "Ana", "1": "Robo"}
        await ana.send(c.Remove(1))
        assert await robo.wait() == 0


async def test_two_people_and_two_bots_finish_a_match(store_url, serve):
    server = await serve(store=store_url, **FAST)
    async with Client(home(server), "Ana") as ana, Client(ana.link, "Ben") as ben:
        await ana.start(["hard", "easy"])
        first, second = await asyncio.gather(play_out(ana), play_out(ben))
    assert first == second
    assert first.scores[str(first.winner)] >= 250


async def test_it_reconnects_after_a_kill_and_is_offered_its_turn_again(spawn):
    server = await spawn()
    async with Client(server.url, "Ana") as ana:
        await ana.start(["easy"])
        turns = ana.turns()
        first = await anext(turns)
        await server.kill()
        await server.start()
        assert (await anext(turns)).hand == first.hand
        await ana.draw()
        assert ana.view.step > first.step


async def test_mistakes_raise_errors_that_name_their_cause(serve):
    url = home(await serve())
    with pytest.raises(ValueError, match="http://"):
        Client("AEFHK23456", "Robo")
    with pytest.raises(Refusal, match="no table"):
        await Client(f"{url}/?table=AAAAAAAAAA", "Robo").__aenter__()
    with pytest.raises(ConnectionError, match="no game server"):
        await Client(f"http://127.0.0.1:{free_port()}", "Robo", timeout=0.2).__aenter__()
    async with Client(url, "Ana") as ana:
        await ana.start(["easy"])
        with pytest.raises(Refusal, match="do not hold"):
            await ana.play("x1")
        await ana.leave()
        with pytest.raises(Gone, match="left"):
            await ana.draw()


async def test_the_schema_describes_a_real_conversation(serve):
    schema = json.loads((await asyncio.to_thread(four_colors, "schema")).stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    messages, commands = (
        jsonschema.Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": schema["$defs"]})
        for name in ("Message", "Command")
    )
    heard = []
    async with Client(
        home(await serve(**FAST)), "Ana", rules=Rules(target=0), on_message=heard.append
    ) as ana:
        await ana.start(["easy"])
        await play_out(ana)
    for message in heard:
        messages.validate(message)
    assert commands.is_valid({"type": "play", "step": 1, "card": "W", "color": "r"})
    assert not commands.is_valid({"type": "play", "card": "W"})


async def test_a_move_that_was_chosen_too_slowly_is_dropped_and_not_made_later(serve):
    async with Client(home(await serve()), "Ana") as ana, Client(ana.link, "Ben"):
        await ana.start()
        async with Client(ana.link, "Ana", token=ana.token) as tab:
            turns = ana.turns()
            await anext(turns)
            await tab.draw()
            await ana.until(lambda view: view.step == 2)
            await (ana.keep() if ana.view.drawn else ana.draw())
            await ana.send(c.Back())
            assert ana.view.step == 2


@pytest.mark.parametrize("tail", ["。谢谢", "”", "?fbclid=x", ")."])
async def test_a_link_with_a_chat_apps_tail_joins(serve, tail):
    lobby = await serve()
    ana = await lobby.create()
    async with Client(f"http://127.0.0.1:{lobby.port}/?table={ana.table}{tail}", "Ben") as ben:
        assert ben.view.you == 1
