/** Leader election, as the holding of a lock. */
@NullMarked
package dev.distlock.leader;

import org.jspecify.annotations.NullMarked;
