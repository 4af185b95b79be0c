package dev.distlock.aop.bytecode;

import dev.distlock.aop.bytecode.MethodCode.Invocation;
import dev.distlock.aop.bytecode.SelfCalls.SelfCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.asm.Opcodes;
import org.springframework.asm.Type;

/** Follows {@code this} from one method into all the code that runs as a part of it. */
final class Search {

    /** Kotlin resumes a suspended function by calling it again, from a class that extends this one. */
    private static final String CONTINUATION = "kotlin/coroutines/jvm/internal/ContinuationImpl";

    private final ClassFiles files;
    private final Set<MethodCode> reached;
    private final IdentityHashMap<MethodCode, Set<List<Value>>> visited = new IdentityHashMap<>();
    private final Set<String> beingBuilt = new HashSet<>();
    private final List<SelfCall> found = new ArrayList<>();

    /** Whether it is in a task that another thread runs. */
    private final boolean elsewhere;

    Search(ClassFiles files, Set<MethodCode> reached, boolean elsewhere) {
        this.elsewhere = elsewhere;
        this.files = files;
        this.reached = reached;
    }

    List<SelfCall> from(MethodCode code, List<Value> parameters) {
        walk(code, parameters);
        return found;
    }

    private void walk(MethodCode code, List<Value> parameters) {
        if (!visited.computeIfAbsent(code, any -> new HashSet<>()).add(parameters)) {
            return;
        }
        List<Invocation> calls = code.calls();
        for (int i = 0; i < calls.size(); i++) {
            Invocation call = calls.get(i);
            List<Value> words = new ArrayList<>();
            boolean leadsToThis = false;
            for (Operand word : call.words()) {
                Value value = valueOf(word, code, parameters);
                words.add(value);
                leadsToThis |= value.leadsToThis();
            }
            if (leadsToThis && call.makesTask() && isHandedOff(calls.subList(i + 1, calls.size())) && !elsewhere) {
                Search task = new Search(files, reached, true);
                task.follow(call, words);
                found.addAll(task.found);
            } else if (leadsToThis) {
                follow(call, words);
            }
        }
    }

    /** A task goes to the next call that takes arguments, unless that makes another. */
    private static boolean isHandedOff(List<Invocation> later) {
        return later.stream()
                .filter(call -> call.makesTask() || !call.descriptor().startsWith("()"))
                .findFirst()
                .filter(Invocation::handsOff)
                .isPresent();
    }

    private void follow(Invocation call, List<Value> words) {
        MethodCode target = files.method(call.owner(), call.signature());
        if (call.virtual() && (target == null || !target.is(Opcodes.ACC_PRIVATE))) {
            if (words.get(0) == Value.Plain.THIS) {
                found.add(new SelfCall(call.signature(), passedOn(call, words), elsewhere, call.place()));
            }
        } else if (target != null && call.name().equals("<init>") && files.isNested(call.owner())) {
            construct(call.owner(), target, words);
        } else if (target != null) {
            reached.add(target);
            walk(target, words);
        }
    }

    /** Whoever gets the new object may call any of its methods. */
    private void construct(String name, MethodCode constructor, List<Value> words) {
        ClassCode type = files.lineOf(name).get(0);
        // A constructor that calls another hands it the object.
        boolean chained = words.get(0) instanceof Value.Nested;
        if (type.superName().equals(CONTINUATION) || (!chained && !beingBuilt.add(name))) {
            return;
        }
        Value.Nested object = chained ? (Value.Nested) words.get(0) : new Value.Nested();
        words.set(0, object);
        constructor.assignments().forEach((field, value) -> {
            if (field.object() instanceof Operand.Local local
                    && local.slot() == 0
                    && type.finalFields().contains(field.name())) {
                object.fields.put(field.name(), valueOf(value, constructor, words));
            }
        });
        walk(constructor, words);
        if (!chained) {
            files.lineOf(name).forEach(each -> walkMethods(each, object));
            beingBuilt.remove(name);
        }
    }

    private void walkMethods(ClassCode type, Value.Nested object) {
        type.methods().forEach((signature, method) -> {
            if (!signature.startsWith("<") && !method.is(Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)) {
                walk(method, List.of(object));
            }
        });
    }

    private static Value valueOf(Operand word, MethodCode code, List<Value> parameters) {
        if (word instanceof Operand.Field field
                && valueOf(field.object(), code, parameters) instanceof Value.Nested object) {
            return object.fields.getOrDefault(field.name(), Value.Plain.UNKNOWN);
        }
        if (word instanceof Operand.Local local) {
            Operand stored = code.stores().get(local.slot());
            if (stored != null) {
                return valueOf(stored, code, parameters);
            }
            if (local.slot() < parameters.size()) {
                return parameters.get(local.slot());
            }
        }
        return Value.Plain.UNKNOWN;
    }

    private static Map<Integer, Integer> passedOn(Invocation call, List<Value> words) {
        Map<Integer, Integer> passedOn = new HashMap<>();
        Type[] types = Type.getArgumentTypes(call.descriptor());
        int word = 1;
        for (int i = 0; i < types.length && word < words.size(); i++) {
            if (words.get(word) instanceof Value.Argument argument) {
                passedOn.put(i, argument.position());
            }
            word += types[i].getSize();
        }
        return passedOn;
    }
}
