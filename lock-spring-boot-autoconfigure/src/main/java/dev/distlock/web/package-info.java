/** Turns a lock's exceptions into HTTP statuses. Internal. */
@NullMarked
package dev.distlock.web;

import org.jspecify.annotations.NullMarked;
