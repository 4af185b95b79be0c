/** Locks with no Redis, for an application's own tests. */
@NullMarked
package dev.distlock.test;

import org.jspecify.annotations.NullMarked;
