import pytest

from protocol import commands as c
from server.game.table import commands
from server.game.table import record as records
from server.game.table.draft import TableDraft
from tests.support.positions import refused
from tests.support.tables import Evening


def record_of(evening, name, command):
    draft = TableDraft(evening.table, evening.now, evening.context)
    commands.obey(draft, name, command)
    evening.send(name, command)
    record = next(iter(records.records_of(draft)), None)
    return record and (
        [(one.player, one.won) for one in record.outcomes if one.ranked],
        record.between_people,
    )


@pytest.mark.parametrize("command", [c.Leave(), c.Start(restart=True)])
def test_leaving_or_giving_up_a_round_is_a_loss_and_nobodys_win(command):
    evening = Evening("Ana", "Ben").deal(["r1", "b1"]).under_way()
    assert record_of(evening, "Ana", command) == ([("Ana", False)], True)


@pytest.mark.parametrize("command", [c.Leave(), c.Start(restart=True)])
def test_a_round_that_is_given_up_before_ones_first_move_is_no_loss_on_the_leaderboard(command):
    assert record_of(Evening("Ana", "Ben").deal(["r1", "b1"]), "Ana", command) == ([], True)


def test_leaving_between_rounds_or_being_removed_is_no_loss():
    evening = Evening("Ana", "Ben", "Cy").deal(["r1", "b1", "g1"])
    assert record_of(evening, "Ana", c.Remove(2)) is None
    assert record_of(evening.play("Ana", "r1"), "Ben", c.Leave()) is None


def test_a_friend_who_sits_down_and_leaves_does_not_make_a_win_over_a_bot_count_among_people():
    evening = Evening("Ana", "Ben", "easy").deal(["r1", "b1", "g1"]).send("Ben", c.Leave())
    assert record_of(evening, "Ana", c.Play(evening.table.step, "r1")) == ([("Ana", True)], False)


def test_the_host_may_give_up_a_match_for_a_new_one_and_nothing_is_scored():
    evening = Evening("Ana", "Ben").deal(["r1", "b9"]).play("Ana", "r1").wait(6)
    with refused("not_host"):
        evening.send("Ben", c.Start(restart=True))
    evening.send("Ana", c.Start(restart=True))
    assert (evening["round"], evening.seat(0)["score"], evening["result"]) == (1, 0, None)
    with refused("locked"):
        evening.send("Ana", c.Start(restart=True, fill=True))
