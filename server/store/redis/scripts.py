"""The Lua that runs in Redis. Each script checks before it writes: an error undoes nothing."""

from typing import Final

from server.store.redis.players import COUNT_ROUND

_NOW: Final = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
"""

STORED, LOST_THE_RACE, CANNOT_TELL = 1, 0, -1

# A log has no time to live, though version 1.0 gives it one: a step of the clock, or a full Redis
# that evicts such keys, would delete tables in play.
APPEND: Final = (
    COUNT_ROUND
    + """
local log, tables = KEYS[1], KEYS[2]
local code, seq, id, after, at, entry, kind, record, replay, to, letter = unpack(ARGV, 1, 11)
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
local last_seq, last_id = '0-0', ''
if last then last_seq, last_id = last[1], last[2][2] end
if last_seq ~= (seq - 1) .. '-0' or last_id ~= after then
  local there = redis.call('XRANGE', log, seq, seq)[1]
  if not there then return -1 end
  return there[2][2] == id and 1 or 0
end
if record ~= '' then
  local base, credits, boards, replay_id, keep_until, played, ms = unpack(cjson.decode(record))
  local season = redis.call('GET', base .. 'season') or '1'
  if replay ~= '' then
    redis.call('SET', base .. 'replay:' .. replay_id, replay)
    redis.call('PEXPIREAT', base .. 'replay:' .. replay_id, keep_until)
    redis.call('ZADD', base .. 'replays', keep_until, replay_id)
  end
  for _, each in ipairs(played) do count_round(base, unpack(each)) end
  for _, credit in ipairs(credits) do
    local player, name, won, points = unpack(credit)
    redis.call('ZADD', base .. 'seen', at, player)
    if redis.call('HEXISTS', base .. 'unlisted', player) == 0 then
      local chosen = redis.call('HGET', base .. 'player:' .. player, 'name') or ''
      redis.call('HSET', base .. 'names', player, chosen ~= '' and chosen or name)
      if ms > 0 then
        redis.call('HINCRBY', base .. 'pace:ms', player, ms)
        redis.call('HINCRBY', base .. 'pace:rounds', player, 1)
      end
      for _, each in ipairs(boards) do
        local board, ends = base .. 'board:' .. season .. ':' .. each[1] .. ':', each[2]
        redis.call('ZINCRBY', board .. 'wins', won and 1 or 0, player)
        redis.call('ZINCRBY', board .. 'points', points, player)
        redis.call('HINCRBY', board .. 'losses', player, won and 0 or 1)
        for _, part in ipairs(ends == '' and {} or {'wins', 'points', 'losses'}) do
          redis.call('PEXPIREAT', board .. part, ends)
        end
      end
    end
  end
end
if to ~= '' and redis.call('EXISTS', to) == 1 then
  local number = redis.call('INCR', to .. ':letters')
  redis.call('ZADD', to .. ':mail', number, number .. ' ' .. letter)
end
if kind == 'last' then
  redis.call('DEL', log, log .. ':mail', log .. ':letters')
  redis.call('ZREM', tables, code)
else
  redis.call('XADD', log, seq .. '-0', 'id', id, 'entry', entry)
  if kind == 'checkpoint' then redis.call('XTRIM', log, 'MAXLEN', 1) end
  redis.call('PERSIST', log)
  redis.call('ZADD', tables, at, code)
end
for i = 12, #ARGV do redis.call('PUBLISH', ARGV[i], code .. ' ' .. entry) end
return 1
"""
)

# What `Queue.place` does, for several nodes.
PLACE: Final = """
local filling, mine = KEYS[1], KEYS[2]
local fresh, refused, now, wait, memory = unpack(ARGV)
local code, since = unpack(redis.call('HMGET', mine, 'code', 'since'))
if code and code ~= refused then return {code, since} end
local seats
code, seats, since = unpack(redis.call('HMGET', filling, 'code', 'seats', 'since'))
local done = not code or code == refused or tonumber(seats) >= 4
if done or math.abs(now - since) >= tonumber(wait) then
  code, since = fresh, now
  redis.call('HSET', filling, 'code', code, 'seats', 0, 'since', now)
end
redis.call('HINCRBY', filling, 'seats', 1)
redis.call('HSET', mine, 'code', code, 'since', since)
redis.call('PEXPIRE', mine, memory)
return {code, since}
"""

READ: Final = """
local entries = redis.call('XRANGE', KEYS[1], ARGV[1], '+')
for i, entry in ipairs(entries) do entries[i] = entry[2][4] end
return entries
"""

EXPIRE: Final = """
local codes = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', '(' .. ARGV[1], 'LIMIT', 0, 200)
for _, code in ipairs(codes) do
  local log = string.format(ARGV[2], code)
  redis.call('DEL', log, log .. ':mail', log .. ':letters')
  redis.call('ZREM', KEYS[1], code)
end
return #codes
"""

# Gives the time, whether this node had lapsed, and the nodes alive. A lease that ends far ahead
# dates from before the clock stepped back.
# A full Redis runs a script whose first write is a removal.
BEAT: Final = f"""{_NOW}
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
redis.call('ZREMRANGEBYSCORE', KEYS[1], now + ARGV[2] + 60000, '+inf')
local lapsed = redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
redis.call('PUBLISH', ARGV[3], '')
return {{now, lapsed, redis.call('ZRANGE', KEYS[1], 0, -1)}}
"""

LIVE_NODES: Final = f"""{_NOW}
return {{now, redis.call('ZRANGEBYSCORE', KEYS[1], now, '+inf')}}
"""
