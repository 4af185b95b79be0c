-- Acknowledges messages and deletes them in one step, so that a crash leaves none behind in the stream.
--
-- KEYS   the stream
-- ARGV   the group, then the messages' ids
-- Reply  how many were deleted

redis.call('XACK', KEYS[1], unpack(ARGV))
return redis.call('XDEL', KEYS[1], unpack(ARGV, 2))
