"""How to make up each command. A new command needs a line here, and perhaps one in promises.py."""

from base64 import urlsafe_b64encode
from functools import cache

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from engine.cards import DECK
from engine.rules import Rules, combinations
from protocol import commands as c
from tests.combined.world import PASSWORD
from tests.support.replays import file_of, finished

_HOUSE_RULES = combinations()


class Choices:
    """Arguments for one tab's command. Most of them fit its view."""

    def __init__(self, world, person, view):
        self.world, self.person, self.view = world, person, view
        self.token, self.name, self.step = person.token, person.name, view.get("step", 0)

    def pick(self, *options):
        return self.world.rng.choice(options)

    def chance(self, share=0.5):
        return self.world.rng.random() < share

    def among(self, options, wrong):
        options = list(options)
        return self.pick(*options) if options and self.chance(0.9) else wrong

    def seat(self, having="name"):
        seats = self.view.get("seats", {})
        return self.among((int(s) for s in seats if having in seats[s]), self.pick(0, 1, 2, 3))

    def who(self):
        seated = [who["id"] for who in self.view.get("seats", {}).values() if "id" in who]
        spoke = [line["who"] for line in self.view.get("chat", {}).values() if "who" in line]
        return self.among(
            [*seated, *spoke, *self.view.get("guests", ()), *self.view.get("members", ())], "x"
        )

    def table(self):
        return self.among(self.view.get("tables") or self.world.ledger.tables, "A" * 10)

    def club(self):
        return self.among((club.code for club in self.world.ledger.clubs.values()), "A" * 16)

    def new_name(self):
        return self.pick(None, self.person.mark + self.pick("", "a", "b"))

    def save(self):
        change = self.pick(None, {"sound": self.pick(True, None)})
        face, reset = self.pick(None, 1, 3), self.chance(0.2)
        return c.SavePlayer(self.token, self.new_name(), face, reset_stats=reset, change=change)

    def reclaim(self):
        code, name = self.pick(self.table(), self.club()), self.pick(*self.world.people).name
        return c.Reclaim(code, name, self.token, self.pick("ask", "check", "withdraw"))

    def give_seat(self):
        asking = (
            self.view.get("to_answer") or self.view.get("requests") or self.view.get("guests", ())
        )
        return c.GiveSeat(self.among(asking, "x"), self.chance(0.8))

    def rules(self):
        """Short matches, so that many end."""
        return Rules(
            target=self.pick(0, 0, 0, 30),
            starting_hand=3,
            match_seconds=self.pick(0, 0, 90),
            turn_seconds=self.pick(0, 25),
            **self.pick({}, self.pick(*_HOUSE_RULES)),
        )

    def play(self):
        card = self.pick(*self.view.get("playable") or DECK)
        others = [int(s) for s in self.view.get("seats", ()) if int(s) != self.view.get("you")]
        call = len(self.view.get("hand", ())) == 1 or self.chance()
        along = self.view.get("companions", {}).get(card)
        also = tuple(along[self.pick(*range(len(along) + 1)) :]) if along else ()
        return c.Play(self.step, card, self.pick(*"rygb"), self.pick(*others or [0]), call, also)

    def operate(self):
        player = self.pick(*self.world.people).player
        subjects = {"close": self.pick(self.table(), self.club()), "ban": player, "unban": player}
        subjects["dismiss"] = self.among(self.person.reports, "x")
        action = self.pick("look", "new_season", "notice", "unban", *subjects)
        password = PASSWORD if self.chance(0.98) else "wrong"
        return c.Operate(password, action, subjects.get(action, "Friday"))


@cache
def _replay_file():
    return file_of(finished(1, starting_hand=3)).decode()


@cache
def _browser_keys():
    key = ec.derive_private_key(1, ec.SECP256R1()).public_key()  # the same in every run
    point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return [urlsafe_b64encode(part).decode() for part in (point, bytes(16))]


def _catch(view):
    """It names a seat only where it must: when more than one opponent can be caught."""
    seats = view.get("seats", {})
    own = seats.get(str(view.get("you")), {})
    rivals = (
        s for s, who in seats.items() if who is not own and who.get("team", s) != own.get("team")
    )
    exposed = [int(seat) for seat in rivals if seats[seat].get("catchable")]
    return c.Catch(exposed[0] if len(exposed) > 1 else None)


MAKERS = {
    c.Create: lambda a: (
        c.Create(a.name, a.token, challenge=1)
        if a.chance(0.1)
        else c.Create(a.name, a.token, daily=True)
        if a.chance(0.03)
        else c.Create(a.name, a.token, a.rules(), a.pick((), (), ("easy",)))
    ),
    c.Join: lambda a: c.Join(
        a.table(), a.name, a.token, a.chance(0.3), a.chance(0.1), unless_away=a.chance(0.2)
    ),
    c.FindTable: lambda a: c.FindTable(a.name, a.token, grace=a.chance()),
    c.CreateClub: lambda a: c.CreateClub("Friday", a.name, a.token, a.rules()),
    c.JoinClub: lambda a: c.JoinClub(
        a.club(), a.name, a.token, a.chance(0.2), a.chance(0.1), unless_away=a.chance(0.2)
    ),
    c.Ping: lambda a: c.Ping(),
    c.Listing: lambda a: c.Listing(a.token, a.chance()),
    c.SavePlayer: Choices.save,
    c.Reclaim: Choices.reclaim,
    c.ErasePlayer: lambda a: c.ErasePlayer(a.token),
    c.ReplaceToken: lambda a: c.ReplaceToken(a.token, f"{a.world.rng.getrandbits(128):032x}"),
    c.WatchPlayers: lambda a: c.WatchPlayers((a.token,)),
    c.OfferPlayer: lambda a: c.OfferPlayer(a.token),
    c.ClaimPlayer: lambda a: c.ClaimPlayer(a.person.move_code),
    c.ShowReplay: lambda a: c.ShowReplay(_replay_file()),
    c.Operate: Choices.operate,
    c.Report: lambda a: c.Report(a.who()),
    c.Recap: lambda a: c.Recap(),
    c.MakeClub: lambda a: c.MakeClub("Friends"),
    c.SetRules: lambda a: c.SetRules(a.rules()),
    c.AddBot: lambda a: c.AddBot(a.pick("easy", "normal"), a.pick(None, None, 1, 3)),
    c.Arrange: lambda a: c.Arrange(a.pick(None, (a.seat(), a.seat()))),
    c.Remove: lambda a: a.pick(c.Remove(a.seat()), c.Remove(who=a.who())),
    c.Start: lambda a: c.Start(a.chance(), a.chance(0.3), a.chance(0.3)),
    c.Play: Choices.play,
    c.Draw: lambda a: c.Draw(a.step - a.chance(0.1)),
    c.Keep: lambda a: c.Keep(a.step),
    c.Challenge: lambda a: c.Challenge(a.step),
    c.Call: lambda a: c.Call(),
    c.Catch: lambda a: _catch(a.view),
    c.Ready: lambda a: c.Ready(),
    c.PickUp: lambda a: c.PickUp(),
    c.OneMore: lambda a: c.OneMore(a.chance(0.8)),
    c.Back: lambda a: c.Back(),
    c.StandIn: lambda a: c.StandIn(a.view.get("turn", 0)),
    c.Wait: lambda a: c.Wait(a.seat("away")),
    c.Sit: lambda a: c.Sit(a.chance(0.7)),
    c.AskHint: lambda a: c.AskHint(),
    c.Say: lambda a: c.Say("hello"),
    c.React: lambda a: c.React("👍", a.pick(None, a.seat())),
    c.Leave: lambda a: c.Leave(),
    c.Rename: lambda a: c.Rename(a.new_name(), a.pick(None, 2)),
    c.Lock: lambda a: c.Lock(a.chance(0.4)),
    c.Hold: lambda a: c.Hold(a.chance()),
    c.Pause: lambda a: c.Pause(),
    c.SetPace: lambda a: c.SetPace(a.pick("slow", "normal", "fast")),
    c.Hurry: lambda a: c.Hurry(),
    c.AskSeat: lambda a: c.AskSeat(a.seat("away")),
    c.GiveSeat: Choices.give_seat,
    c.SeatAll: lambda a: c.SeatAll(
        a.chance(), a.chance(0.3), a.pick((), (), ((a.who(), a.who()),))
    ),
    c.SitOut: lambda a: c.SitOut(a.chance(0.4)),
    c.OpenTable: lambda a: c.OpenTable(),
    c.TakeSeat: lambda a: c.TakeSeat(a.table()),
    c.SetTournament: lambda a: c.SetTournament(a.pick(0, 1, 1, 2), a.pick(None, 300)),
    c.Finish: lambda a: c.Finish(a.pick(None, a.table()) if "members" in a.view else None),
    c.TakeTurns: lambda a: c.TakeTurns(a.chance(0.7)),
    c.Split: lambda a: c.Split("Family"),
    c.GiveTime: lambda a: c.GiveTime(a.who(), a.pick("usual", "double", "unlimited")),
    c.OfferScreen: lambda a: c.OfferScreen(),
    c.ClaimScreen: lambda a: c.ClaimScreen(a.person.move_code),
    c.Readmit: lambda a: c.Readmit(a.among(a.view.get("removed", ()), "x")),
    c.SetTitle: lambda a: c.SetTitle("Saturday"),
    c.SetRole: lambda a: c.SetRole(a.who(), a.pick("host", "cohost", "member")),
    c.Looking: lambda a: c.Looking(a.chance()),
    c.SetNextGame: lambda a: c.SetNextGame(
        a.pick(None, *[a.world.store.now() + 900_000] * 3), a.chance()
    ),
    c.Coming: lambda a: c.Coming(a.chance()),
    c.Nudge: lambda a: c.Nudge(),
    c.MarkUnread: lambda a: c.MarkUnread(a.pick(None, 1, a.world.store.now())),
    c.Silence: lambda a: c.Silence(a.chance()),
    c.SubscribePush: lambda a: c.SubscribePush(
        a.token, f"http://127.0.0.1:1/{a.token}", *_browser_keys()
    ),
    c.UnsubscribePush: lambda a: c.UnsubscribePush(a.token),
    c.NewLink: lambda a: c.NewLink(),
    c.DeleteClub: lambda a: c.DeleteClub(),
}
