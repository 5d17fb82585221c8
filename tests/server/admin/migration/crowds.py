"""Stores in format 1 with many players, made by repeating one of the fixture's."""

import sqlite3
from contextlib import closing

from redis.asyncio import Redis

from server import codes
from tests.support.saved import token
from tests.support.stored import restore

ANA = codes.hashed(token("Ana"))


async def crowd(where, players, *, profiles=True, replays=0, logs=0):
    await restore(where, "1-clubs")
    ids = [codes.hashed(str(n)) for n in range(max(players, replays, logs))]
    some = (ids[:players], ids[: players * profiles], ids[:replays], ids[:logs])
    if "://" in where:
        await _in_redis(where, *some)
    else:
        _in_a_file(where, *some)


def _in_a_file(path, players, profiles, replays, logs):
    with closing(sqlite3.connect(path)) as db, db:
        (replay,) = db.execute("SELECT id FROM replays").fetchone()
        (table,) = db.execute("SELECT code FROM tables").fetchone()
        for name, key, model, ids in (
            *((name, "player", ANA, players) for name in ("players", "scores", "seen", "paces")),
            ("profiles", "player", ANA, profiles),
            ("replays", "id", replay, replays),
            ("log", "code", table, [id[:10] for id in logs]),
        ):
            rows = db.execute(f"SELECT * FROM {name} WHERE {key} = ?", (model,)).fetchall()
            insert = f"INSERT INTO {name} VALUES ({','.join('?' * len(rows[0]))})"
            db.executemany(insert, ((id, *row[1:]) for id in ids for row in rows))


async def _in_redis(url, players, profiles, replays, logs):
    async with Redis.from_url(url) as redis, redis.pipeline(transaction=False) as pipe:
        for key in await redis.keys("*") if players else ():
            kind = await redis.type(key)
            if kind == b"zset" and (score := await redis.zscore(key, ANA)) is not None:
                pipe.zadd(key, dict.fromkeys(players, score))
            elif kind == b"hash" and (value := await redis.hget(key, ANA)):
                pipe.hset(key, mapping=dict.fromkeys(players, value))
        (replay,) = await redis.zrange("four-colors:replays", 0, 0)
        (table,) = await redis.zrange("four-colors:tables", 0, 0)
        for form, model, ids in (
            ("player:%s", ANA, profiles),
            ("player:%s:recent", ANA, profiles),
            ("replay:%s", replay.decode(), replays),
            ("{%s}:log", table.decode(), [id[:10] for id in logs]),
        ):
            value = await redis.dump(f"four-colors:{form % model}")
            for id in ids:
                pipe.restore(f"four-colors:{form % id}", 0, value)
        await pipe.execute()
