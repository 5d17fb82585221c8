"""The leaderboard and the replays in Redis."""

from typing import Final

import msgspec

from server.store.records import (
    TOP,
    WEEK_MS,
    Board,
    By,
    Records,
    Standing,
    Standings,
    boards_for,
    ranked,
    same_name,
    week_of,
)
from server.store.redis.link import Link
from server.table.outcome import Outcome

# Every script takes the start of the keys as ARGV[1]. A board is two sorted sets and a hash.
_SEASON: Final = """
local base = ARGV[1]
local season = redis.call('GET', base .. 'season') or '1'
"""

_STANDINGS: Final = f"""{_SEASON}
local board, by, player = base .. 'board:' .. season .. ':' .. ARGV[2] .. ':', ARGV[3], ARGV[4]
local function row(who)
  return {{who, redis.call('HGET', base .. 'names', who) or '',
    tonumber(redis.call('ZSCORE', board .. 'wins', who)),
    tonumber(redis.call('HGET', board .. 'losses', who) or 0),
    tonumber(redis.call('ZSCORE', board .. 'points', who))}}
end
local rows = redis.call('ZREVRANGE', board .. by, 0, {TOP - 1})
for i, who in ipairs(rows) do rows[i] = row(who) end
local own = redis.call('ZSCORE', board .. by, player)
local ahead = own and redis.call('ZCOUNT', board .. by, '(' .. own, '+inf')
return {{season, rows, own and row(player), ahead, redis.call('HGET', base .. 'unlisted', player)}}
"""

_UNLIST: Final = f"""{_SEASON}
local player = ARGV[2]
if redis.call('HDEL', base .. 'names', player) == 0 then return end
redis.call('HSET', base .. 'unlisted', player, ARGV[3])
for each = 1, tonumber(season) do
  for i = 4, #ARGV do
    local board = base .. 'board:' .. each .. ':' .. ARGV[i] .. ':'
    redis.call('ZREM', board .. 'wins', player)
    redis.call('ZREM', board .. 'points', player)
    redis.call('HDEL', board .. 'losses', player)
  end
end
"""

_RELIST: Final = """
local unlisted = ARGV[1] .. 'unlisted'
if redis.call('HGET', unlisted, ARGV[2]) == 'self' then redis.call('HDEL', unlisted, ARGV[2]) end
"""


def outcome_argument(link: Link, outcome: Outcome, at: int) -> bytes:
    """For the append script. Times go as text, which its JSON decoder cannot round."""
    boards = [(board_name(b), str(at + WEEK_MS) if b.week else "") for b in boards_for(outcome, at)]
    return msgspec.json.encode(
        [link.key(""), outcome.credits, boards, outcome.replay_id or "", str(outcome.keep_until)]
    )


def board_name(board: Board) -> str:
    return f"{board.week}:{'all' if board.with_bots else 'people'}"


class RedisRecords(Records):
    def __init__(self, link: Link) -> None:
        self._link = link
        self._base = link.key("")

    async def standings(self, board: Board, by: By, player: str) -> Standings:
        reply = await self._link.run(_STANDINGS, [], self._base, board_name(board), by, player)
        season, rows, own, ahead, unlisted = reply
        top = [
            (who.decode(), name.decode(), wins, losses, points)
            for who, name, wins, losses, points in rows
        ]
        you = own and Standing(ahead + 1, own[1].decode(), own[2], own[3], own[4], you=True)
        return Standings(int(season), ranked(top, by, player), you, unlisted and unlisted.decode())

    async def set_listed(self, player: str, listed: bool) -> None:
        if listed:
            await self._link.run(_RELIST, [], self._base, player)
        else:
            await self._unlist(player, "self")

    async def remove(self, name: str) -> int:
        players, cursor = set(), None
        while cursor != 0:
            cursor, names = await self._link.ask(
                "HSCAN", self._link.key("names"), cursor or 0, "COUNT", 1000
            )
            players |= {
                player for player, shown in names.items() if same_name(shown.decode(), name)
            }
        for player in players:
            await self._unlist(player.decode(), "operator")
        return len(players)

    async def new_season(self) -> int:
        season = int(await self._link.ask("GET", self._link.key("season")) or 1) + 1
        await self._link.ask("SET", self._link.key("season"), season)  # safe to repeat, unlike INCR
        return season

    async def replay(self, id: str, now: int) -> bytes | None:
        file: bytes | None = await self._link.ask("GET", self._link.key(f"replay:{id}"))
        return file

    async def _unlist(self, player: str, by: str) -> None:
        seconds, _ = await self._link.ask("TIME")
        week = week_of(seconds * 1000)
        boards = [board_name(Board(w, bots)) for w in (0, week - 1, week) for bots in (False, True)]
        await self._link.run(_UNLIST, [], self._base, player, by, *boards)
