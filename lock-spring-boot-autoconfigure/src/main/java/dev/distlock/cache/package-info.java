/** A cache whose misses load under a lock. */
@NullMarked
package dev.distlock.cache;

import org.jspecify.annotations.NullMarked;
