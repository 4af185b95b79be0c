-- Sliding windows. One call counts a batch of calls; a replay would count them again.
--
-- KEYS     one limit for each call
-- ARGV     for each call, '<limit> <period> <wait time>'
-- Replies  {<turn, negated if it is past the wait time and so was not counted>, <now>}, or {'error', <message>}
--
-- A limit is a list of the turns that were counted, oldest first. Times are microseconds on this server's clock.
-- Each turn is at least a period after the one that is <limit> places before it, so no window has more than that.

local call, format, tonumber = redis.call, string.format, tonumber

local time = call('TIME')
local now = time[1] * 1000000 + time[2]

local function reserve(key, terms)
  local length, turn = call('LLEN', key), now
  if length >= terms.limit then
    turn = math.max(now, call('LINDEX', key, -terms.limit) + terms.period)
    if turn - now > terms.wait then
      return { -turn, now }
    end
  end
  call('RPUSH', key, format('%d', turn))
  if length == terms.limit then
    call('LPOP', key)
  else
    -- Two for each that is added, so that a list shrinks again after a burst.
    for _ = 1, math.min(length, 2) do
      if call('LINDEX', key, 0) + terms.period > now then
        break
      end
      call('LPOP', key)
    end
  end
  call('PEXPIREAT', key, format('%d', (turn + terms.period) / 1000 + 1))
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
