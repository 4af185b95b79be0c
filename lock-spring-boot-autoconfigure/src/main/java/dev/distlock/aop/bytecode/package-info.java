/** Reads class files to find the calls that an object makes on itself. Knows nothing of locks. Internal. */
@NullMarked
package dev.distlock.aop.bytecode;

import org.jspecify.annotations.NullMarked;
