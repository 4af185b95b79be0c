/** An outside application that is run with Actuator and a web server beside the starter. */
@NullMarked
package dev.distlock.operated;

import org.jspecify.annotations.NullMarked;
