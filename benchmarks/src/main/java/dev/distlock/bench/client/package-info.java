/** Each library, set up and called as its own users would. */
@NullMarked
package dev.distlock.bench.client;

import org.jspecify.annotations.NullMarked;
