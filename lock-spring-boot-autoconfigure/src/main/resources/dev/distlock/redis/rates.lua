-- Sliding windows. One call counts a batch of requests; a replay would count them again.
--
-- KEYS     one limit for each request
-- ARGV     for each request, '<limit> <period> <wait time>' and the number of calls that it makes on those terms
-- Replies  {<now>, <calls that found room>, <turn of each further call>...}, or {'error', <message>}.
--          A turn past the wait time is negated, and is the last: neither its call nor those after it are counted.
--
-- A limit is a list of the turns that were counted, oldest first. Times are microseconds on this server's clock.
-- Each turn is at least a period after the one that is <limit> places before it, so no window has more than that.

local call, format, min, max, tonumber = redis.call, string.format, math.min, math.max, tonumber

local time = call('TIME')
local now = time[1] * 1000000 + time[2]
local nowText = format('%d', now)

-- Sheds spent turns faster than a request can add any, so that a list shrinks after a burst.
local function open(key, period)
  local length = call('LLEN', key)
  local last = length > 0 and call('LINDEX', key, -1) + 0 or 0
  if length >= 16 then
    local spent = min(math.floor(length / 2), 256)
    if call('LINDEX', key, spent - 1) + period <= now then
      call('LTRIM', key, spent, -1)
      length = length - spent
    end
  end
  return length, last
end

local function reserve(key, terms, calls)
  local length, last = open(key, terms.period)
  local room = min(max(terms.limit - length, 0), calls)
  local reply, listed, latest = { now, room }, {}, now
  -- After a limit is raised or the clock goes back, a turn can precede the last. Listing it late keeps the order.
  local earliest = last > now and format('%d', last) or nowText
  for i = 1, room do
    listed[i] = earliest
  end
  for i = room + 1, calls do
    local before = listed[i - terms.limit] or call('LINDEX', key, i - terms.limit - 1)
    local turn = max(now, before + terms.period)
    if turn - now > terms.wait then
      reply[#reply + 1] = -turn
      break
    end
    reply[#reply + 1], listed[i], latest = turn, turn > max(now, last) and format('%d', turn) or earliest, turn
  end
  if #listed > 0 then
    call('RPUSH', key, unpack(listed))
    if #listed > room then
      call('LTRIM', key, #listed - room, -1)
    end
    if latest > last then
      call('PEXPIREAT', key, format('%d', (latest + terms.period) / 1000 + 1))
    end
  end
  return reply
end

local parsed, replies = {}, {}
for i = 1, #KEYS do
  local text = ARGV[2 * i - 1]
  local terms = parsed[text]
  if not terms then
    local limit, period, wait = string.match(text, '(%d+) (%d+) (%d+)')
    terms = { limit = tonumber(limit), period = tonumber(period), wait = tonumber(wait) }
    parsed[text] = terms
  end
  local ok, reply = pcall(reserve, KEYS[i], terms, tonumber(ARGV[2 * i]))
  replies[i] = ok and reply or { 'error', type(reply) == 'table' and reply.err or tostring(reply) }
end
return replies
