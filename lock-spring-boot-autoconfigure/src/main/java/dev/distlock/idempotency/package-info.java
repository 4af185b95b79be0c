/** Idempotent calls: a lock on the key, which the result then takes the place of. */
@NullMarked
package dev.distlock.idempotency;

import org.jspecify.annotations.NullMarked;
