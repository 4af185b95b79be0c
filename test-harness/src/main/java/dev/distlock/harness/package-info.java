/** Real servers, child JVMs and a faulty network, for the tests and benchmarks. */
@NullMarked
package dev.distlock.harness;

import org.jspecify.annotations.NullMarked;
