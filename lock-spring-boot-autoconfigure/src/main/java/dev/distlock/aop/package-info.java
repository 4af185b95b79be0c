/** Turns {@link dev.distlock.DistributedLock} into calls of a {@link dev.distlock.LockTemplate}. Internal. */
@NullMarked
package dev.distlock.aop;

import org.jspecify.annotations.NullMarked;
