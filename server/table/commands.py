"""From a player's command to facts, or a refusal."""

from collections.abc import Callable
from typing import Any, Final

from engine import facts as round_facts
from engine.refusal import Refusal
from protocol import commands as c
from server.table import hints, leaving, moving, play, presence, seating, solo, talk
from server.table.draft import TableDraft
from server.table.facts import Locked, Ready, RulesSet, StandIn, StoppedWatching, WaitedFor
from server.table.for_a_club import refuse_at_a_club


def create(draft: TableDraft, player: str, node: str, command: c.Create) -> None:
    draft.table.rules.check()
    presence.join(draft, player, node, command.name, face=command.face, grace=command.grace)
    for level in command.bots:
        seating.add_bot(draft, level)
    if command.bots:
        play.start(draft, fill=False)


def obey(draft: TableDraft, player: str, command: c.TableCommand) -> None:
    seat = draft.table.seat_of(player)
    if seat is not None and type(command) in _SEATED:
        _SEATED[type(command)](draft, seat, command)
    elif draft.table.has(player):
        _obey_anyone(draft, player, command)
    else:
        raise Refusal("not_seated", "You are no longer at this table.")


def _obey_anyone(draft: TableDraft, player: str, command: c.TableCommand) -> None:
    match command:
        case c.Say(text):
            if draft.table.open:
                raise Refusal("no_chat", "At an open table there are only the reactions.")
            talk.say(draft, player, text)
        case c.React(emoji):
            talk.say(draft, player, emoji, reaction=True)
        case c.Rename(name, face):
            presence.restyle(draft, player, name, face)
        case c.Sit(want):
            if want:
                refuse_at_a_club(draft.table)
            with presence.waking(draft):
                seating.queue(draft, player, want)
        case c.AskSeat(seat):
            refuse_at_a_club(draft.table)
            moving.ask_for(draft, player, seat)
        case c.Leave():
            draft.add(StoppedWatching(player))
        case _:
            raise Refusal("not_seated", "Only seated players can do that.")


def _play(draft: TableDraft, seat: int, command: c.Play) -> None:
    _check_step(draft, command.step)
    move = round_facts.Play(seat, command.card, command.color, command.target, bool(command.call))
    play.own_move(draft, move)


def _plain_move(
    move: Callable[[int], round_facts.Move],
) -> Callable[[TableDraft, int, c.Move], None]:
    def make(draft: TableDraft, seat: int, command: c.Move) -> None:
        _check_step(draft, command.step)
        play.own_move(draft, move(seat))

    return make


def _call(draft: TableDraft, seat: int, _: c.Call) -> None:
    play.act(draft, round_facts.Call(seat))


def _catch(draft: TableDraft, seat: int, command: c.Catch) -> None:
    play.act(draft, round_facts.Catch(seat, command.seat))


def _set_rules(draft: TableDraft, seat: int, command: c.SetRules) -> None:
    _check_host(draft, seat)
    _check_between_matches(draft)
    command.rules.check()
    draft.add(RulesSet(command.rules))


def _add_bot(draft: TableDraft, seat: int, command: c.AddBot) -> None:
    _check_host(draft, seat)
    _check_between_matches(draft)
    seating.add_bot(draft, command.level, command.seat)


def _arrange(draft: TableDraft, seat: int, command: c.Arrange) -> None:
    _check_host(draft, seat)
    if draft.table.phase != "lobby":
        raise Refusal("locked", "Seats can be arranged only in the lobby.")
    seating.arrange(draft, command.swap)


def _remove(draft: TableDraft, seat: int, command: c.Remove) -> None:
    _check_host(draft, seat)
    if draft.table.phase != "lobby":
        refuse_at_a_club(draft.table)
    if command.who is None:
        leaving.remove(draft, command.seat)
    else:
        leaving.remove_person(draft, command.who)


def _lock(draft: TableDraft, seat: int, command: c.Lock) -> None:
    _check_host(draft, seat)
    refuse_at_a_club(draft.table)
    if command.locked != draft.table.locked:
        draft.add(Locked(command.locked))


def _start(draft: TableDraft, seat: int, command: c.Start) -> None:
    _check_host(draft, seat)
    if draft.table.phase != "lobby":
        refuse_at_a_club(draft.table)
    if command.fill or not command.restart:
        _check_between_matches(draft)
    seating.seat_latecomers(draft)
    play.start(draft, fill=bool(command.fill))


def _ready(draft: TableDraft, seat: int, _: c.Ready) -> None:
    if draft.table.phase not in ("round_over", "match_over"):
        raise Refusal("no_result", "There is no result to move on from.")
    if not draft.table.who(seat).ready:
        draft.add(Ready(seat))


def _back(draft: TableDraft, seat: int, _: c.Back) -> None:
    if draft.table.who(seat).stand_in:
        draft.add(StandIn(seat, False))


def _stand_in(draft: TableDraft, seat: int, command: c.StandIn) -> None:
    table, round = draft.table, play.current_round(draft)
    waited = draft.now - table.since >= draft.context.timing.idle
    idle = table.deadline is None and round.turn == command.seat and waited
    if not idle or table.who(command.seat).plays_itself:
        raise Refusal("not_idle", "That player has not been idle for long enough.")
    draft.add(StandIn(command.seat, True))


def _wait(draft: TableDraft, seat: int, command: c.Wait) -> None:
    who = draft.table.seats[command.seat]
    if not who or not who.away:
        raise Refusal("not_away", "That player is not away.")
    draft.add(WaitedFor(command.seat))


def _hint(draft: TableDraft, seat: int, _: c.AskHint) -> None:
    hints.give(draft, seat)


def _leave(draft: TableDraft, seat: int, _: c.Leave) -> None:
    leaving.leave(draft, seat, "left")


def _check_step(draft: TableDraft, step: int) -> None:
    if step != draft.table.step:
        raise Refusal("stale", "The game has moved on since that move was chosen.")


def _check_host(draft: TableDraft, seat: int) -> None:
    if seat != draft.table.host or draft.table.open:
        raise Refusal("not_host", "Only the host can do that.")


def _check_between_matches(draft: TableDraft) -> None:
    if draft.table.in_match:
        raise Refusal("locked", "That cannot be done during a match.")


_SEATED: Final[dict[type[c.TableCommand], Callable[[TableDraft, int, Any], None]]] = {
    c.Play: _play,
    c.Draw: _plain_move(round_facts.Draw),
    c.Keep: _plain_move(round_facts.Keep),
    c.Challenge: _plain_move(round_facts.Challenge),
    c.Call: _call,
    c.Catch: _catch,
    c.SetRules: _set_rules,
    c.AddBot: _add_bot,
    c.Arrange: _arrange,
    c.Remove: _remove,
    c.Start: _start,
    c.Ready: _ready,
    c.Back: _back,
    c.StandIn: _stand_in,
    c.Wait: _wait,
    c.AskHint: _hint,
    c.Lock: _lock,
    c.Hold: lambda draft, _, command: solo.hold(draft, command.on),
    c.SetPace: lambda draft, _, command: solo.set_pace(draft, command.pace),
    c.GiveSeat: lambda draft, _, command: moving.answer(draft, command.who, command.agree),
    c.Leave: _leave,
}
