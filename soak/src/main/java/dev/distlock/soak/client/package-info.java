/** The application that uses locks, in a JVM of its own, and its parent's hold on it. */
@NullMarked
package dev.distlock.soak.client;

import org.jspecify.annotations.NullMarked;
