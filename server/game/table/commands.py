"""This module turns a player's command into facts, or refuses it."""

from collections.abc import Callable
from typing import Any, Final

from engine import facts as round_facts
from engine.refusal import Refusal
from protocol import commands as c
from server.game.roster import changes, chat
from server.game.table import (
    hints,
    holding,
    loans,
    play,
    presence,
    rematch,
    removing,
    seating,
    solo,
    vouching,
)
from server.game.table.draft import TableDraft
from server.game.table.facts import Ready, RulesSet, StandIn, TakingTurns, WaitedFor
from server.game.table.permissions import PERMISSIONS, situation


def create(draft: TableDraft, player: str, node: str, command: c.Create) -> None:
    """Seat the person who opens a table. If they ask for bots, the match begins at once."""
    draft.table.rules.check()
    presence.join(
        draft,
        player,
        node,
        command.name,
        face=command.face,
        grace=command.grace,
        program=command.program,
        device=command.device,
        sent_here=True,
    )
    for level in command.bots:
        seating.add_bot(draft, level)
    if command.bots:
        play.start(draft, fill=False)


def obey(draft: TableDraft, player: str, command: c.Command) -> None:
    """Carry out a player's command, or raise a `Refusal`."""
    seat, action = draft.table.seat_of(player), _action(draft, player, command)
    if seat is None or action in PERMISSIONS:
        require(draft, player, action)
    if type(command) in FOR_ANYONE:
        FOR_ANYONE[type(command)](draft, player, command)
    elif seat is None:
        raise Refusal("not_seated", "Only seated players can do that.")
    else:
        FOR_THE_SEATED[type(command)](draft, seat, command)


def require(draft: TableDraft, player: str, action: object) -> None:
    """Raise a `Refusal` unless this player is at the table, and may do this."""
    table = draft.table
    if not table.person(player):
        raise Refusal("not_seated", "You are no longer at this table.")
    if action in PERMISSIONS:
        PERMISSIONS.require(str(action), situation(table, table.id_for(player), draft.context))


def _action(draft: TableDraft, player: str, command: c.Command) -> object:
    """Give the command's name in `may`, or None if it needs no permission.

    A move needs none, and nor does a command that undoes or repeats something.
    """
    table = draft.table
    if isinstance(command, c.Move):
        return None
    match command:
        case c.Start(restart=True) if not command.fill:
            return "restart"
        case c.Sit(want=False) | c.Hold(on=False) | c.OneMore(on=False) | c.Back():
            return None
        case c.Ready() if (seat := table.seat_of(player)) is not None and table.seat(seat).ready:
            return None
    return command.__struct_config__.tag


def _play(draft: TableDraft, seat: int, command: c.Play) -> None:
    move = round_facts.Play(
        seat, command.card, command.color, command.target, bool(command.call), command.also
    )
    _move(draft, move, command)


def _move(draft: TableDraft, move: round_facts.Move, command: c.Move) -> None:
    """Make a move, unless it was chosen for an earlier step of the game."""
    if command.step != draft.table.step:
        raise Refusal("stale", "The game has moved on since that move was chosen.")
    play.own_move(draft, move)


def _catch(draft: TableDraft, seat: int, command: c.Catch) -> None:
    if draft.table.pause:
        raise Refusal("paused", "Nobody can be caught while the game is paused.")
    play.act(draft, round_facts.Catch(seat, command.seat))


def _set_rules(draft: TableDraft, _: str, command: c.SetRules) -> None:
    command.rules.check()
    draft.add(RulesSet(command.rules))


def _hold(draft: TableDraft, _: int, command: c.Hold) -> None:
    holding.hold_solo(draft, command.on)
    if not command.on:
        holding.end_pause(draft)
        presence.play_on(draft)


def _say(draft: TableDraft, player: str, command: c.Say | c.React) -> None:
    id, gap = draft.table.id_for(player), draft.context.timing.between_lines
    if isinstance(command, c.Say):
        chat.say(draft, id, command.text, reaction=False, gap=gap, at=draft.now)
    elif command.to is None or draft.table.seats[command.to]:
        aimed_at_a_person = command.to in draft.table.people
        aim = command.to, draft.table.seat(command.to or 0).who if aimed_at_a_person else ""
        chat.say(draft, id, command.emoji, reaction=True, gap=gap, at=draft.now, aim=aim)
    else:
        raise Refusal("empty_seat", "Nobody is in that seat.")


def _start(draft: TableDraft, player: str, command: c.Start) -> None:
    if command.without_absent:
        seating.leave_out_the_absent(draft, draft.table.id_for(player))
    rematch.start(draft, fill=bool(command.fill))


def _ready(draft: TableDraft, seat: int, _: c.Ready) -> None:
    if not draft.table.seat(seat).ready:
        draft.add(Ready(seat))


def _back(draft: TableDraft, seat: int, _: c.Back) -> None:
    if draft.table.seat(seat).stand_in:
        draft.add(StandIn(seat, False))


def _stand_in(draft: TableDraft, _: int, command: c.StandIn) -> None:
    table, round = draft.table, play.current_round(draft)
    waited = draft.now - table.since >= draft.context.timing.idle
    idle = table.deadline is None and round.turn == command.seat and waited
    if not idle or table.pause or table.seat(command.seat).plays_itself:
        raise Refusal("not_idle", "That player has not been idle for long enough.")
    play.stand_in(draft, command.seat)


def _wait(draft: TableDraft, _: int, command: c.Wait) -> None:
    who = draft.table.people.get(command.seat)
    if not who or not who.away:
        raise Refusal("not_away", "That player is not away.")
    draft.add(WaitedFor(command.seat))


def _sit(draft: TableDraft, player: str, command: c.Sit) -> None:
    with presence.waking(draft):
        seating.queue(draft, player, command.want)


FOR_ANYONE: Final[dict[type, Callable[[TableDraft, str, Any], None]]] = {
    c.Say: _say,
    c.React: _say,
    c.Rename: lambda draft, player, new: changes.rename(
        draft, draft.table.id_for(player), new.name, new.face
    ),
    c.Sit: _sit,
    c.AskSeat: lambda draft, player, ask: vouching.ask_for(draft, player, ask.seat),
    c.Leave: lambda draft, player, _: loans.leave(draft, player, "left"),
    # The rest are the host's, who may be sitting out.
    c.SetRules: _set_rules,
    c.AddBot: lambda draft, _, bot: seating.add_bot(draft, bot.level, bot.seat),
    c.Arrange: lambda draft, _, arrange: seating.arrange(draft, arrange.swap),
    c.Remove: lambda draft, player, out: removing.remove(draft, player, out.seat, out.who),
    c.Start: _start,
    c.Lock: lambda draft, _, lock: draft.change_roster(locked=lock.locked),
    c.Finish: lambda draft, *_: play.finish(draft),
    c.TakeTurns: lambda draft, _, take: draft.add(TakingTurns(take.on, draft.table.waiting_host)),
    c.GiveTime: lambda draft, _, give: play.give_time(draft, give.who, give.time),
}
FOR_THE_SEATED: Final[dict[type, Callable[[TableDraft, int, Any], None]]] = {
    c.Play: _play,
    c.Draw: lambda draft, seat, move: _move(draft, round_facts.Draw(seat), move),
    c.Keep: lambda draft, seat, move: _move(draft, round_facts.Keep(seat), move),
    c.Challenge: lambda draft, seat, move: _move(draft, round_facts.Challenge(seat), move),
    c.Call: lambda draft, seat, _: play.act(draft, round_facts.Call(seat)),
    c.Catch: _catch,
    c.Ready: _ready,
    c.OneMore: lambda draft, seat, want: rematch.ask(draft, seat, want.on),
    c.PickUp: lambda draft, seat, _: play.pick_up(draft, seat),
    c.Back: _back,
    c.StandIn: _stand_in,
    c.Wait: _wait,
    c.AskHint: lambda draft, seat, _: hints.give(draft, seat),
    c.Hold: _hold,
    c.Pause: lambda draft, seat, _: holding.pause(draft, seat),
    c.SetPace: lambda draft, _, new: solo.set_pace(draft, new.pace),
    c.Hurry: lambda draft, seat, _: solo.hurry(draft, seat),
    c.GiveSeat: lambda draft, seat, give: vouching.answer(draft, seat, give.who, give.agree),
}
