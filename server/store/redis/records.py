"""The leaderboard and the replays in Redis."""

from collections.abc import AsyncIterator
from typing import Final

import msgspec

from server.store.records import (
    SEASONS_KEPT,
    TOP,
    WEEK_MS,
    Board,
    By,
    Records,
    Row,
    Standing,
    Standings,
    boards_for,
    ranked,
    same_name,
    week_of,
)
from server.store.redis.connections import Connections
from server.store.redis.desk import RedisDesk
from server.store.redis.players import RedisPlayers
from server.table.record import RoundRecord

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
    tonumber(redis.call('ZSCORE', board .. 'points', who)),
    redis.call('HGET', base .. 'player:' .. who, 'face')}}
end
local rows = redis.call('ZREVRANGE', board .. by, 0, {TOP - 1})
for i, who in ipairs(rows) do rows[i] = row(who) end
local own = redis.call('ZSCORE', board .. by, player)
local ahead = own and redis.call('ZCOUNT', board .. by, '(' .. own, '+inf')
return {{season, rows, own and row(player), ahead, redis.call('HGET', base .. 'unlisted', player)}}
"""

# The names of the boards follow ARGV[3].
_ERASE: Final = f"""{_SEASON}
local function erase(player)
  redis.call('HDEL', base .. 'names', player)
  for each = math.max(1, season - {SEASONS_KEPT - 1}), tonumber(season) do
    for i = 4, #ARGV do
      local board = base .. 'board:' .. each .. ':' .. ARGV[i] .. ':'
      redis.call('ZREM', board .. 'wins', player)
      redis.call('ZREM', board .. 'points', player)
      redis.call('HDEL', board .. 'losses', player)
    end
  end
end
local function forget(player)
  erase(player)
  redis.call('ZREM', base .. 'seen', player)
  redis.call('HDEL', base .. 'pace:ms', player)
  redis.call('HDEL', base .. 'pace:rounds', player)
  redis.call('DEL', base .. 'player:' .. player, base .. 'player:' .. player .. ':recent')
  if redis.call('HGET', base .. 'unlisted', player) == 'self' then
    redis.call('HDEL', base .. 'unlisted', player)
  end
end
"""

_FORGET: Final = f"{_ERASE}forget(ARGV[2])"

_UNLIST: Final = f"""{_ERASE}
erase(ARGV[2])
redis.call('HSETNX', base .. 'unlisted', ARGV[2], ARGV[3])
"""

_TRIM_PLAYERS: Final = f"""{_ERASE}
local excess = math.min(redis.call('ZCARD', base .. 'seen') - ARGV[2], ARGV[3])
if excess <= 0 then return false end
for _, player in ipairs(redis.call('ZRANGE', base .. 'seen', 0, excess - 1)) do forget(player) end
return true
"""

_TRIM_REPLAYS: Final = """
local index = ARGV[1] .. 'replays'
local excess = math.min(redis.call('ZCARD', index) - ARGV[2], 200)
if excess <= 0 then return false end
for _, id in ipairs(redis.call('ZRANGE', index, 0, excess - 1)) do
  redis.call('DEL', ARGV[1] .. 'replay:' .. id)
  redis.call('ZREM', index, id)
end
return true
"""

# Replays and past weeks have a time to live.
_EXPIRE: Final = f"""{_SEASON}
redis.call('ZREMRANGEBYSCORE', base .. 'replays', '-inf', ARGV[2])
for each = 1, season - {SEASONS_KEPT} do
  for i = 3, #ARGV do
    local board = base .. 'board:' .. each .. ':' .. ARGV[i] .. ':'
    redis.call('UNLINK', board .. 'wins', board .. 'points', board .. 'losses')
  end
end
"""

_RELIST: Final = """
local unlisted = ARGV[1] .. 'unlisted'
if redis.call('HGET', unlisted, ARGV[2]) == 'self' then redis.call('HDEL', unlisted, ARGV[2]) end
"""


def record_argument(redis: Connections, record: RoundRecord, at: int) -> bytes:
    """For the append script. Times go as text, which its JSON decoder cannot round."""
    boards = [(board_name(b), str(at + WEEK_MS) if b.week else "") for b in boards_for(record, at)]
    played = [
        (*msgspec.structs.astuple(one), msgspec.json.encode(record.as_recent(one, at)).decode())
        for one in record.played
    ]
    replay = (record.replay_id or "", str(record.keep_until))
    return msgspec.json.encode(
        [redis.key(""), record.credits, boards, *replay, played, record.took_ms]
    )


def board_name(board: Board) -> str:
    return f"{board.week}:{'all' if board.with_bots else 'people'}"


def _row(who: bytes, name: bytes, wins: int, losses: int, points: int, face: bytes | None) -> Row:
    return who.decode(), name.decode(), wins, losses, points, int(face) if face else None


class RedisRecords(Records):
    def __init__(self, redis: Connections) -> None:
        self._redis = redis
        self._base = redis.key("")
        self.players = RedisPlayers(redis)
        self.desk = RedisDesk(redis, self._unlist)
        self._all_seen = False

    async def standings(self, board: Board, by: By, player: str) -> Standings:
        reply = await self._redis.run(_STANDINGS, [], self._base, board_name(board), by, player)
        season, rows, own, ahead, unlisted = reply
        top = [_row(*row) for row in rows]
        you = own and Standing(ahead + 1, *_row(*own)[1:], you=True)
        return Standings(int(season), ranked(top, by, player), you, unlisted and unlisted.decode())

    async def set_listed(self, player: str, listed: bool, now: int) -> None:
        if listed:
            await self._redis.run(_RELIST, [], self._base, player)
        else:
            await self._redis.ask("ZADD", self._redis.key("seen"), now, player)
            await self._unlist(player, "self")

    async def erase(self, player: str) -> None:
        await self._redis.run(_FORGET, [], self._base, player, "", *await self._boards())

    async def remove(self, name: str) -> int:
        players = {
            player
            async for names in self._names()
            for player, shown in names.items()
            if same_name(shown.decode(), name)
        }
        for player in players:
            await self._unlist(player.decode(), "operator")
        return len(players)

    async def new_season(self) -> int:
        season = int(await self._redis.ask("GET", self._redis.key("season")) or 1) + 1
        await self._redis.ask(
            "SET", self._redis.key("season"), season
        )  # safe to repeat, unlike INCR
        return season

    async def replay(self, id: str, now: int) -> bytes | None:
        file: bytes | None = await self._redis.ask("GET", self._redis.key(f"replay:{id}"))
        return file

    async def expire(self, now: int) -> None:
        await self._redis.run(_EXPIRE, [], self._base, now, *await self._boards())

    async def trim(self, players: int, replays: int) -> None:
        redis, boards = self._redis, await self._boards()
        while await redis.run(_TRIM_REPLAYS, [], self._base, replays):
            pass
        if not self._all_seen:  # version 1.0 kept no dates, so its players count as the oldest
            async for names in self._names():
                undated = [part for player in names for part in (0, player)]
                await redis.ask("ZADD", redis.key("seen"), "NX", *undated)
            self._all_seen = True
        while await redis.run(_TRIM_PLAYERS, [], self._base, players, 20, *boards):
            pass

    async def _names(self) -> AsyncIterator[dict[bytes, bytes]]:
        cursor = None
        while cursor != b"0":
            cursor, found = await self._redis.ask(
                "HSCAN", self._redis.key("names"), cursor or 0, "COUNT", 200
            )
            if found:
                yield dict(zip(found[::2], found[1::2], strict=True))

    async def _unlist(self, player: str, by: str) -> None:
        await self._redis.run(_UNLIST, [], self._base, player, by, *await self._boards())

    async def _boards(self) -> list[str]:
        """All that a season can have now."""
        seconds, _ = await self._redis.ask("TIME")
        week = week_of(int(seconds) * 1000)
        return [board_name(Board(w, bots)) for w in (0, week - 1, week) for bots in (False, True)]
