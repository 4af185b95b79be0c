-- Shortcuts: what the machine would do to a lock that nobody else wants, in the fewest steps.

local function holdAlone(key, terms, claim, token, details)
  if not terms.state then
    terms.expiry = format('%d', now + terms.time)
    terms.state = '1 ' .. terms.permitsText .. ' 1 ' .. terms.expiry .. ' ' .. terms.expiry .. ' - - '
  end
  call('HSET', key, STATE, terms.state .. claim, claim, 'h ' .. terms.expiry .. ' ' .. details)
  call('PEXPIREAT', key, terms.expiry)
  return hasSpares(token) and token or -token
end

local function takeFree(key, terms, claim, thread)
  local token = nextToken()
  return holdAlone(key, terms, claim, token, format('%d', token) .. sinceAndCaller .. thread)
end

local function acquire(key, terms, claim, thread)
  return (call('EXISTS', key) == 0 and takeFree or general().acquire)(key, terms, claim, thread)
end

local function acquireUnlessSettled(key, terms, claim, thread)
  local value = redis.pcall('GET', key)
  if type(value) == 'string' and value:sub(1, #SETTLED) == SETTLED then
    return { 'settled', value:sub(#SETTLED + 1) }
  end
  return (value and general().acquire or takeFree)(key, terms, claim, thread)
end

local function renew(key, terms, claim, tokenAndThread)
  local digits, thread = match(tokenAndThread, '^(%d+) (.*)')
  local token = tonumber(digits)
  -- The token may have come from another server.
  raise(token)
  local state, entry, mark = read(key, claim, '!' .. claim)
  if entry and not mark and match(state, '^1 %d+ 1 %d+ %d+ %- ') then
    local expiry, since = match(entry, '^h (%d+) %d+( %d+ )')
    if tonumber(expiry) > now then
      -- A full server refuses a script's first write if that needs memory, but none after it.
      call('PEXPIREAT', key, expiry)
      return holdAlone(key, terms, claim, token, digits .. since .. caller .. thread)
    end
  end
  return general().renew(key, terms, claim, digits, thread, state, entry, mark)
end

local function release(key, terms, claim, lastToken)
  if lastToken ~= '0' then
    raise(tonumber(lastToken))
  end
  local state, entry = read(key, claim)
  if not entry then
    return 0
  end
  if terms.time == 0 and match(state, '^1 %d+ 1 %d+ %d+ %- ') and tonumber(match(entry, '%d+')) > now then
    return call('DEL', key)
  end
  return general().release(key, terms, claim, state, entry)
end
