/** A flash sale: entries are rate limited, queued on a Redis Stream, and decided once each by any instance. */
@NullMarked
package dev.distlock.shop.flashsale;

import org.jspecify.annotations.NullMarked;
