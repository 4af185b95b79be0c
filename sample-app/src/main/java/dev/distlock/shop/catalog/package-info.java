/** The catalog: a shared cache that one instance fills on a miss while the others wait. */
@NullMarked
package dev.distlock.shop.catalog;

import org.jspecify.annotations.NullMarked;
