import asyncio
import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.refusal import Refusal
from engine.rules import combinations
from engine.shuffle import commitment
from protocol import commands as c
from protocol.diff import merge
from server.cli.verify import read_and_check
from server.features.players.results import Results, find_replay
from server.features.replays.checking import check
from server.features.replays.frames import frames
from server.features.replays.reading import read_replay
from server.features.upkeep.expiry import sweep
from tests.support.programs import four_colors
from tests.support.random_play import something_happens
from tests.support.replays import FIXTURES, file_of
from tests.support.saved import CODE, evening_of, save, token
from tests.support.sockets import fetch
from tests.support.tables import Evening, as_json
from tools.fuzz import VALUES

SAMPLE = FIXTURES / "replay-1.json"


def sample():
    return json.loads(SAMPLE.read_bytes())


def verdict(content):
    with pytest.raises(Refusal) as caught:
        check(read_replay(content if isinstance(content, bytes) else json.dumps(content).encode()))
    return caught.value.message


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.sampled_from(combinations()))
def test_every_round_that_is_won_verifies_and_replays_to_its_result(seed, rules):
    evening, rng = Evening("Ana", "Ben", "easy", "Cy", seed=seed, **rules), Random(seed)
    evening.send("Ana", c.Start())
    while evening.table.phase == "playing" and not evening.table.closed:
        something_happens(evening, rng, hoarding=0.1)
    if evening.table.closed or evening.table.result.winner is None:
        return
    replay = read_replay(file_of(evening))
    assert check(replay).end == evening.table.round.end
    shown = as_json(asyncio.run(frames(replay)))
    last = shown["first"]
    for patch in shown["patches"]:
        last = merge(last, patch["diff"])
    winners = evening["result"].get("winners", [evening["result"]["winner"]])
    counted = {seat: hand for seat, hand in last["hands"].items() if int(seat) not in winners}
    assert counted == evening["result"]["hands"]


def test_verify_says_that_all_agrees_and_can_compare_the_commitment():
    sealed = sample()["commitment"]
    done = four_colors("verify", SAMPLE, "--commitment", sealed[:12].upper() + "…")
    assert (done.returncode, done.stdout[:10]) == (0, "All agrees")
    done = four_colors("verify", SAMPLE, "--commitment", "0123")
    assert (done.returncode, "not yours" in done.stderr) == (1, True)
    assert "No such file" in four_colors("verify", FIXTURES / "missing.json").stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_again_by_an_editor_verifies_the_same(encoding):
    text = json.dumps(sample(), indent=4, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    assert check(read_replay(text.encode(encoding, "replace"))) == check(
        read_replay(SAMPLE.read_bytes())
    )


def first(replay, kind):
    return next(fact for move in replay["moves"] for fact in move if fact["type"] == kind)


@pytest.mark.parametrize(
    ("tamper", "where"),
    [
        (lambda r: r["deal"].update(seed="0" * 64), "commitment"),
        (
            lambda r: r["deal"].update(seed="1") or r.update(commitment=commitment("1")),
            "hands are not",
        ),
        (lambda r: r["deal"].update(seed="é"), "commitment"),
        (lambda r: r["deal"]["pile"].reverse(), "pile is not"),
        (lambda r: r["deal"].update(lead=9), "lead"),
        (lambda r: first(r, "reshuffled")["cards"].reverse(), "the reshuffle in move"),
        (lambda r: first(r, "play").update(card="x1"), "breaks the rules"),
        (lambda r: first(r, "took").update(count=99), "should lead to took"),
        (lambda r: first(r, "ended").update(points=999), "should lead to ended"),
        (lambda r: r["moves"].pop(), "before anyone has won"),
        (lambda r: r["moves"].append(r["moves"][0]), "The round is over"),
        (lambda r: r["moves"][0].clear(), "move 1 does not begin"),
        (lambda r: r.pop("deal"), "altered"),
        (lambda r: r.update(version=99), "upgrade"),
        (lambda r: r.update(format="other"), "not a Four Colors replay"),
    ],
)
def test_a_tampered_replay_fails_and_says_where(tamper, where):
    replay = sample()
    tamper(replay)
    assert where in verdict(replay)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda r: r["players"][0].update(name="Ana \ud83d"), "half a character"),
        (lambda r: r["deal"].update(seed="\ud800"), "half a character"),
        (lambda r: r["players"][0].update(score=10**4300 - 1), "number"),
        (lambda r: r["players"][1].update(score=-(2**64)), "number"),
        (lambda r: r.update(round=10**4300 - 1), "number"),
    ],
)
async def test_what_no_page_could_be_sent_is_a_bad_replay_for_verify_too(
    serve, tmp_path, change, cause
):
    change(replay := sample())
    text, ana = json.dumps(replay), await (await serve()).connect()
    *parts, last = (text[start : start + 1000] for start in range(0, len(text), 1000))
    for part in parts:
        await ana.do("show_replay", text=part, more=True)
    assert await ana.refused("show_replay", text=last) == "bad_replay"
    (file := tmp_path / "replay.json").write_text(text)
    with pytest.raises(SystemExit, match=f"cannot read .*{cause}"):
        read_and_check(file)


def test_a_truncated_empty_oversized_or_foreign_file_is_named():
    whole = SAMPLE.read_bytes()
    assert all("cut short" in verdict(whole[:end]) for end in range(1, len(whole) - 1, 97))
    assert "empty" in verdict(b"")
    assert "over 8 MB" in verdict(whole + b" " * 8_000_000)
    assert "not JSON" in verdict(b"\x89PNG\r\n")
    assert "not JSON" in verdict(whole[:-1] + b",}")
    assert "not a Four Colors replay" in verdict(b"[" * 100_000)


def test_no_change_to_a_replay_makes_the_check_crash():
    rng, refused = Random(1), 0
    for _ in range(1500):
        place = replay = sample()
        while True:
            key = rng.choice(list(place) if isinstance(place, dict) else range(len(place)))
            if not (isinstance(place[key], (dict, list)) and place[key] and rng.random() < 0.85):
                break
            place = place[key]
        place[key] = rng.choice(VALUES)
        try:
            check(read_replay(json.dumps(replay).encode()))
        except Refusal as refusal:
            refused += bool(refusal.message.encode())
    assert refused > 1000


async def test_the_seed_and_the_replay_come_only_when_the_round_is_won(store_url, serve):
    lobby = await serve(store=store_url)
    evening = evening_of("Ana", "Ben").deal(["r1", "b9"])
    await save(evening, lobby.service.node.store)
    ana = await lobby.join(CODE, token=token("Ana"))
    sealed, seed = ana.view["commitment"], evening.table.round.deal.seed
    id = evening.play("Ana", "r1")["result"]["replay"]
    assert seed not in str(ana.heard)
    assert (await fetch(lobby.port, f"/api/replay?id={id}"))[0] == 404
    await ana.move()
    assert commitment(ana.view["result"]["seed"]) == sealed
    for path in ("/api/replay", "/api/replay/views"):
        status, _, body = await fetch(lobby.port, f"{path}?id={id}")
        assert (status, seed.encode() in body) == (200, True)
        assert CODE.encode() not in body
        assert evening.table.who(0).player.encode() not in body


def test_a_round_that_is_given_up_reveals_nothing():
    result = Evening("Ana", "Ben").deal(["r1", "b9"]).send("Ben", c.Leave())["result"]
    assert (result["hands"], result.keys() & {"seed", "replay"}) == ({}, set())


async def test_replays_are_kept_for_the_stated_time(store_url, serve):
    lobby = await serve(store=store_url, replay_days=3)
    store, days = lobby.service.node.store, 3 * 86_400_000
    await save(evening_of("Ana", "Ben").deal(["r1", "b9"]), store)
    ana = await lobby.join(CODE, token=token("Ana"))
    await ana.move()
    id, until = ana.view["result"]["replay"], lobby.room.state.since + days
    assert (await fetch(lobby.port, f"/api/replay?id={id}"))[0] == 200
    assert [bool(await find_replay(store.documents, id, at)) for at in (until - 1, until)] == [1, 0]
    await Results(store.documents).count()
    await sweep(store, lobby.service.settings, until)
    assert (await fetch(lobby.port, f"/api/replay?id={id}"))[0] == 404


async def test_every_step_of_a_replay_says_what_happened():
    evening = Evening("Ana", "Ben", "Cy", last_call="catch").deal(["r1 r2", "r3 b1 b2", "g1"])
    evening.play("Ana", "r1").wait(3).send("Cy", c.Leave()).play("Ben", "r3").play("Ana", "r2")
    patches = as_json(await frames(read_replay(file_of(evening))))["patches"]
    assert [patch["events"][0]["type"] for patch in patches] == [
        "play",
        "forgot",
        "left",
        "play",
        "play",
    ]
