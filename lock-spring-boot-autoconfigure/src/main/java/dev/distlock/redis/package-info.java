/** The lock store on one Redis deployment. Internal. */
@NullMarked
package dev.distlock.redis;

import org.jspecify.annotations.NullMarked;
