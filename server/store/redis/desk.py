"""The operator's desk in Redis."""

from collections.abc import Awaitable, Callable
from typing import Final

from protocol.operator import Person, Ranked
from server.store.desk import KEPT, LISTED, Desk, Topic, seconds_a_round
from server.store.redis.connections import Connections

_POST: Final = """
local number = redis.call('INCR', KEYS[1] .. ':last')
redis.call('ZADD', KEYS[1], number, number .. ' ' .. ARGV[1])
redis.call('ZREMRANGEBYRANK', KEYS[1], 0, -1 - ARGV[2])
"""
_BAN: Final = """
local base, player = ARGV[1], ARGV[2]
local name = redis.call('HGET', base .. 'player:' .. player, 'name')
name = name or redis.call('HGET', base .. 'names', player)
redis.call('HSETNX', base .. 'bans', player, name or '')
"""
_UNBAN: Final = """
local base, player = ARGV[1], ARGV[2]
if redis.call('HGET', base .. 'unlisted', player) == 'operator' then
  redis.call('HDEL', base .. 'unlisted', player)
end
return redis.call('HDEL', base .. 'bans', player)
"""
_BOARD: Final = f"""
local base = ARGV[1]
local board = base .. 'board:' .. (redis.call('GET', base .. 'season') or '1') .. ':0:all:'
local rows = redis.call('ZREVRANGE', board .. 'points', 0, {LISTED - 1})
for i, who in ipairs(rows) do
  rows[i] = {{who, redis.call('HGET', base .. 'names', who) or '',
    redis.call('ZSCORE', board .. 'wins', who), redis.call('HGET', board .. 'losses', who) or 0,
    redis.call('ZSCORE', board .. 'points', who), redis.call('HGET', base .. 'pace:ms', who) or 0,
    redis.call('HGET', base .. 'pace:rounds', who) or 0}}
end
return rows
"""


def numbered(items: list[bytes]) -> list[tuple[int, bytes]]:
    return [(int(number), body) for number, body in (item.split(b" ", 1) for item in items)]


class RedisDesk(Desk):
    def __init__(self, redis: Connections, unlist: Callable[[str, str], Awaitable[None]]) -> None:
        self._redis, self._unlist = redis, unlist

    async def post(self, topic: Topic, body: bytes) -> None:
        await self._redis.run(_POST, [self._redis.key(f"posts:{topic}")], body, KEPT[topic])

    async def posts(self, topic: Topic, after: int = 0) -> list[tuple[int, bytes]]:
        return numbered(
            await self._redis.ask(
                "ZRANGEBYSCORE", self._redis.key(f"posts:{topic}"), f"({after}", "+inf"
            )
        )

    async def ban(self, player: str) -> None:
        await self._redis.run(_BAN, [], self._redis.key(""), player)
        await self._unlist(player, "operator")

    async def unban(self, player: str) -> bool:
        return bool(await self._redis.run(_UNBAN, [], self._redis.key(""), player))

    async def is_banned(self, player: str) -> bool:
        return bool(await self._redis.ask("HEXISTS", self._redis.key("bans"), player))

    async def banned(self) -> list[Person]:
        _, flat = await self._redis.ask("HSCAN", self._redis.key("bans"), 0, "COUNT", LISTED)
        return [
            Person(id.decode(), name.decode())
            for id, name in zip(flat[::2], flat[1::2], strict=True)
        ]

    async def board(self) -> list[Ranked]:
        rows = await self._redis.run(_BOARD, [], self._redis.key(""))
        return [
            Ranked(
                id.decode(),
                name.decode(),
                int(wins),
                int(losses),
                int(points),
                seconds_a_round(int(ms), int(rounds)),
            )
            for id, name, wins, losses, points, ms, rounds in rows
        ]
