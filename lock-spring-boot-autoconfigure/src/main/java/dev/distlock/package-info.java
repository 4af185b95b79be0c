/** Distributed locks on Redis. Start at {@link dev.distlock.DistributedLock} or {@link dev.distlock.LockTemplate}. */
@NullMarked
package dev.distlock;

import org.jspecify.annotations.NullMarked;
