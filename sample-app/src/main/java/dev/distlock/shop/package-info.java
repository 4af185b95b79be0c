/** A small shop, with a package for each feature. Any number of instances may share its database. */
@NullMarked
package dev.distlock.shop;

import org.jspecify.annotations.NullMarked;
