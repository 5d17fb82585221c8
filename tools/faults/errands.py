"""What people do besides playing rounds. Each errand checks its outcome, and again at the end."""

import asyncio
from base64 import urlsafe_b64encode
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from random import Random
from typing import Any

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from server.features.players import places
from server.features.players.record import PlayerRecord
from server.features.push.jobs import SendPushes
from server.game.club.facts import Notified
from server.game.club.kind import CLUB_LOG, log_of
from server.game.table.log import TABLE_LOG
from server.store.base import Store
from tools.faults.logs import Logs
from tools.faults.sites import PASSWORD
from tools.faults.visitor import Visitor

_NO_CLOCK = {"target": 0, "turn_seconds": 0}
_BAN_SECONDS = 120


class PushService:
    """It stands in for a browser's, on loopback, and counts what each endpoint gets."""

    def __init__(self) -> None:
        self.got: Counter[str] = Counter()
        key = ec.generate_private_key(ec.SECP256R1()).public_key()
        point = key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self._keys = {"p256dh": point, "auth": point[-16:]}

    async def start(self) -> asyncio.Server:
        server = await asyncio.start_server(self._answer, "127.0.0.1", 0)
        self._origin = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        return server

    def browser(self, id: str) -> dict[str, str]:
        keys = {name: urlsafe_b64encode(key).decode() for name, key in self._keys.items()}
        return {"endpoint": f"{self._origin}/{id}", **keys}

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError):
            self.got[(await reader.readuntil(b"\r\n\r\n")).split()[1][1:].decode()] += 1
            writer.write(b"HTTP/1.1 201 Created\r\nContent-Length: 0\r\n\r\n")
            await reader.read()
        writer.close()


class Errands:
    def __init__(self, urls: Sequence[str], logs: Logs, pushes: PushService) -> None:
        self.problems: list[str] = []
        self.counts: Counter[str] = Counter()
        self.all = (self._change, self._daily, self._crowd, self._gather)
        self._visitor: Callable[[Random], Visitor] = partial(Visitor, urls)
        self._logs, self._pushes = logs, pushes
        self._changed: list[tuple[Visitor, str, str, list[str]]] = []
        self._records: dict[str, dict[str, object]] = {}  # what each player's must say
        self._splitters: list[str] = []
        self._told: dict[str, int] = {}

    def _expect(self, what: str, found: object, *right: object) -> None:
        if found not in right:
            self.problems.append(f"{what}: {found}, and not {' or '.join(map(str, right))}")

    async def _change(self, rng: Random) -> None:
        """Someone with a seat and a club is renamed, banned or erased."""
        one, friend, operator = (self._visitor(rng) for _ in range(3))
        async with self._logs.losses.spared():
            await one.enter("save_player")
            await one.enter("create")
            await friend.enter("join", table=(table := one.code))
            await one.enter("create_club", title="Changes")
            await friend.enter("join_club", club=one.code)
            await one.ask("say", text="Hello")
            one.go_away()
            friend.go_away()
            old, logs = one.name, [table, log_of(one.code)]
            match change := rng.choice(("renames", "bans", "erasures")):
                case "renames":
                    one.name = f"R{old[:0:-1]}"
                    await one.enter("save_player")
                    self._records[one.player] = {"name": one.name, "out": None}
                case "erasures":
                    await one.ask("erase_player", token=one.token)
                    self._records[one.player] = {"name": "", "out": "erased"}
                case "bans":  # this alone is answered before it has reached every place
                    await operator.ask(
                        "operate", password=PASSWORD, action="ban", subject=one.player
                    )
                    self._records[one.player] = {"out": "banned"}
                    with suppress(TimeoutError):
                        async with asyncio.timeout(_BAN_SECONDS):
                            while await self._names(one, logs):  # noqa: ASYNC110
                                await asyncio.sleep(0.2)
        one.go_away()
        operator.go_away()
        self._changed.append((one, change, old, logs))
        self.counts[change] += 1
        await self._check_change(one, change, old, logs)

    async def _names(self, one: Visitor, logs: list[str]) -> set[str]:
        table, club = await self._logs.table(logs[0]), await self._logs.club(logs[1])
        people = [*(table.roster.people.values() if table else ()), *club.members.values()]
        return {who.name for who in people if who.player == one.player}

    async def _check_change(self, one: Visitor, change: str, old: str, logs: list[str]) -> None:
        right = {one.name} if change == "renames" else set()
        self._expect(f"the names after one of the {change}", await self._names(one, logs), right)
        if change == "erasures":
            stored = b"".join([entry for log in logs for entry in await self._logs.read(log)])
            self._expect("copies of an erased name", stored.count(old.encode()), 0)
        if change != "renames":
            answer = await one.enter("create")
            self._expect(
                f"coming back after {change}", answer.get("error"), self._records[one.player]["out"]
            )

    async def _daily(self, rng: Random) -> None:
        """Two days' deals, won by following the hints. At some, a first try is given up."""
        one = self._visitor(rng)
        now = datetime.fromtimestamp((await one.ask("ping"))["pong"]["now"] / 1000, UTC)
        for streak, hours in enumerate((-12, 12), 1):
            day = (now + timedelta(hours=hours)).date().isoformat()
            async with self._logs.losses.spared():
                for number in range(tries := rng.randint(1, 2)):
                    answer = await one.enter("create", daily=True, day=day, try_id=str(number))
                    if "error" in answer:  # the clock stepped
                        self._expect("a daily deal", answer["error"], "bad_day")
                        return
                self._expect("tries", one.view["daily"]["tries"], tries)
                while not one.view.get("result"):
                    answer = await one.ask(**_as_hinted(one.view))
                    if answer.get("error") in ("no_table", "no_seat"):
                        self.problems.append(f"a daily deal was lost: {answer}")
                        return
            self._expect("a hinted daily's winner", one.view["result"]["winner"], one.view["you"])
            record = self._records.setdefault(one.player, {})
            record |= {"streak": (day, streak), day: (tries, True)}
            self.counts["daily_deals"] += 1
        one.go_away()

    async def _crowd(self, rng: Random) -> None:
        """Five people take turns for two matches, and then split into a club's tables."""
        host, *guests = people = [self._visitor(rng) for _ in range(5)]

        async def order(type: str, **fields: object) -> None:
            await asyncio.gather(*(one.ask("ping") for one in people))  # all come back first
            await host.ask(type, **fields)

        async with self._logs.losses.spared():
            await host.enter("create", rules=_NO_CLOCK)
            for guest in guests:
                await guest.enter("join", table=host.code)
            while not host.view.get("take_turns"):
                await order("take_turns", on=True)
            all_here = True  # whoever is away at a deal rightly loses their turn
            for type in ("start", "finish", "start"):
                while (host.view["phase"] == "playing") != (type == "start"):
                    await order(type)
                dealt = TABLE_LOG.decode((await self._logs.read(host.code))[0]).checkpoint
                assert dealt
                all_here &= all(who.nodes for who in dealt.roster.people.values())
            assert dealt
            self._expect("deals", dealt.deals, 2)
            if all_here:
                waiting = [dealt.roster.people[id].player for id in dealt.guests]
                self._expect("waiting after a change-over", waiting, [guests[0].player])
                self.counts["change_overs"] += 1
            while not host.view.get("new_club"):
                await order("split", title="Split")
            await asyncio.gather(*(one.ask("ping") for one in people))
            club = await self._logs.club(log_of(host.view["new_club"]))
            members = sorted(who.player for who in club.members.values())
            self._expect("members after a split", members, sorted(one.player for one in people))
        for one in people:
            one.go_away()
        self._splitters.append(host.player)
        self.counts["splits"] += 1

    async def _gather(self, rng: Random) -> None:
        """An absent member is told of the next game, or nudged twice."""
        host, absent = self._visitor(rng), self._visitor(rng)
        async with self._logs.losses.spared():
            await host.enter("create_club", title="Pushes")
            await absent.enter("join_club", club=host.code)
            browser = self._pushes.browser(absent.player)
            await absent.ask("subscribe_push", token=absent.token, **browser)
            await absent.ask("looking", on=False)
            now = (await host.ask("ping"))["pong"]["now"]
            soon = {"type": "set_next_game", "at": now + 300_000}
            command: Any = rng.choice(({"type": "nudge"}, soon))
            for _ in range(2):
                await host.ask(**command)
            with suppress(TimeoutError):
                async with asyncio.timeout(SendPushes.check_seconds + 2):
                    while not self._pushes.got[absent.player]:  # noqa: ASYNC110
                        await asyncio.sleep(0.05)
            await host.ask("set_next_game")  # called off, so that no more is told later
            entries = [CLUB_LOG.decode(one) for one in await self._logs.read(log_of(host.code))]
        host.go_away()
        absent.go_away()
        told = [e.at for e in entries for f in e.facts if isinstance(f, Notified) and f.members]
        if len(told) > 1 and told[1] - told[0] < 3_600_000:  # unless the clock stepped on
            self.problems.append(f"{command} was announced at {told}")
        self._told[absent.player] = len(told)

    async def check_at_the_end(self, store: Store) -> None:
        for change in self._changed:
            await self._check_change(*change)
        for player, right in self._records.items():
            record = await store.documents.get(PlayerRecord, player) or PlayerRecord(0)
            found: dict[str, object] = {
                "name": record.name,
                "out": record.out,
                "streak": record.streak,
            }
            found |= {day: (one.tries, one.solved) for day, one in record.dailies.items()}
            self._expect("a player's record", {key: found.get(key) for key in right}, right)
        for player in self._splitters:
            self._expect("clubs after a split", len(await places.clubs_of(store, player)), 1)
        for player, told in self._told.items():
            got = self._pushes.got[player]  # one is sent again if its node dies while sending it
            self._expect("pushes for one notification", got, *range(2 * told + 1))
            self.counts.update(
                pushes=got, pushes_not_sent=max(0, told - got), pushes_sent_again=max(0, got - told)
            )


def _as_hinted(view: dict[str, Any]) -> dict[str, Any]:
    if hint := view.get("hint"):
        return {**hint, "type": hint["move"]}
    return {"type": "hint" if view.get("turn") == view["you"] else "ping"}
