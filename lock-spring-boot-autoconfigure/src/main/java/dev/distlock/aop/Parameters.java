package dev.distlock.aop;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.ParameterNameDiscoverer;

/** The variables by which an expression reaches a method's arguments. */
final class Parameters {

    private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();

    private final Map<String, Integer> positions = new HashMap<>();
    private final Method method;
    private String cure = "The class was compiled without parameter names: compile with -parameters, or write #p0.";

    Parameters(LockedMethod locked) {
        this.method = locked.method();
        for (int i = 0; i < method.getParameterCount(); i++) {
            positions.put("p" + i, i);
            positions.put("a" + i, i);
        }
        // An override may rename parameters. The names beside the annotation are the ones its author saw, so they win.
        for (Method source : List.of(method, locked.declaration())) {
            var names = NAMES.getParameterNames(source);
            if (names != null) {
                for (int i = 0; i < names.length; i++) {
                    positions.put(names[i], i);
                }
                cure = names.length == 0
                        ? "It has none: use name instead."
                        : "Use #" + String.join(" or #", names) + ".";
            }
        }
    }

    @Nullable
    Object value(String variable, Call call) {
        Integer position = positions.get(variable);
        return position == null ? null : call.args()[position];
    }

    @Nullable
    Integer position(String variable) {
        return positions.get(variable);
    }

    boolean isString(String variable) {
        Integer position = positions.get(variable);
        return position != null && method.getParameterTypes()[position] == String.class;
    }

    void require(String variable) {
        if (!positions.containsKey(variable)) {
            throw new IllegalArgumentException("#" + variable + " is no parameter of the method. " + cure);
        }
    }
}
