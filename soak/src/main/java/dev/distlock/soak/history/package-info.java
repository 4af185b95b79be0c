/** What happened, and whether it kept the promises. Knows no Redis and none of the library. */
@NullMarked
package dev.distlock.soak.history;

import org.jspecify.annotations.NullMarked;
