"""The stars that a player keeps, and the faces that they earn."""

import pytest

from protocol.player import ALL_STARS_FACE, LADDER_FACE
from server.features.players import ladder_prizes, solo_progress
from server.features.players.record import PlayerRecord
from server.game.table.record import Outcome, RoundRecord
from tests.support.ladder import give_stars
from tests.support.saved import token

ANA = token("Ana")


def after(player, step, stars):
    outcome = Outcome("Ana", "Ana", won=True, stars=stars)
    return solo_progress.after(player, RoundRecord("id", 0, (), challenge=step), outcome)


def test_the_best_on_each_step_is_kept():
    player = PlayerRecord(0)
    for step, stars in ((1, 2), (2, 1), (1, 1), (2, 3), (3, 0)):
        player = after(player, step, stars)
    assert (ladder_prizes.stars(player), player.steps_won) == ((2, 3, *[0] * 10), 2)


def test_steps_won_before_there_were_stars_have_one_each():
    player = after(PlayerRecord(0, steps_won=3), 2, 3)
    assert ladder_prizes.stars(after(player, 4, None)) == (1, 3, 1, 1, *[0] * 8)


@pytest.mark.parametrize(
    ("player", "faces"),
    [
        (PlayerRecord(0, steps_won=11, stars=(3,) * 11), ()),
        (PlayerRecord(0, steps_won=12), (LADDER_FACE,)),
        (PlayerRecord(0, steps_won=12, stars=(2, *[3] * 11)), (LADDER_FACE,)),
        (PlayerRecord(0, steps_won=12, stars=(3,) * 12), (LADDER_FACE, ALL_STARS_FACE)),
    ],
)
def test_every_step_earns_one_face_and_every_star_another(player, faces):
    assert ladder_prizes.faces(player) == faces


async def faces_worn(lobby, face):
    """Ask for a face by every way in, and give those that are shown."""
    me = {"name": "Ana", "token": ANA, "face": face}
    host = await lobby.enter("create_club", title="T", name="Ben")
    tables = [
        await lobby.enter("create", **me),
        await lobby.enter("join", table=(await lobby.enter("create", name="Ben")).table, **me),
        await lobby.enter("find_table", **me),
    ]
    clubs = [
        await lobby.enter("create_club", title="T", **me),
        await lobby.enter("join_club", club=host.club, **me),
    ]
    rows = [*(one.view["seats"] for one in tables), *(one.view["members"] for one in clubs)]
    return [who.get("face") for row in rows for who in row.values() if who["name"] == "Ana"]


async def saved_face(lobby, face):
    socket = await lobby.connect()
    return (await socket.ask("save_player", token=ANA, name="Ana", face=face))["profile"]["face"]


async def test_only_someone_who_has_earned_a_face_wears_it(serve):
    lobby = await serve(open_tables=True)
    assert await faces_worn(lobby, LADDER_FACE) == [None] * 5
    assert [await saved_face(lobby, face) for face in (255, LADDER_FACE)] == [255, 255]
    table = await lobby.create(token=ANA)
    assert await table.refused("rename", face=LADDER_FACE) == "bad_message"

    await give_stars(lobby, ANA, [1] * 12)
    assert await faces_worn(lobby, LADDER_FACE) == [LADDER_FACE] * 5
    wanted = (ALL_STARS_FACE, LADDER_FACE)
    assert [await saved_face(lobby, face) for face in wanted] == [255, LADDER_FACE]
    await table.until(lambda view: view["seats"]["0"].get("face") == LADDER_FACE)
