/** The steps of the frontier that must be atomic. Each runs in one slot. */
import { RedisScript } from '../../../common/index.js';

/** What a script answers a crawler that was taken for dead. */
export const DISMISSED = 'dismissed';

const IS_ALIVE = `local id = ARGV[1]
  if not redis.call('ZSCORE', base .. 'alive', id) then return '${DISMISSED}' end`;

/**
 * id, lease time. Gives the count of live crawlers, and the highest sequence number. A new frontier starts those at the
 * time in microseconds, so that they are above any that an earlier frontier left in the page store.
 */
export const JOIN = new RedisScript(`
  redis.call('ZADD', base .. 'counters', 'NX', string.format('%.0f', now * 1000), 'sequence')
  redis.call('ZADD', base .. 'alive', now + ARGV[2], ARGV[1])
  redis.call('HSET', base .. 'stamps', ARGV[1], 0)
  return { redis.call('ZCOUNT', base .. 'alive', now, '+inf'), redis.call('ZSCORE', base .. 'counters', 'sequence') }`);

/**
 * id, lease time. Renews all its leases, and gives the crawlers that are taken for dead. Whoever joined a dead one
 * did not try failed URLs again, so that becomes a chore.
 */
export const BEAT = new RedisScript(`${IS_ALIVE}
  redis.call('ZADD', base .. 'alive', now + ARGV[2], id)
  for _, silent in ipairs(redis.call('ZRANGEBYSCORE', base .. 'alive', '-inf', now)) do
    redis.call('ZREM', base .. 'alive', silent)
    redis.call('SADD', base .. 'dead', silent)
    redis.call('HSET', base .. 'chores', 'begin', 'true')
  end
  return redis.call('SMEMBERS', base .. 'dead')`);

/** id. */
export const RESIGN = new RedisScript(`
  if redis.call('ZREM', base .. 'alive', ARGV[1]) == 1 then redis.call('SADD', base .. 'dead', ARGV[1]) end`);

/** id. Frees all that a dead crawler held, once its journal is carried out. */
export const DISMISS = new RedisScript(`
  local id = ARGV[1]
  for _, host in ipairs(redis.call('SMEMBERS', base .. 'held:' .. id)) do
    redis.call('HDEL', base .. 'leases', host)
    redis.call('ZADD', base .. 'due', 'NX', now, host)
  end
  redis.call('DEL', base .. 'held:' .. id, base .. 'mail:' .. id)
  for _, hash in ipairs({ 'stamps', 'allowances', 'reports' }) do redis.call('HDEL', base .. hash, id) end
  if redis.call('GET', base .. 'claim') == id then redis.call('DEL', base .. 'claim') end
  redis.call('SREM', base .. 'dead', id)`);

/** id. Asks to be alone, and gives the highest sequence number once it is. */
export const CLAIM = new RedisScript(`${IS_ALIVE}
  redis.call('SET', base .. 'claim', id, 'NX')
  if redis.call('GET', base .. 'claim') ~= id or redis.call('HLEN', base .. 'leases') > 0 then return false end
  return redis.call('ZSCORE', base .. 'counters', 'sequence')`);

/** id. */
export const UNCLAIM = new RedisScript(`
  if redis.call('GET', base .. 'claim') == ARGV[1] then redis.call('DEL', base .. 'claim') end`);

/** hosts. Tells the holder of each that it has work or, if it has none, lets a crawler take it. */
export const ANNOUNCE = new RedisScript(`
  for _, host in ipairs(ARGV) do
    local holder = redis.call('HGET', base .. 'leases', host)
    if holder then redis.call('HINCRBY', base .. 'mail:' .. holder, host, 1)
    else redis.call('ZADD', base .. 'due', 'NX', now, host) end
  end`);

const LEASES_AT_ONCE = 256;

/** id, most hosts, page limit, allowance kept, known plan version, count of read mail, (host, mark)..., (released host, has work)... */
export const POLL = new RedisScript(`${IS_ALIVE}
  local held, mail, leases, due = base .. 'held:' .. id, base .. 'mail:' .. id, base .. 'leases', base .. 'due'
  local firstReleased = 7 + ARGV[6] * 2
  for at = 7, firstReleased - 1, 2 do
    if redis.call('HGET', mail, ARGV[at]) == ARGV[at + 1] then redis.call('HDEL', mail, ARGV[at]) end
  end
  for at = firstReleased, #ARGV, 2 do
    redis.call('HDEL', leases, ARGV[at])
    redis.call('SREM', held, ARGV[at])
    if redis.call('HDEL', mail, ARGV[at]) == 1 or ARGV[at + 1] == '1' then redis.call('ZADD', due, 'NX', now, ARGV[at]) end
  end

  local crawlers = redis.call('ZCARD', base .. 'alive')
  local working = redis.call('HLEN', leases) + redis.call('ZCARD', due)
  local share, isAlone, leased = 0, 0, {}
  if redis.call('EXISTS', base .. 'claim') == 0 then
    share = math.min(tonumber(ARGV[2]), math.ceil(working / crawlers))
    if working == 0 then isAlone = 1; redis.call('SET', base .. 'claim', id) end
  end
  local wanted = math.min(share - redis.call('SCARD', held), ${LEASES_AT_ONCE})
  local taken = wanted > 0 and redis.call('ZPOPMIN', due, wanted) or {}
  for at = 1, #taken, 2 do
    redis.call('HSET', leases, taken[at], id)
    redis.call('SADD', held, taken[at])
    redis.call('HINCRBY', mail, taken[at], 1)
    table.insert(leased, taken[at])
    table.insert(leased, redis.call('HGET', base .. 'tally', taken[at]) or '')
  end

  local allowance, fair = 0, 0
  local before = tonumber(redis.call('HGET', base .. 'allowances', id) or 0)
  if ARGV[3] ~= '0' and redis.call('SCARD', held) > 0 then
    local room = ARGV[3] - (redis.call('HGET', base .. 'total', 'pages') or 0)
    local free = room + math.max(before, 0)
    for _, promised in ipairs(redis.call('HVALS', base .. 'allowances')) do free = free - math.max(tonumber(promised), 0) end
    fair = math.ceil(room / crawlers)
    allowance = math.max(0, math.min(free, math.max(fair, math.min(before, tonumber(ARGV[4])))))
  end
  if allowance ~= before then redis.call('HSET', base .. 'allowances', id, string.format('%.0f', allowance)) end

  local version = redis.call('HGET', base .. 'values', 'plan-version') or ''
  return {
    isAlone, leased, redis.call('HGETALL', mail), share, redis.call('ZCARD', due), redis.call('HGETALL', base .. 'total'),
    allowance, fair, version, version ~= ARGV[5] and redis.call('HGET', base .. 'values', 'plan'),
    redis.call('ZMSCORE', base .. 'counters', 'serial', 'sequence'),
  }`);

/** the version that it was made from, plan. Gives 1 unless another crawler came first. */
export const REPLACE_PLAN = new RedisScript(`
  if redis.call('HGET', base .. 'values', 'plan-version') ~= ARGV[1] then return 0 end
  redis.call('HSET', base .. 'values', 'plan', ARGV[2])
  redis.call('HINCRBY', base .. 'values', 'plan-version', 1)
  return 1`);

/** parts. In a crawler's own slot, where `open` is deleted before its journal is read by another. */
export const WRITE_JOURNAL = new RedisScript(`
  if redis.call('EXISTS', base .. 'open') == 0 then return '${DISMISSED}' end
  for _, part in ipairs(ARGV) do redis.call('RPUSH', base .. 'journal', part) end`);

/** hash and field of the last stamp, that stamp if there is none, stamp, (length, command)... It runs once for a stamp. */
export const APPLY = new RedisScript(`
  if tonumber(redis.call('HGET', base .. ARGV[1], ARGV[2]) or ARGV[3]) >= tonumber(ARGV[4]) then return end
  redis.call('HSET', base .. ARGV[1], ARGV[2], ARGV[4])
  local at = 5
  while at <= #ARGV do
    redis.call(unpack(ARGV, at + 1, at + ARGV[at]))
    at = at + ARGV[at] + 1
  end`);

/** token, interval, how long it may be held. Gives 0, or the time to wait. The clock is rounded down, hence the 1. */
export const TAKE_TURN = new RedisScript(`
  local turn = redis.call('HMGET', base .. 'turn', 'sent', 'interval', 'rest', 'token')
  local wait = math.max((turn[1] or 0) + math.max(tonumber(turn[2] or 0), tonumber(ARGV[2])), tonumber(turn[3] or 0)) + 1 - now
  if wait > 0 then return turn[4] and math.min(wait, math.max(tonumber(ARGV[2]), 10)) or wait end
  redis.call('HSET', base .. 'turn', 'sent', now + ARGV[3], 'interval', ARGV[2], 'token', ARGV[1])
  redis.call('PEXPIRE', base .. 'turn', ARGV[3] + ARGV[2] + 86400000)
  return 0`);

/** token, time since the request went out, interval, rest. */
export const END_TURN = new RedisScript(`
  if redis.call('HGET', base .. 'turn', 'token') ~= ARGV[1] then return end
  redis.call('HSET', base .. 'turn', 'sent', now - ARGV[2], 'interval', ARGV[3], 'rest', now + ARGV[4])
  redis.call('HDEL', base .. 'turn', 'token')`);

/** count of hosts. */
export const READ_STATUS = new RedisScript(`
  local reports, hosts = {}, {}
  for _, id in ipairs(redis.call('ZRANGEBYSCORE', base .. 'alive', now, '+inf')) do
    reports[#reports + 1] = redis.call('HGET', base .. 'reports', id) or nil
  end
  for _, host in ipairs(redis.call('ZREVRANGE', base .. 'sizes', 0, ARGV[1] - 1)) do
    table.insert(hosts, host)
    table.insert(hosts, redis.call('HGET', base .. 'tally', host))
  end
  return {
    redis.call('HMGET', base .. 'values', 'plan', 'report'), reports, redis.call('HGETALL', base .. 'total'), hosts,
    redis.call('ZCOUNT', base .. 'sizes', '(0', '+inf'),
  }`);

/** id, report. */
export const WRITE_REPORT = new RedisScript(`${IS_ALIVE}
  redis.call('HSET', base .. 'reports', id, ARGV[2])
  redis.call('HSET', base .. 'values', 'report', ARGV[2])`);
