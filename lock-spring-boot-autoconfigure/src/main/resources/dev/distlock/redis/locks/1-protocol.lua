-- The script of every kind of lock. One call runs a batch of operations, each safe to replay.
-- The files of this folder are joined in order into one chunk, so each sees the locals of those before it.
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
