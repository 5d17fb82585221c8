"""Players' profiles in Redis: a hash, and a list of recent rounds."""

from typing import Final

import msgspec

from protocol.player import Profile, RecentRound, Stats
from server.store.players import RECENT_ROUNDS, Players
from server.store.redis.connections import Connections

# Part of the append script. It does what `Stats.after` does.
COUNT_ROUND: Final = f"""
local function count_round(base, player, won, points, final, recent)
  local key = base .. 'player:' .. player
  if redis.call('EXISTS', key) == 0 then return end
  local function raise(field, value)
    redis.call('HSET', key, field, math.max(value, redis.call('HGET', key, field)))
  end
  redis.call('HINCRBY', key, 'rounds', 1)
  if won then
    redis.call('HINCRBY', key, 'wins', 1)
    redis.call('HINCRBY', key, 'matches', final and 1 or 0)
    raise('best', points)
    raise('best_streak', redis.call('HINCRBY', key, 'streak', 1))
  else
    redis.call('HSET', key, 'streak', 0)
  end
  if recent ~= 'null' then
    redis.call('LPUSH', key .. ':recent', recent)
    redis.call('LTRIM', key .. ':recent', 0, {RECENT_ROUNDS - 1})
  end
end
"""

_READ: Final = """
return {redis.call('HGETALL', ARGV[1]), redis.call('LRANGE', ARGV[1] .. ':recent', 0, -1)}
"""

_SAVE: Final = """
local base, player, now, name, face, settings, reset = unpack(ARGV, 1, 7)
local key = base .. 'player:' .. player
if reset == '1' or redis.call('EXISTS', key) == 0 then redis.call('HSET', key, unpack(ARGV, 8)) end
redis.call('HSET', key, 'name', name, 'face', face, 'settings', settings)
redis.call('ZADD', base .. 'seen', now, player)
if name ~= '' and redis.call('HEXISTS', base .. 'names', player) == 1 then
  redis.call('HSET', base .. 'names', player, name)
end
"""

_OFFER: Final = "redis.call('SET', KEYS[1], ARGV[1]) redis.call('PEXPIREAT', KEYS[1], ARGV[2])"
_CLAIM: Final = "local token = redis.call('GET', KEYS[1]) redis.call('DEL', KEYS[1]) return token"


class RedisPlayers(Players):
    def __init__(self, redis: Connections) -> None:
        self._redis = redis

    async def profile(self, player: str) -> Profile | None:
        flat, recent = await self._redis.run(_READ, [], self._redis.key(f"player:{player}"))
        if not flat:
            return None
        texts = [part.decode() for part in flat]
        fields = dict(zip(texts[::2], texts[1::2], strict=True))
        stats = Stats(*(int(fields[name]) for name in Stats.__struct_fields__))
        rounds = tuple(msgspec.json.decode(round, type=RecentRound) for round in recent)
        return Profile(fields["name"], int(fields["face"]), fields["settings"], stats, rounds)

    async def save(self, player: str, profile: Profile, now: int, *, reset_stats: bool) -> None:
        stats = [part for pair in msgspec.structs.asdict(profile.stats).items() for part in pair]
        about = (profile.name, profile.face, profile.settings, int(reset_stats))
        await self._redis.run(_SAVE, [], self._redis.key(""), player, now, *about, *stats)

    async def offer(self, key: str, sealed_token: bytes, until: int) -> None:
        await self._redis.run(_OFFER, [self._redis.key(f"offer:{key}")], sealed_token, until)

    async def claim(self, key: str, now: int) -> bytes | None:
        token: bytes | None = await self._redis.run(_CLAIM, [self._redis.key(f"offer:{key}")])
        return token
