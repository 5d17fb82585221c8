"""These are the Lua scripts that run inside Redis, each as one step.

An error in a script undoes nothing, so each makes its checks before it writes.

A full Redis still runs a script whose first write is a removal, so that room can be made.
"""

from typing import Final

_NOW: Final = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
"""

RESTORING: Final = "restoring"  # how the format key begins until a restore is whole
HALF_RESTORED: Final = (
    "a restore into this Redis is under way or was cut short: "
    "let it finish, or run four-colors restore again"
)

# A document gives its body and indexes. A stream gives each entry's id and values, and an inbox
# then the last id that it gave out.
CONTENTS: Final = """
local function contents(key)
  local kind, flat = redis.call('TYPE', key).ok, {}
  if kind == 'hash' then return redis.call('HMGET', key, 'body', 'indexes') end
  if kind ~= 'stream' then return flat end
  for _, entry in ipairs(redis.call('XRANGE', key, '-', '+')) do
    flat[#flat + 1] = entry[1]
    for i = 2, #entry[2], 2 do flat[#flat + 1] = entry[2][i] end
  end
  if string.sub(key, -6) == ':inbox' then
    local about = redis.call('XINFO', 'STREAM', key)
    for i = 1, #about, 2 do
      if about[i] == 'last-generated-id' then flat[#flat + 1] = about[i + 1] end
    end
  end
  return flat
end
"""

# Every script that changes data begins with this, and calls `preserve` before it changes a key.
# Each back-up under way has a hash of what such keys held when it began. If Redis has no room
# for that, the back-up gives way.
_WRITING: Final = f"""
local base = ARGV[1]
local format, backups = unpack(redis.call('MGET', base .. 'format', base .. 'backups'))
if format and string.find(format, '^{RESTORING}') then
  return redis.error_reply('ERR {HALF_RESTORED}')
end
{CONTENTS}
local function preserve(key)
  if not backups then return end
  for kept in string.gmatch(backups, '%S+') do
    if redis.call('EXISTS', kept) == 1 and redis.call('HEXISTS', kept, key) == 0
      and redis.pcall('HSET', kept, key, cmsgpack.pack(contents(key))) ~= 1
    then redis.call('UNLINK', kept) end
  end
end
"""

SITE_CHANNEL: Final = "site"  # after the prefix; every node subscribes to it

# ARGV[first] is the announcement for the other nodes, and is absent if there are no changes. Each
# change is then four arguments: key, id, body and indexes.
_APPLY: Final = f"""{_WRITING}
local function recount(index)
  local pool, source = string.match(index, '^([^@]*)@(.*)$')
  if not pool then return end
  local size = redis.call('ZCARD', base .. 'index:' .. index)
  if size > 0 then redis.call('ZADD', base .. 'shares:' .. pool, size, source)
  else redis.call('ZREM', base .. 'shares:' .. pool, source) end
end
local function apply(first)
  for i = first + 1, #ARGV, 4 do
    local key, id, body, indexes = unpack(ARGV, i, i + 3)
    local old = cjson.decode(redis.call('HGET', key, 'indexes') or '{{}}')
    local new = cjson.decode(indexes)
    preserve(key)
    if body == '' then redis.call('DEL', key)
    else redis.call('HSET', key, 'body', body, 'indexes', indexes) end
    for index in pairs(old) do
      if not new[index] then redis.call('ZREM', base .. 'index:' .. index, id) recount(index) end
    end
    for index, score in pairs(new) do
      if old[index] ~= score then redis.call('ZADD', base .. 'index:' .. index, score, id) end
      if not old[index] then recount(index) end
    end
  end
  if ARGV[first] then redis.call('PUBLISH', base .. '{SITE_CHANNEL}', ARGV[first]) end
end
"""

# KEYS[1] names this request, so that it is carried out once though its reply is lost.
_UNLESS_DONE: Final = "if redis.call('EXISTS', KEYS[1]) == 1 then return 1 end\n"
_DONE: Final = "redis.call('SET', KEYS[1], '', 'EX', 60)\nreturn 1\n"

# What `APPEND` answers. Its third answer, 0, means that another node has won the race.
STORED, CANNOT_TELL = 1, -1

# A log has no time to live: a step of the clock, or a full Redis that evicts such keys, would
# delete tables in play.
#
# A checkpoint begins its stream afresh. XTRIM would only mark the latest entries as deleted, and
# Redis would go on saving them, with any erased name. The checkpoint is first added to the old
# stream, so that a Redis which refuses it has deleted nothing.
APPEND: Final = f"""{_APPLY}
local log = KEYS[1]
local code, seq, id, after, entry, kind, to, mail, channels = unpack(ARGV, 2, 10)
if kind == 'probe' then backups = false end  -- it leaves nothing changed
if kind == 'probe' and redis.call('EXISTS', log) == 1 then redis.call('DEL', log) end
local last = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
local last_seq, last_id = '0-0', ''
if last then last_seq, last_id = last[1], last[2][2] end
if last_seq ~= (seq - 1) .. '-0' or last_id ~= after then
  local there = redis.call('XRANGE', log, seq, seq)[1]
  if not there then return -1 end
  return there[2][2] == id and 1 or 0
end
preserve(log)
if kind == 'last' then preserve(log .. ':inbox') end
if kind ~= 'last' then redis.call('XADD', log, seq .. '-0', 'id', id, 'entry', entry) end
if kind == 'checkpoint' then
  redis.call('DEL', log)
  redis.call('XADD', log, seq .. '-0', 'id', id, 'entry', entry)
end
if kind == 'last' or kind == 'probe' then redis.call('DEL', log, log .. ':inbox') end
apply(11)
if to ~= '' and redis.call('EXISTS', to) == 1 then
  preserve(to .. ':inbox')
  redis.call('XADD', to .. ':inbox', '*', 'body', mail)
end
for channel in string.gmatch(channels, '%S+') do
  redis.call('PUBLISH', channel, code .. ' ' .. entry)
end
return 1
"""

READ: Final = """
local entries = redis.call('XRANGE', KEYS[1], ARGV[1], '+')
for i, entry in ipairs(entries) do entries[i] = entry[2][4] end
return entries
"""

DELETE: Final = f"""{_APPLY}
if redis.call('XRANGE', KEYS[1], ARGV[2], '+', 'COUNT', 1)[1] then return 0 end
preserve(KEYS[1])
preserve(KEYS[1] .. ':inbox')
redis.call('DEL', KEYS[1], KEYS[1] .. ':inbox')
apply(3)
return 1
"""

DISCARD_MAIL: Final = f"""{_WRITING}
preserve(KEYS[1])
for _, mail in ipairs(redis.call('XRANGE', KEYS[1], ARGV[3], ARGV[2])) do
  redis.call('XDEL', KEYS[1], mail[1])
end
"""

POST: Final = f"""{_WRITING}{_UNLESS_DONE}
preserve(KEYS[2])
redis.call('XADD', KEYS[2], 'MAXLEN', ARGV[2], '*', 'body', ARGV[3])
{_DONE}"""

READ_DOCUMENTS: Final = """
local bodies = {}
for i, key in ipairs(KEYS) do bodies[i] = redis.call('HGET', key, 'body') end
return bodies
"""

# KEYS[2] on are the documents that must still have the bodies in ARGV[2] on.
WRITE_DOCUMENTS: Final = f"""{_APPLY}{_UNLESS_DONE}
for i = 2, #KEYS do
  if (redis.call('HGET', KEYS[i], 'body') or '') ~= ARGV[i] then return 0 end
end
apply(#KEYS + 1)
{_DONE}"""

# Gives the time, whether this node had lapsed, and the nodes alive. A lease that ends far ahead
# dates from before the clock stepped back.
BEAT: Final = f"""{_NOW}
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now)
redis.call('ZREMRANGEBYSCORE', KEYS[1], now + ARGV[2] + 60000, '+inf')
local lapsed = redis.call('ZADD', KEYS[1], now + ARGV[2], ARGV[1])
redis.call('PUBLISH', ARGV[3], ARGV[4])
return {{now, lapsed, redis.call('ZRANGE', KEYS[1], 0, -1)}}
"""

# Gives the time. In place of its lease, the node is listed in ARGV[5] as resting.
REST: Final = f"""{_NOW}
redis.call('ZREM', KEYS[1], ARGV[1])
redis.call('ZREMRANGEBYSCORE', ARGV[5], '-inf', now)
redis.call('ZADD', ARGV[5], now + ARGV[2], ARGV[1])
redis.call('PUBLISH', ARGV[3], ARGV[4])
return {{now}}
"""

LIVE_NODES: Final = f"""{_NOW}
return {{now, redis.call('ZRANGEBYSCORE', KEYS[1], now, '+inf')}}
"""
