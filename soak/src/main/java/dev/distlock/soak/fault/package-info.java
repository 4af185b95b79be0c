/** The topologies, and what can go wrong on them. */
@NullMarked
package dev.distlock.soak.fault;

import org.jspecify.annotations.NullMarked;
