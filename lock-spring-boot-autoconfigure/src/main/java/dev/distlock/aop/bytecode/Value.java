package dev.distlock.aop.bytecode;

import java.util.HashMap;
import java.util.Map;

/** What an {@link Operand} is known to hold, in the terms of the method from which a search began. */
sealed interface Value {

    enum Plain implements Value {
        THIS,
        UNKNOWN
    }

    /** The argument that the method was given. */
    record Argument(int position) implements Value {}

    /** An object of a nested class, with what its constructor put in its final fields. */
    final class Nested implements Value {
        final Map<String, Value> fields = new HashMap<>();
    }

    default boolean leadsToThis() {
        return this == Plain.THIS || this instanceof Nested;
    }
}
