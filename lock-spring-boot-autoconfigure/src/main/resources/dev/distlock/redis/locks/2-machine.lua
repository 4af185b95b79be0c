-- The state machine: what each operation does to a lock.
--
-- A lock is one hash. Times are milliseconds on this server's clock, and '-' stands for no claim.
--   mode              '1 <permits> <holders> <soonest expiry> <last expiry> <head> <tail> <newest holder>'
--   <claim>           'h <expiry> <token> <since> <who>'                      a holder
--                     'w <expiry> <permits> <lease> <attempt> <since> <who>'  a waiter
--   '<'.. and '>'..   the claims before and after a waiter in the queue
--   '!'..             'left' for a holder that has released, and stays for its minimum hold;
--                     'forced' for one that is being forced out, and is renewed no more
-- A settled lock is a string: 'distlock 1 <record>'.

local news -- for each client, what it is to be told
local touched -- with a ledger, the claims whose entries an operation may have changed

-- Making these functions costs as much as a simple operation, so it is put off until one is needed.
local function makeMachine()
  -- The hash

  local function isHolder(entry)
    return entry and entry:byte() == 104
  end

  local function expiryOf(entry)
    return tonumber(match(entry, '%d+'))
  end

  -- A sweep reads every holder, so a crowded lock has them less often: a second apart for 10,000 holders.
  -- Until it is swept, an expired holder still counts as one.
  local function nextSweep(lock, expiry)
    return lock.holders > 100 and max(expiry, now + math.floor(lock.holders / 10)) or expiry
  end

  local function dropExpiredHolders(lock)
    local fields = call('HGETALL', lock.key)
    lock.holders, lock.soonest = 0, lock.last
    for i = 1, #fields, 2 do
      if match(fields[i + 1], '^h ') then
        local expiry = expiryOf(fields[i + 1])
        if expiry <= now then
          call('HDEL', lock.key, fields[i], '!' .. fields[i])
        else
          lock.holders, lock.soonest, lock.newest = lock.holders + 1, min(lock.soonest, expiry), fields[i]
        end
      end
    end
    lock.soonest = nextSweep(lock, lock.soonest)
  end

  -- Gives the lock and the claim's entry in it, or nothing for a key that someone else made.
  local function open(key, state, entry)
    if not state and call('EXISTS', key) == 1 then
      return
    end
    local permits, holders, soonest, last, head, tail, newest =
      match(state or '1 1 0 0 0 - - -', '^1 (%d+) (%d+) (%d+) (%d+) (%S+) (%S+) (%S+)$')
    if not permits then
      return
    end
    last = tonumber(last)
    local lock = {
      key = key, state = state, ttl = last, last = last, head = head, tail = tail, newest = newest,
      permits = tonumber(permits), holders = tonumber(holders), soonest = tonumber(soonest),
    }
    if lock.holders > 0 and lock.soonest <= now then
      dropExpiredHolders(lock)
      if isHolder(entry) and expiryOf(entry) <= now then
        entry = nil
      end
    end
    return lock, entry
  end

  local function save(lock)
    if lock.holders == 0 and lock.head == NONE then
      if lock.state then
        call('DEL', lock.key)
      end
      return
    end
    local state = format('1 %d %d %d %d %s %s %s',
      lock.permits, lock.holders, lock.soonest, lock.last, lock.head, lock.tail, lock.newest)
    if state ~= lock.state then
      call('HSET', lock.key, STATE, state)
    end
    if lock.last ~= lock.ttl then
      call('PEXPIREAT', lock.key, lock.last)
    end
  end

  -- Holders

  local function fits(lock, permits)
    return lock.holders == 0 or (permits == lock.permits and (permits == 0 or lock.holders < permits))
  end

  local function setExpiry(lock, claim, expiry, details)
    call('HSET', lock.key, claim, format('h %d ', expiry) .. details)
    lock.soonest = lock.holders == 1 and expiry or min(lock.soonest, nextSweep(lock, expiry))
    lock.last = lock.holders == 1 and lock.head == NONE and expiry or max(lock.last, expiry)
  end

  local function addHolder(lock, claim, permits, expiry, token, sinceAndWho)
    lock.permits, lock.holders, lock.newest = permits, lock.holders + 1, claim
    setExpiry(lock, claim, expiry, format('%d', token) .. sinceAndWho)
  end

  local function detailsOf(holder)
    return match(holder, '^h %d+ (.*)')
  end

  -- The queue

  local function link(lock, claim)
    if lock.head == NONE then
      lock.head = claim
    else
      call('HSET', lock.key, '>' .. lock.tail, claim, '<' .. claim, lock.tail)
    end
    lock.tail = claim
  end

  local function unlink(lock, claim)
    local key, before, after = lock.key, '<' .. claim, '>' .. claim
    local links = call('HMGET', key, before, after)
    call('HDEL', key, claim, before, after)
    if claim == lock.head then
      -- The new head keeps its stale link backwards, which is never followed.
      lock.head = links[2] or NONE
      lock.tail = links[2] and lock.tail or NONE
    elseif links[2] then
      call('HSET', key, '>' .. links[1], links[2], '<' .. links[2], links[1])
    else
      call('HDEL', key, '>' .. links[1])
      lock.tail = links[1]
    end
  end

  local function tell(claim, attempt, token)
    local client, number = match(claim, '(.*):(.*)')
    if touched then
      touched[claim] = true
    end
    news = news or {}
    news[client] = news[client] or {}
    table.insert(news[client], format('%s %s %d;', number, attempt, token))
  end

  -- Grants the head of the queue for as long as it fits, but leaves the asking claim to take its own turn.
  -- Such a grant ends with the waiter's place, so any number of dead waiters cost the time of one place.
  local function admit(lock, asking)
    while granting and lock.head ~= NONE and lock.head ~= asking and not (lock.holders > 0 and lock.permits == 1) do
      local claim = lock.head
      local expiry, permits, lease, attempt, who =
        match(call('HGET', lock.key, claim), '^w (%d+) (%d+) (%d+) (%d+) %d+ (.*)')
      expiry, permits = min(tonumber(expiry), now + lease), tonumber(permits)
      if expiry > now and not fits(lock, permits) then
        return
      end
      unlink(lock, claim)
      if expiry > now then
        local token = nextToken()
        addHolder(lock, claim, permits, expiry, token, format(' %d ', now) .. who)
        tell(claim, attempt, hasSpares(token) and token or 0)
      end
    end
  end

  local function wait(lock, terms, claim, entry, thread)
    if terms.option > 0 then
      local expiry = now + place
      local sinceAndWho = entry and match(entry, '^w %d+ %d+ %d+ %d+( .*)') or sinceAndCaller .. thread
      call('HSET', lock.key, claim, format('w %d %d %d %d', expiry, terms.permits, terms.time, terms.option) .. sinceAndWho)
      lock.last = max(lock.last, expiry)
      if not entry then
        link(lock, claim)
      end
    end
    local holder = call('HGET', lock.key, lock.newest)
    local who = isHolder(holder) and match(holder, '^h %d+ %d+ %d+ (.*)') or 'another holder'
    return { 'busy', max(lock.soonest - now, 0) + 1, lock.holders > 1 and who .. ' and others' or who }
  end

  -- Operations

  local function acquire(key, terms, claim, thread)
    local lock, entry = open(key, read(key, claim))
    if not lock then
      return { 'busy', 100, FOREIGN }
    end
    admit(lock, claim)
    local token, refusal
    if isHolder(entry) then
      -- Nobody has used the token that it has, and later ones may have been handed out since.
      token = nextToken()
      setExpiry(lock, claim, now + terms.time, format('%d', token) .. match(entry, '^h %d+ %d+( .*)'))
    elseif lock.holders > 0 and max(lock.permits, 1) ~= max(terms.permits, 1) then
      refusal = { 'permits', max(lock.permits, 1) }
    elseif (lock.head == NONE or lock.head == claim) and fits(lock, terms.permits) then
      if entry then
        unlink(lock, claim)
      end
      token = nextToken()
      addHolder(lock, claim, terms.permits, now + terms.time, token, sinceAndCaller .. thread)
      admit(lock)
    else
      refusal = wait(lock, terms, claim, entry, thread)
    end
    save(lock)
    return refusal or hasSpares(token) and token or -token
  end

  local function renew(key, terms, claim, digits, thread, state, entry, mark)
    local token = tonumber(digits)
    if mark == 'forced' then
      if match(entry, '^h %d+ (%d+)') == digits then
        return { mark }
      end
      -- The holder that was meant has handed the claim on.
      call('HDEL', key, '!' .. claim)
    end
    local lock
    lock, entry = open(key, state, entry)
    if not lock then
      return 0
    end
    if isHolder(entry) then
      -- A write that needs no memory gets the next one past a full server.
      call('PEXPIREAT', key, lock.last)
      setExpiry(lock, claim, now + terms.time, digits .. match(entry, '^h %d+ %d+( %d+ )') .. caller .. thread)
    elseif terms.option == 1 and fits(lock, terms.permits) then
      if entry then
        unlink(lock, claim)
      end
      addHolder(lock, claim, terms.permits, now + terms.time, token, sinceAndCaller .. thread)
    else
      token = 0
    end
    save(lock)
    return hasSpares(token) and token or -token
  end

  local function release(key, terms, claim, state, entry)
    local lock
    lock, entry = open(key, state, entry)
    local held = isHolder(entry)
    if held and terms.time > 0 and call('HGET', key, '!' .. claim) ~= 'forced' then
      call('PEXPIREAT', key, lock.last)
      call('HSET', key, '!' .. claim, 'left')
      setExpiry(lock, claim, now + terms.time, detailsOf(entry))
      if lock.head ~= NONE then
        -- It would sleep past the new expiry.
        tell(lock.head, 0, 0)
      end
    elseif held then
      call('HDEL', key, claim, '!' .. claim)
      lock.holders = lock.holders - 1
    elseif entry then
      unlink(lock, claim)
    end
    admit(lock)
    save(lock)
    return held and 1 or 0
  end

  local function settle(key, terms, claim, record)
    local lock, entry = open(key, read(key, claim))
    if not lock then
      -- The first record stands.
      return 0
    end
    local waiter = lock.head ~= NONE and lock.head
    while waiter do
      tell(waiter, 0, 0)
      waiter = call('HGET', key, '>' .. waiter)
    end
    -- Deleting first gets the record past a full server.
    call('DEL', key)
    call('SET', key, SETTLED .. record, 'PX', format('%d', terms.time))
    return isHolder(entry) and 1 or 0
  end

  -- Reads no more than a page of a crowded lock.
  local function inspect(key, terms)
    local permits, held, waiter, newest = match(read(key) or '', '^1 (%d+) (%d+) %d+ %d+ (%S+) %S+ (%S+)')
    if not permits then
      local left = call('PTTL', key)
      return left == -2 and { 1, 0, {}, {} } or { 1, 1, { { FOREIGN, 0, max(left, 0), 0, '' } }, {} }
    end
    local function list(entries, claim, expiry, token, since, who)
      if not expiry or tonumber(expiry) <= now then
        return 0
      end
      if #entries < terms.option then
        table.insert(entries, { who, now - since, expiry - now, tonumber(token) or 0, call('HGET', key, '!' .. claim) or '' })
      end
      return 1
    end
    local HOLDER, holders, queue = '^h (%d+) (%d+) (%d+) (.*)', {}, {}
    local cursor, fields = unpack(call('HSCAN', key, 0, 'COUNT', 5 * terms.option))
    local seen = list(holders, newest, match(call('HGET', key, newest) or '', HOLDER))
    for i = 1, #fields, 2 do
      if fields[i] ~= newest then
        seen = seen + list(holders, fields[i], match(fields[i + 1], HOLDER))
      end
    end
    for _ = 1, terms.option do
      if not waiter or waiter == NONE then
        break
      end
      list(queue, waiter, match(call('HGET', key, waiter), '^w (%d+)( )%d+ %d+ %d+ (%d+) (.*)'))
      waiter = call('HGET', key, '>' .. waiter)
    end
    return { tonumber(permits), cursor == '0' and seen or tonumber(held), holders, queue }
  end

  -- A holder at work keeps its entry until it confirms, by releasing, that it has been told, or its lease is over.
  local function force(key, terms, _, token)
    local fields = read(key) and call('HGETALL', key) or {}
    for i = 1, #fields, 2 do
      local claim, expiry = fields[i], match(fields[i + 1], '^h (%d+) ' .. token .. ' ')
      if expiry and tonumber(expiry) > now then
        tell(claim, 0, -1)
        if call('HGET', key, '!' .. claim) == 'left' then
          return release(key, terms, claim, read(key, claim))
        end
        -- A write that needs no memory gets the next one past a full server.
        call('PEXPIREAT', key, match(read(key), '^1 %d+ %d+ %d+ (%d+)'))
        call('HSET', key, '!' .. claim, 'forced')
        return 1
      end
    end
    return 0
  end

  return { acquire = acquire, release = release, renew = renew, s = settle, i = inspect, f = force }
end

local machine
local function general()
  machine = machine or makeMachine()
  return machine
end
