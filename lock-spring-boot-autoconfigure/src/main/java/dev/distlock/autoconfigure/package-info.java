/** The {@code distributed-lock.*} properties and the wiring. Nothing depends on this package. */
@NullMarked
package dev.distlock.autoconfigure;

import org.jspecify.annotations.NullMarked;
