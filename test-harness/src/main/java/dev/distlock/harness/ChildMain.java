package dev.distlock.harness;

import java.lang.reflect.Method;
import java.util.Arrays;

/** Runs a child's main class and halts when the parent is gone: a parent that is killed runs no shutdown hook. */
final class ChildMain {

    private ChildMain() {}

    /** Takes the parent's process id, the main class, and then that class's arguments. */
    public static void main(String[] args) throws ReflectiveOperationException {
        Runnable halt = () -> Runtime.getRuntime().halt(1);
        ProcessHandle.of(Long.parseLong(args[0]))
                .ifPresentOrElse(parent -> parent.onExit().thenRun(halt), halt);
        Method main = Class.forName(args[1]).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
    }
}
