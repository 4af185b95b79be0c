/** The lock store over a majority of other stores. Internal. */
@NullMarked
package dev.distlock.redlock;

import org.jspecify.annotations.NullMarked;
