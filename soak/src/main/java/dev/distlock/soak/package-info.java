/** Runs clients and faults on each topology, and reports on what came of it. */
@NullMarked
package dev.distlock.soak;

import org.jspecify.annotations.NullMarked;
