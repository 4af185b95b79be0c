/** What operators see and do. Internal. */
@NullMarked
package dev.distlock.actuate;

import org.jspecify.annotations.NullMarked;
