/** Accounts: two locks at once, so that a transfer neither makes nor loses money. */
@NullMarked
package dev.distlock.shop.accounts;

import org.jspecify.annotations.NullMarked;
