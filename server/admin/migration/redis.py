"""This module migrates a Redis from the keys of format 1.

The old keys stay until every document is made, and no document is made twice. So a kill loses
nothing, and any number of nodes may be at it together.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from typing import Final

import msgspec
from msgspec import structs

from protocol.player import Profile, RecentRound, Stats
from server import codes
from server.admin.migration import redis_memory, release_1
from server.features.players.earnings import WEEK_MS
from server.features.players.record import Board, Score
from server.formats.document import Change
from server.settings import Settings
from server.store import site
from server.store.errors import CannotOpen, StoreDown
from server.store.redis import FORMAT, RedisStore
from server.store.redis.connections import Connections
from server.store.redis.document_keys import scan

_POLL_SECONDS: Final = 0.2
REPLACED: Final = """board:* player:* replay:* offer:* posts:* placed:* pace:* names unlisted bans
seen season replays tables clubs filling"""

# The bytes that the documents and indexes of each thing take, rounded up from measurements.
_PLAYER_BYTES, _SCORE_BYTES, _LOG_BYTES, _REPLAY_BYTES = 800, 400, 3000, 1200
_SUM: Final = """
local sum = 0
for _, key in ipairs(KEYS) do sum = sum + redis.call(ARGV[1], key) end
return sum
"""
# With a node alive, it gives the end of the longest lease. Otherwise it shuts older nodes out.
_BEGIN: Final = f"""
local format, nodes, migrating = unpack(KEYS)
if redis.call('GET', format) ~= '1' then return false end
local lease = redis.call('ZREVRANGEBYSCORE', nodes, '+inf', redis.call('TIME')[1] * 1000,
  'WITHSCORES', 'LIMIT', 0, 1)[2]
if lease then return lease end
redis.call('MSET', migrating, 'copying', format, {FORMAT})
"""
_PLAYER: Final = """
local base, id = ARGV[1], ARGV[2]
local function field(name) return redis.call('HGET', base .. name, id) end
local scores = {}
for i, board in ipairs(KEYS) do
  scores[i] = {redis.call('ZSCORE', board .. 'wins', id), redis.call('HGET', board .. 'losses', id),
    redis.call('ZSCORE', board .. 'points', id)}
end
return {redis.call('ZSCORE', base .. 'seen', id), field('names'), field('unlisted'), field('bans'),
  field('pace:ms'), field('pace:rounds'), redis.call('HGETALL', base .. 'player:' .. id),
  redis.call('LRANGE', base .. 'player:' .. id .. ':recent', 0, -1), scores}
"""
_VALUE_AND_END: Final = """
local now = redis.call('TIME')
local left = redis.call('PTTL', KEYS[1])
return {redis.call('GET', KEYS[1]),
  redis.call('ZSCORE', KEYS[2], ARGV[1]) or now[1] * 1000 + (left < 0 and ARGV[2] or left)}
"""
# The first release gave logs a time to live.
_LOG: Final = """
redis.call('PERSIST', KEYS[1])
for _, item in ipairs(redis.call('ZRANGE', KEYS[1] .. ':mail', 0, -1)) do
  local number, body = string.match(item, '^(%d+) (.*)$')
  redis.call('XADD', KEYS[1] .. ':inbox', '0-' .. number, 'body', body)
end
redis.call('DEL', KEYS[1] .. ':mail', KEYS[1] .. ':letters')
"""

logger = logging.getLogger("four_colors")


async def migrate(settings: Settings) -> None:
    """Upgrade a Redis in format 1, or finish an upgrade that was cut short.

    The key `migrating` holds the stage: first "copying", and then "deleting".
    """
    store = RedisStore(settings.store, settings.redis_prefix, settings.node_seconds)
    redis, marker = store.redis, store.redis.key("migrating")
    try:
        stored, stage = [await redis.ask("GET", key) for key in (redis.key("format"), marker)]
    except StoreDown:
        stored = stage = None  # opening the store names the cause
    try:
        if stored == b"1":
            await _check_room(redis)
            await _shut_out_older_nodes(redis)
            stage = await redis.ask("GET", marker)
        if stage == b"copying":
            logger.info("upgrading the store")
            await _copy(store)
            await redis.ask("SET", marker, "deleting", "XX")
        if stage:
            for pattern in REPLACED.split():
                async for keys in scan(redis, "SCAN", match=redis.key(pattern)):
                    await redis.ask("UNLINK", *keys)
            await redis.ask("DEL", marker)
    except StoreDown as error:
        raise CannotOpen(f"cannot upgrade the data in Redis: {error}; nothing is lost") from None
    finally:
        await redis.disconnect("the upgrade is over")


async def _check_room(redis: Connections) -> None:
    """Refuse the upgrade unless the old keys and the new documents fit side by side."""
    memory = await redis.ask("EVAL", redis_memory.MEMORY, 0)
    if not redis_memory.figure(memory, "maxmemory"):
        return
    listed = await redis.ask("HLEN", redis.key("names"))
    growth = _PLAYER_BYTES * max(listed, await redis.ask("ZCARD", redis.key("seen")))
    async for keys in scan(redis, "SCAN", match=redis.key("board:*:wins")):
        growth += _SCORE_BYTES * await redis.run(_SUM, [key.decode() for key in keys], "ZCARD")
    async for keys in scan(redis, "SCAN", match=redis.key("replay:*")):
        files = await redis.run(_SUM, [key.decode() for key in keys], "STRLEN")
        growth += _REPLAY_BYTES * len(keys) + files * 5 // 4
    async for logs in _names(redis, "{", "}:log"):
        growth += _LOG_BYTES * len(logs)
    async for ids in _names(redis, "player:"):
        growth += _PLAYER_BYTES // 2 * len(ids)  # a profile has two keys
    redis_memory.check_room(memory, growth, "upgrading the data")


async def _shut_out_older_nodes(redis: Connections) -> None:
    """Change the format key once no node holds a lease, so that no older one can start.

    A node that was just killed still holds a lease, but does not renew it. One that does renew it
    is running, and the upgrade is refused. Nodes of the first format never rest. An upgrade from a
    later one must first wake those that do, as a restore does.
    """
    keys, first = [redis.key(name) for name in ("format", "nodes", "migrating")], None
    while lease := await redis.run(_BEGIN, keys):
        if lease != (first := first or lease):
            raise CannotOpen(
                "a node of an older release is running on this Redis, and this one would change "
                "the format of its data: stop every older node first; nothing was changed"
            )
        await asyncio.sleep(_POLL_SECONDS)


async def _copy(store: RedisStore) -> None:
    """Write each new document that does not exist yet, and post the operator's orders again."""
    async for changes in _documents(store):
        unless_there = (structs.replace(change, was=None) for change in changes)
        await asyncio.gather(*map(store.documents.write, unless_there))
    for _, order in await _posts(store.redis, "orders"):
        await store.post("orders", order)


async def _documents(store: RedisStore) -> AsyncIterator[list[Change]]:
    """Yield the documents for all the old keys, in batches. Each log's mail is moved on the way."""
    redis = store.redis
    season = int(await redis.ask("GET", redis.key("season")) or 1)
    yield [site.Site(codes.new_seed(), season).saved_as(site.ID)]
    yield [release_1.report(*post) for post in await _posts(redis, "reports")]
    boards = [name async for names in _names(redis, "board:", ":wins") for name in names]
    replays = release_1.Replays()
    for index in ("seen", "names", "unlisted", "bans"):
        async for found in scan(redis, "ZSCAN" if index == "seen" else "HSCAN", redis.key(index)):
            players = (_player(redis, id.decode(), boards, replays) for id in found[::2])
            yield await asyncio.gather(*players)
    for start, document in (("replay:", replays.document), ("offer:", release_1.offer)):
        async for ids in _names(redis, start):
            for id in ids:
                keys = [redis.key(start + id), redis.key("replays")]
                value, until = await redis.run(_VALUE_AND_END, keys, id, WEEK_MS)
                yield [document(id, value, int(until))] if value else []
    async for logs in _names(redis, "{", "}:log"):
        for code in logs:
            await redis.run(_LOG, [redis.log(code)])
            entries = await store.read(code)
            yield [release_1.summary(code, entries, store.now())] if entries else []


async def _names(redis: Connections, start: str, end: str = "") -> AsyncIterator[list[str]]:
    """Yield what stands between `start` and `end` in the names of keys, a few at a time."""
    async for keys in scan(redis, "SCAN", match=redis.key(f"{start}*{end}")):
        yield [key.decode().removeprefix(redis.key(start)).removesuffix(end) for key in keys]


async def _posts(redis: Connections, topic: str) -> list[tuple[int, bytes]]:
    items = await redis.ask("ZRANGE", redis.key(f"posts:{topic}"), 0, -1)
    return [(int(number), body) for number, body in (item.split(b" ", 1) for item in items)]


async def _player(
    redis: Connections, id: str, boards: list[str], replays: release_1.Replays
) -> Change:
    """Gather one player's record from the many keys over which format 1 spread it.

    Their profile is also shown to `replays`.
    """
    keys = [redis.key(f"board:{board}:") for board in boards]
    seen, listed_as, unlisted, banned_as, ms, rounds, flat, recent, scores = await redis.run(
        _PLAYER, keys, redis.key(""), id
    )
    profile = _profile([part.decode() for part in flat], recent) if flat else None
    if profile:
        replays.note(id, profile)
    return release_1.player(
        id,
        seen=int(seen or 0),
        listed_as=listed_as and listed_as.decode(),
        unlisted=unlisted and unlisted.decode(),
        banned_as=None if banned_as is None else banned_as.decode(),
        profile=profile,
        scores={
            _board(*board.split(":")): Score(*(int(figure or 0) for figure in figures))
            for board, figures in zip(boards, scores, strict=True)
            if figures[0] is not None
        },
        timed_ms=int(ms or 0),
        timed_rounds=int(rounds or 0),
    )


def _board(season: str, week: str, games: str) -> Board:
    return Board(int(season), int(week), games == "all")


def _profile(flat: list[str], recent: list[bytes]) -> Profile:
    fields = dict(zip(flat[::2], flat[1::2], strict=True))
    stats = Stats(*(int(fields[name]) for name in Stats.__struct_fields__))
    rounds = tuple(msgspec.json.decode(round, type=RecentRound) for round in recent)
    return Profile(fields["name"], int(fields["face"]), fields["settings"], stats, rounds)
