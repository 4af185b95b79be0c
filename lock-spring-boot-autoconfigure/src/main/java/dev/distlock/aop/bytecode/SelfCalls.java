package dev.distlock.aop.bytecode;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.Type;

/** Finds the calls on {@code this} that the methods of one class make. Not thread-safe. */
public final class SelfCalls {

    /**
     * A call that an override would receive, so neither a private nor a {@code super} call.
     *
     * @param passedOn for each argument that is one of the caller's own, unchanged, the position of that one
     * @param elsewhere whether it is in a task that the caller hands straight to an executor or a thread
     * @param place the file and the line
     */
    public record SelfCall(String signature, Map<Integer, Integer> passedOn, boolean elsewhere, String place) {}

    private final ClassFiles files;
    private final Set<MethodCode> reached = Collections.newSetFromMap(new IdentityHashMap<>());

    /** @param hierarchy the class and all its supertypes */
    public SelfCalls(List<Class<?>> hierarchy) {
        this.files = new ClassFiles(hierarchy);
    }

    /** The name and the descriptor. */
    public static String signature(Executable member) {
        return member instanceof Method method
                ? method.getName() + Type.getMethodDescriptor(method)
                : "<init>" + Type.getConstructorDescriptor((Constructor<?>) member);
    }

    /** Also those in the private methods, lambdas and inner classes to which it leads. */
    public List<SelfCall> from(Executable caller) {
        MethodCode code = codeOf(caller);
        if (code == null) {
            return List.of();
        }
        List<Value> parameters = new ArrayList<>(List.of(Value.Plain.THIS));
        Class<?>[] types = caller.getParameterTypes();
        for (int i = 0; i < types.length; i++) {
            parameters.addAll(Collections.nCopies(Type.getType(types[i]).getSize(), new Value.Argument(i)));
        }
        return new Search(files, reached, false).from(code, parameters);
    }

    /** Whether any search so far has led into the method. */
    public boolean hasReached(Method method) {
        return reached.contains(codeOf(method));
    }

    private @Nullable MethodCode codeOf(Executable member) {
        return files.method(Type.getInternalName(member.getDeclaringClass()), signature(member));
    }
}
