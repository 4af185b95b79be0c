/** Rate limits: asks a store for a turn, and waits for it. */
@NullMarked
package dev.distlock.ratelimit;

import org.jspecify.annotations.NullMarked;
