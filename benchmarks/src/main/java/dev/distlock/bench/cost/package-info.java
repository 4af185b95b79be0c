/** What distlock costs by itself, with no peer beside it. */
@NullMarked
package dev.distlock.bench.cost;

import org.jspecify.annotations.NullMarked;
