/** Waiting, re-entry, hand-off, renewal and loss, over any {@link dev.distlock.core.LockStore}. Internal. */
@NullMarked
package dev.distlock.core;

import org.jspecify.annotations.NullMarked;
