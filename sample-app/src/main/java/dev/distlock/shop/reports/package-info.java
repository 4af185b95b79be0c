/** Reports: a job that every instance schedules and only one runs. */
@NullMarked
package dev.distlock.shop.reports;

import org.jspecify.annotations.NullMarked;
