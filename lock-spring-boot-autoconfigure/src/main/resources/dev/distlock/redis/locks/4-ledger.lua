-- The ledger: an evicted lock gets its holders back before any operation sees it.
--
-- It is one hash for many locks. It has no TTL, and a copy of each holder and waiter whose client keeps it.
--   ledger            '1 <copies> <next sweep> <cursor>'
--   since             when it was begun (microseconds), if it can be evicted itself; 0 if no other was before it
--   '# <key>'         how many copies a lock has
--   '<n> <key>'       '<claim> <permits> <mark or -> <the claim's entry>', numbered from 1 with no gaps
--   '<claim> <key>'   that number

local withLedger, closeLedger
if KEYS[count + 2] then
  local ledger, grace = KEYS[count + 2], tonumber(ARGV[3 * count + 4])
  local header, since = unpack(call('HMGET', ledger, 'ledger', 'since'))
  local copies, sweepAt, cursor = match(header or format('1 0 %d 0', now + 1000), '^1 (%d+) (%d+) (%d+)$')
  copies, sweepAt = tonumber(copies), tonumber(sweepAt)
  local COPY = '^(%S+) (%d+) (%S+) ([hw] (%d+) .*)'

  -- A new ledger may follow one that was evicted, so holders get time to enter themselves again.
  local function hasNeverEvicted()
    local stats = redis.pcall('INFO', 'stats')
    return type(stats) == 'string' and match(stats, '\nevicted_keys:0\r')
  end
  local begun = min(tonumber(since) or grace > 0 and hasNeverEvicted() and 0 or micros, micros)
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
      if expiry > now and match(entry, '^h') then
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
    local permits = state and entry and match(state, '^1 (%d+ )')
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
        -- Another's claim with no copy is of a client that keeps no ledger, and would never remove one.
        if changed == claim or get(changed, key) then
          record(key, changed)
        end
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
