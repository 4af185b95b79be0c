-- Sliding windows. One call counts a batch of calls; a replay would count them again.
--
-- KEYS     one limit for each call
-- ARGV     for each call, '<limit> <period> <wait time>'
-- Replies  {<turn, negated if it is past the wait time and so was not counted>, <now>}, or {'error', <message>}
--
-- A limit is a list of the turns that were counted, oldest first. Times are microseconds on this server's clock.
-- Each turn is at least a period after the one that is <limit> places before it, so no window has more than that.

local call, format, max, tonumber = redis.call, string.format, math.max, tonumber

local time = call('TIME')
local now = time[1] * 1000000 + time[2]
local nowText = format('%d', now)

-- A list is read once for a batch. It sheds spent turns faster than a batch can add any, so it shrinks after a burst.
local lists = {}
local function open(key, period)
  local length = call('LLEN', key)
  local last = length > 0 and call('LINDEX', key, -1) + 0 or 0
  if length >= 16 then
    local spent = math.min(math.floor(length / 2), 256)
    if call('LINDEX', key, spent - 1) + period <= now then
      call('LTRIM', key, spent, -1)
      length = length - spent
    end
  end
  lists[key] = { length = length, last = last }
  return lists[key]
end

local function reserve(key, terms)
  local list = lists[key] or open(key, terms.period)
  if list.refused == terms then
    return list.refusal
  end
  local full = list.length >= terms.limit
  local turn = full and max(now, call('LINDEX', key, -terms.limit) + terms.period) or now
  if turn - now > terms.wait then
    list.refused, list.refusal = terms, { -turn, now }
    return list.refusal
  end
  -- After a limit is raised or the clock goes back, a turn can precede the last. Listing it late keeps the order.
  list.refused = nil
  local listed = max(turn, list.last)
  call('RPUSH', key, listed == now and nowText or format('%d', listed))
  if full then
    call('LPOP', key)
  else
    list.length = list.length + 1
  end
  if turn > list.last then
    list.last = turn
    call('PEXPIREAT', key, format('%d', (turn + terms.period) / 1000 + 1))
  end
  return { turn, now }
end

local parsed, replies = {}, {}
for i = 1, #KEYS do
  local terms = parsed[ARGV[i]]
  if not terms then
    local limit, period, wait = string.match(ARGV[i], '(%d+) (%d+) (%d+)')
    terms = { limit = tonumber(limit), period = tonumber(period), wait = tonumber(wait) }
    parsed[ARGV[i]] = terms
  end
  local ok, reply = pcall(reserve, KEYS[i], terms)
  replies[i] = ok and reply or { 'error', type(reply) == 'table' and reply.err or tostring(reply) }
end
return replies
