/** Orders: a lock for each user, so that a double click buys once. */
@NullMarked
package dev.distlock.shop.orders;

import org.jspecify.annotations.NullMarked;
