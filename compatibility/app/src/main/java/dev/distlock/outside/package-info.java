/** An application with no dependency but the starter, which checks that its locks work. */
@NullMarked
package dev.distlock.outside;

import org.jspecify.annotations.NullMarked;
