/** Meters and traces, on Micrometer. */
@NullMarked
package dev.distlock.metrics;

import org.jspecify.annotations.NullMarked;
