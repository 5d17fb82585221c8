"""What a view promises about a command, judged from the view alone, as a page would."""

from typing import get_args

from protocol import commands as c
from protocol.club import ClubMay
from protocol.view import May

REPEAT = "accepted, and changes nothing"

AT_A_TABLE = (
    *get_args(c.TableCommand),
    c.MakeClub,
    c.Report,
    c.Split,
    c.OfferScreen,
    c.Looking,
)
IN_A_CLUB = (
    *get_args(c.ClubCommand),
    *(c.Say, c.React, c.Rename, c.Leave, c.SetRules, c.Lock, c.Remove, c.Report, c.GiveSeat),
    *(c.Finish, c.GiveTime, c.OfferScreen, c.Looking),
)


def promised(tab, command, now):
    """True if it must be accepted, False if it must be refused, None if the view cannot tell."""
    kind = type(command)
    if kind is c.Looking:
        return bool(tab.kind)
    if kind is c.Recap:  # it tells only what a shared screen is told anyway
        return tab.kind == "table"
    if tab.kind == "table" and kind in AT_A_TABLE:
        return not tab.screen and _at_a_table(tab.view, command, now)
    if tab.kind == "club" and kind in IN_A_CLUB:
        return not tab.screen and _in_a_club(tab.view, command)
    if kind in AT_A_TABLE + IN_A_CLUB or (tab.kind and isinstance(command, c.Arrival)):
        return False
    if tab.person.erased and hasattr(command, "token"):
        return kind is c.ErasePlayer
    return (
        None
        if isinstance(command, c.Arrival | c.ClaimPlayer | c.ClaimScreen | c.Operate | c.Reclaim)
        else True
    )


def _at_a_table(view, command, now):
    may, seats, guests = view.get("may", ()), view["seats"], view.get("guests", {})
    name, own = command.__struct_config__.tag, seats.get(str(view.get("you")))
    named = seats.get(str(getattr(command, "seat", None)), {})
    people = {who["id"]: who for who in seats.values() if "id" in who} | guests
    match command:
        case c.Play():
            return command.step == view["step"] and command.card in view.get("playable", ())
        case c.Draw() | c.Keep() | c.Challenge():
            return command.step == view["step"] and name in view.get("can", ())
        case c.Catch() if "held_until" in view:
            return False
        case c.Call() | c.Catch():
            return name in view.get("can", ())
        case c.Ready() if own and own.get("ready"):
            return REPEAT
        case c.OneMore(on=False) if own:
            return own.get("one_more") or REPEAT
        case c.React() if command.to is not None:
            return str(command.to) in seats
        case c.PickUp():
            return bool(own)
        case c.Back() if own and "back" not in may:
            return REPEAT
        case c.Hold(on=False) if own:
            return view.get("held") or REPEAT
        case c.Sit(want=False) if not own:
            return view.get("queued") or REPEAT
        case c.Start():
            asked_for = view.get("requests", {}).values()
            playing = [
                who
                for who in (*seats.values(), *(one for one in guests.values() if "place" in one))
                if not (command.without_absent and "away" in who) or who["name"] in asked_for
            ]
            enough = command.fill or len(playing) >= (4 if view["rules"]["teams"] else 2)
            enough = enough and any("bot" not in who for who in playing)
            return ("restart" if command.restart and not command.fill else name) in may and enough
        case c.AddBot():
            return name in may and not named
        case c.Remove():
            who, in_match = (
                people.get(command.who, named),
                view["phase"] in ("playing", "round_over"),
            )
            spared = who is people.get(view.get("me")) or who is people.get(
                view.get("rightful_host")
            )
            return name in may and bool(who) and not spared and not (in_match and "bot" in who)
        case c.AskSeat():
            return name in may and "away" in named
        case c.GiveSeat():
            return name in may and command.who in view["requests"]
        case c.Report():
            return name in may and (command.who in people or _has_spoken(view, command.who))
        case c.GiveTime():
            return name in may and command.who in people
        case c.Wait():
            return bool(own) and "away" in named
        case c.StandIn():
            idle = view.get("turn") == command.seat and view.get("idle_at", now + 1) <= now
            return bool(own) and idle
    return name in may or name not in get_args(May)


def _has_spoken(view, id):
    return any(line.get("who") == id for line in view.get("chat", {}).values())


def _is_protected(view, command):
    if command.who not in view.get("protected", ()):
        return False
    demotes = (
        getattr(command, "role", None) == "member" and "cohost" in view["members"][command.who]
    )
    return type(command) is c.Remove or demotes


def _in_a_club(view, command):
    may, name = view.get("may", ()), command.__struct_config__.tag
    match command:
        case c.SeatAll() if name in may and (command.tables or not command.fill):
            return None  # one person alone needs bots, and whoever is named must be free
        case c.GiveTime():
            return name in may and command.who in view["members"]
        case c.Readmit():
            return name in may and command.who in view.get("removed", ())
        case c.Finish() if name in may and command.table:
            return None  # that table may not be playing
        case c.SetTournament() if name in may and command.seconds and command.seatings:
            return "suggested_seatings" in view
        case c.TakeSeat():
            return name in may and "has_room" in view["tables"].get(command.table, {})
        case c.Report():
            return name in may and (
                command.who in view["members"] or _has_spoken(view, command.who)
            )
        case c.GiveSeat():
            return name in may and command.who in view["to_answer"]
        case c.Remove() | c.SetRole() if _is_protected(view, command):
            return False
        case c.Remove() | c.SetRole():
            if getattr(command, "role", None) == "host":
                name = "take_over" if command.who == view["you"] else "hand_over"
            return name in may and command.who in view["members"].keys() - {view["host"]}
    return name in may or name not in get_args(ClubMay)
