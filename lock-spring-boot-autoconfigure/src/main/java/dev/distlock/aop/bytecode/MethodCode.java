package dev.distlock.aop.bytecode;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * What a method's body does with its parameters.
 *
 * @param calls its calls, among them the lambdas and method references that it makes
 * @param assignments the fields that it sets
 * @param stores for each local variable that it assigns to, the one thing that it assigns, or unknown
 */
record MethodCode(
        int access, List<Invocation> calls, Map<Operand.Field, Operand> assignments, Map<Integer, Operand> stores) {

    private static final Pattern THREADS = Pattern.compile(
            "java/lang/Thread.*\\.(<init>|start.*)|(java/util/concurrent|org/springframework/(core/task|scheduling))/.*\\.(execute|submit.*|schedule.*|.*Async)");

    /**
     * @param virtual whether an override may run instead
     * @param makesTask whether it makes a lambda or an object, whose code may run later
     * @param words the receiver, if there is one, and the arguments; for a lambda, only what it captures
     * @param place the file and the line
     */
    record Invocation(
            String owner,
            String name,
            String descriptor,
            boolean virtual,
            boolean makesTask,
            List<Operand> words,
            String place) {

        /** Whether it gives a task to another thread. */
        boolean handsOff() {
            return THREADS.matcher(owner + "." + name).matches();
        }

        String signature() {
            return name + descriptor;
        }
    }

    boolean is(int flag) {
        return (access & flag) != 0;
    }
}
