-- The state machine of every kind of lock. One call runs a batch of operations, each safe to replay.
--
-- KEYS     one lock for each operation, then the token counter, which a batch with no acquire may leave out,
--          then the ledger, on a server that may evict.
-- ARGV     the number of operations, the caller's description, how long a place lasts (ms; 0 while waiters must
--          not be granted), and for each operation:
--            'a <permits> <lease> <attempt>'  <claim>  <thread>           acquire; attempt 0 does not queue
--            'o <permits> <lease> <attempt>'  <claim>  <thread>           the same, for a lock that may be settled
--            'n <permits> <lease> <retake>'   <claim>  <token> <thread>   renew
--            'r 0 <linger> 0'                 <claim>  <last token or 0>  release
--            's 0 <keep> 0'                   <claim>  <record>           settle
--            'i 0 0 <most listed>'            ''       ''                 inspect
--            'f 0 0 0'                        ''       <token>            force a holder out
--          A claim is '<client>:<number>'. Permits are 0 for a shared claim.
--          With a ledger, last: how long a new one grants nothing (ms; 0 if it cannot have been evicted itself).
-- Replies  acquire  the token, negated if the holder may not count up from it,
--                   or {'busy', <ms until a holder expires>, <holder>}, or {'permits', <permits in use>},
--                   or {'settled', <record>}, or {'wait', <ms until a new ledger grants>}
--          renew    the token, negated likewise, or 0 if the lock is lost, or {'forced'}
--          release  1 if the claim held the lock, else 0
--          settle   the same
--          inspect  {<permits>, <holders>, {<holder>...}, {<waiter>...}}, each {<who>, <age>, <ms left>, <token>, <mark>}
--          force    1 if a holder has the token, else 0
--          any      {'error', <message>}
-- Sends    '<number> <attempt> <token or 0>;' on the channel 'distlock:<client>', for a waiter that is granted or,
--          with 0, should ask again; with -1, for a holder that is being forced out
--
-- A lock is one hash. Times are milliseconds on this server's clock, and '-' stands for no claim.
--   mode              '1 <permits> <holders> <soonest expiry> <last expiry> <head> <tail> <newest holder>'
--   <claim>           'h <expiry> <token> <since> <who>'                      a holder
--                     'w <expiry> <permits> <lease> <attempt> <since> <who>'  a waiter
--   '<'.. and '>'..   the claims before and after a waiter in the queue
--   '!'..             'left' for a holder that has released, and stays for its minimum hold;
--                     'forced' for one that is being forced out, and is renewed no more
-- A settled lock is a string: 'distlock 1 <record>'.
--
-- The ledger is one hash for many locks. It has no TTL, and a copy of each holder.
--   ledger            '1 <copies> <next sweep> <cursor>'
--   since             when it was begun (microseconds), if it can be evicted itself
--   '# <key>'         how many copies a lock has
--   '<n> <key>'       '<claim> <permits> <mark or -> <the holder's entry>', numbered from 1 with no gaps
--   '<claim> <key>'   that number

local call, format, match, tonumber = redis.call, string.format, string.match, tonumber
local min, max = math.min, math.max

local STATE, NONE, SETTLED = 'mode', '-', 'distlock 1 '
local FOREIGN = 'another program (the key is not in the format of this library)'
local count, caller, place = tonumber(ARGV[1]), ARGV[2], tonumber(ARGV[3])
local counter = KEYS[count + 1]
local granting = counter and place > 0

local time = call('TIME')
local micros = time[1] * 1000000 + time[2]
local now = math.floor(micros / 1000)
local sinceAndCaller = format(' %d ', now) .. caller

-- Tokens

local top -- the highest token so far, read when first needed
local function raise(token)
  top = counter and max(top or tonumber(call('GET', counter)) or 0, token)
end

local function nextToken()
  raise(micros - 1)
  top = top + 1
  return top
end

-- A holder counts up by one a microsecond at most, so the clock clears its tokens, unless they began ahead of it.
local function hasSpares(token)
  return token < micros + 10000
end

local function read(key, ...)
  local fields = redis.pcall('HMGET', key, STATE, ...)
  if fields.err and not match(fields.err, 'WRONGTYPE') then
    error(fields)
  end
  return fields[1], fields[2], fields[3]
end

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
          if touched then
            touched[claim] = true
          end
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

-- Shortcuts: what the machine would do to a lock that nobody else wants, in the fewest steps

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

-- The ledger: an evicted lock gets its holders back before any operation sees it

local withLedger, closeLedger
if KEYS[count + 2] then
  local ledger, grace = KEYS[count + 2], tonumber(ARGV[3 * count + 4])
  local header, since = unpack(call('HMGET', ledger, 'ledger', 'since'))
  local copies, sweepAt, cursor = match(header or format('1 0 %d 0', now + 1000), '^1 (%d+) (%d+) (%d+)$')
  copies, sweepAt = tonumber(copies), tonumber(sweepAt)
  local COPY = '^(%S+) (%d+) (%S+) (h (%d+) .*)'

  -- A new ledger may follow one that was evicted, so holders get time to enter themselves again.
  local begun = min(tonumber(since) or micros, micros)
  local graceLeft = grace > 0 and math.floor(begun / 1000) + grace - now or 0
  granting = granting and graceLeft <= 0

  local writing
  local function write(...)
    -- A write that needs no memory gets the next ones past a full server.
    writing = writing or call('HDEL', ledger, '')
    call(...)
  end

  local function get(label, key)
    return call('HGET', ledger, label .. ' ' .. key)
  end

  local function put(key, claim, copy)
    local number = get(claim, key)
    if number then
      write('HSET', ledger, number .. ' ' .. key, copy)
    else
      number, copies = (get('#', key) or 0) + 1, copies + 1
      write('HSET', ledger, number .. ' ' .. key, copy, claim .. ' ' .. key, number, '# ' .. key, number)
    end
  end

  -- The lock's last copy fills the gap.
  local function remove(key, claim)
    local number = get(claim, key)
    if not number then
      return
    end
    local last = get('#', key)
    if number ~= last then
      local moved = get(last, key)
      write('HSET', ledger, number .. ' ' .. key, moved, match(moved, '%S+ ') .. key, number)
    end
    write('HDEL', ledger, last .. ' ' .. key, claim .. ' ' .. key, '# ' .. key)
    if last ~= '1' then
      write('HSET', ledger, '# ' .. key, last - 1)
    end
    copies = copies - 1
  end

  local function restore(key)
    local size = copies > 0 and get('#', key)
    if not size or call('EXISTS', key) == 1 then
      return
    end
    local holders, soonest, last, permits, newest = 0, math.huge, 0, nil, nil
    for number = tonumber(size), 1, -1 do
      local claim, its, mark, entry, expiry = match(get(number, key), COPY)
      expiry = tonumber(expiry)
      if expiry > now then
        write('HSET', key, claim, entry)
        if mark ~= NONE then
          write('HSET', key, '!' .. claim, mark)
        end
        holders, soonest, last, newest = holders + 1, min(soonest, expiry), max(last, expiry), newest or claim
        -- Copies disagree if a release has gone past the ledger. Then nobody may join them.
        permits = (permits or its) == its and its or '1'
      else
        remove(key, claim)
      end
    end
    if newest then
      write('HSET', key, STATE, format('1 %s %d %d %d - - %s', permits, holders, soonest, last, newest))
      write('PEXPIREAT', key, last)
    end
  end

  local function record(key, claim)
    local state, entry, mark = read(key, claim, '!' .. claim)
    local permits = state and entry and match(entry, '^h ') and match(state, '^1 (%d+ )')
    if permits then
      put(key, claim, claim .. ' ' .. permits .. (mark or NONE) .. ' ' .. entry)
    else
      remove(key, claim)
    end
  end

  function withLedger(run)
    return function(key, terms, claim, detail)
      if graceLeft > 0 and (run == acquire or run == acquireUnlessSettled) then
        return { 'wait', graceLeft }
      end
      restore(key)
      touched = { [claim] = true }
      local reply = run(key, terms, claim, detail)
      for changed in pairs(touched) do
        record(key, changed)
      end
      return reply
    end
  end

  -- Drops the copies that nobody released: a pass each second, in steps that outrun what a batch can add.
  local function sweep()
    local fields
    cursor, fields = unpack(call('HSCAN', ledger, cursor, 'COUNT', 50 + 6 * count))
    for i = 1, #fields, 2 do
      local claim, _, _, _, expiry = match(fields[i + 1], COPY)
      if claim and tonumber(expiry) <= now then
        remove(match(fields[i], ' (.*)'), claim)
      end
    end
    sweepAt = cursor == '0' and now + 1000 or sweepAt
  end

  function closeLedger()
    if copies > 0 and sweepAt <= now then
      sweep()
    end
    local state = copies > 0 and format('1 %d %d %s', copies, sweepAt, cursor)
    if state and state ~= header then
      write('HSET', ledger, 'ledger', state)
    elseif header and not state then
      write('HDEL', ledger, 'ledger')
    end
    if grace > 0 and begun ~= tonumber(since) then
      write('HSET', ledger, 'since', format('%d', begun))
    end
  end
end

-- The batch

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
