"""From a player's command to facts, or a refusal."""

from collections.abc import Callable
from typing import Any, Final

from engine import facts as round_facts
from engine.refusal import Refusal
from protocol import commands as c
from server.table import (
    chat,
    hints,
    loans,
    play,
    presence,
    removing,
    seat_requests,
    seating,
    solo,
    turn_taking,
)
from server.table.draft import TableDraft
from server.table.facts import Locked, Ready, RulesSet, StandIn, TakingTurns, WaitedFor
from server.table.permissions import PERMISSIONS, situation


def create(draft: TableDraft, player: str, node: str, command: c.Create) -> None:
    draft.table.rules.check()
    presence.join(
        draft,
        player,
        node,
        command.name,
        face=command.face,
        grace=command.grace,
        program=command.program,
        sent_here=True,
    )
    for level in command.bots:
        seating.add_bot(draft, level)
    if command.bots:
        play.start(draft, fill=False)


def obey(draft: TableDraft, player: str, command: c.Command) -> None:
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
    table = draft.table
    if not table.person(player):
        raise Refusal("not_seated", "You are no longer at this table.")
    if action in PERMISSIONS:
        PERMISSIONS.require(str(action), situation(table, table.seat_of(player), draft.context))


def _action(draft: TableDraft, player: str, command: c.Command) -> object:
    """Its name in `may`. A move needs no permission, nor does undoing or repeating something."""
    if isinstance(command, c.Move):
        return None
    match command:
        case c.Start(restart=True) if not command.fill:
            return "restart"
        case c.Sit(want=False) | c.Hold(on=False) | c.Back():
            return None
        case c.Ready() if getattr(draft.table.person(player), "ready", False):
            return None
    return command.__struct_config__.tag


def _play(draft: TableDraft, seat: int, command: c.Play) -> None:
    move = round_facts.Play(seat, command.card, command.color, command.target, bool(command.call))
    _move(draft, move, command)


def _move(draft: TableDraft, move: round_facts.Move, command: c.Move) -> None:
    if command.step != draft.table.step:
        raise Refusal("stale", "The game has moved on since that move was chosen.")
    play.own_move(draft, move)


def _set_rules(draft: TableDraft, _: int, command: c.SetRules) -> None:
    command.rules.check()
    draft.add(RulesSet(command.rules))


def _hold(draft: TableDraft, _: int, command: c.Hold) -> None:
    solo.hold(draft, command.on)
    if not command.on:
        presence.play_on(draft)


def _lock(draft: TableDraft, _: int, command: c.Lock) -> None:
    if command.locked != draft.table.locked:
        draft.add(Locked(command.locked))


def _start(draft: TableDraft, _: int, command: c.Start) -> None:
    seating.unseat_the_absent(draft)
    seating.seat_latecomers(draft)
    if draft.table.take_turns and not draft.table.in_match:
        turn_taking.change_over(draft)
    turn_taking.restore_the_host(draft)
    play.start(draft, fill=bool(command.fill))


def _ready(draft: TableDraft, seat: int, _: c.Ready) -> None:
    if not draft.table.who(seat).ready:
        draft.add(Ready(seat))


def _back(draft: TableDraft, seat: int, _: c.Back) -> None:
    if draft.table.who(seat).stand_in:
        draft.add(StandIn(seat, False))


def _stand_in(draft: TableDraft, _: int, command: c.StandIn) -> None:
    table, round = draft.table, play.current_round(draft)
    waited = draft.now - table.since >= draft.context.timing.idle
    idle = table.deadline is None and round.turn == command.seat and waited
    if not idle or table.who(command.seat).plays_itself:
        raise Refusal("not_idle", "That player has not been idle for long enough.")
    draft.add(StandIn(command.seat, True))


def _wait(draft: TableDraft, _: int, command: c.Wait) -> None:
    who = draft.table.seats[command.seat]
    if not who or not who.away:
        raise Refusal("not_away", "That player is not away.")
    draft.add(WaitedFor(command.seat))


def _sit(draft: TableDraft, player: str, command: c.Sit) -> None:
    with presence.waking(draft):
        seating.queue(draft, player, command.want)


FOR_ANYONE: Final[dict[type, Callable[[TableDraft, str, Any], None]]] = {
    c.Say: lambda draft, player, say: chat.say(draft, player, say.text),
    c.React: lambda draft, player, react: chat.say(draft, player, react.emoji, reaction=True),
    c.Rename: lambda draft, player, new: presence.restyle(draft, player, new.name, new.face),
    c.Sit: _sit,
    c.AskSeat: lambda draft, player, ask: seat_requests.ask_for(draft, player, ask.seat),
    c.Leave: lambda draft, player, _: loans.leave(draft, player, "left"),
}
FOR_THE_SEATED: Final[dict[type, Callable[[TableDraft, int, Any], None]]] = {
    c.Play: _play,
    c.Draw: lambda draft, seat, move: _move(draft, round_facts.Draw(seat), move),
    c.Keep: lambda draft, seat, move: _move(draft, round_facts.Keep(seat), move),
    c.Challenge: lambda draft, seat, move: _move(draft, round_facts.Challenge(seat), move),
    c.Call: lambda draft, seat, _: play.act(draft, round_facts.Call(seat)),
    c.Catch: lambda draft, seat, catch: play.act(draft, round_facts.Catch(seat, catch.seat)),
    c.SetRules: _set_rules,
    c.AddBot: lambda draft, _, bot: seating.add_bot(draft, bot.level, bot.seat),
    c.Arrange: lambda draft, _, arrange: seating.arrange(draft, arrange.swap),
    c.Remove: lambda draft, by, remove: removing.remove(draft, by, remove.seat, remove.who),
    c.Start: _start,
    c.Ready: _ready,
    c.Back: _back,
    c.StandIn: _stand_in,
    c.Wait: _wait,
    c.AskHint: lambda draft, seat, _: hints.give(draft, seat),
    c.Lock: _lock,
    c.Finish: lambda draft, *_: play.finish(draft),
    c.TakeTurns: lambda draft, _, take: draft.add(TakingTurns(take.on, draft.table.waiting_host)),
    c.GiveTime: lambda draft, _, give: play.give_time(draft, give.who, give.time),
    c.Hold: _hold,
    c.SetPace: lambda draft, _, new: solo.set_pace(draft, new.pace),
    c.Hurry: lambda draft, seat, _: solo.hurry(draft, seat),
    c.GiveSeat: lambda draft, seat, give: seat_requests.answer(draft, seat, give.who, give.agree),
}
