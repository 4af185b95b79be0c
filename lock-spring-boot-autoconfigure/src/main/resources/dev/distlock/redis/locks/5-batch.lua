-- Runs the operations, then saves the counter and sends the news.

local shortcuts = { a = acquire, o = acquireUnlessSettled, n = renew, r = release }
local parsed, replies = {}, {}
for i = 1, count do
  local text = ARGV[3 * i + 1]
  local terms = parsed[text]
  if not terms then
    local verb, permits, millis, option = match(text, '(.) (%d+) (%d+) (%d+)')
    terms = {
      run = shortcuts[verb] or general()[verb],
      permitsText = permits, permits = tonumber(permits), time = tonumber(millis), option = tonumber(option),
    }
    if withLedger then
      terms.run = withLedger(terms.run)
    end
    parsed[text] = terms
  end
  local ok, reply = pcall(terms.run, KEYS[i], terms, ARGV[3 * i + 2], ARGV[3 * i + 3])
  replies[i] = ok and reply or { 'error', type(reply) == 'table' and reply.err or tostring(reply) }
end

if closeLedger then
  closeLedger()
end
if top then
  -- A full server refuses this only if nothing was written, and then each operation has its own answer.
  local reply = redis.pcall('SET', counter, format('%d', top))
  if reply.err and not match(reply.err, 'OOM') then
    return reply
  end
end
for client, grants in pairs(news or {}) do
  -- Only a hint: waiters also ask, so a server may forbid it.
  redis.pcall('PUBLISH', 'distlock:' .. client, table.concat(grants))
end
return replies
