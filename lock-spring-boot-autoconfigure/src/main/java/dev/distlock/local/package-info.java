/** The lock store in memory, for tests. Internal. */
@NullMarked
package dev.distlock.local;

import org.jspecify.annotations.NullMarked;
