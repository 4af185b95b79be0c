/** Runs each library through the same scenarios, in a JVM of its own, and reports the ratios. */
@NullMarked
package dev.distlock.bench;

import org.jspecify.annotations.NullMarked;
