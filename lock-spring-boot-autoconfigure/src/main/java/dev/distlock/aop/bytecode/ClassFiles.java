package dev.distlock.aop.bytecode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.Type;

/** The code of one class, its supertypes and the classes nested in them, each read once. The JDK's is left out. */
final class ClassFiles {

    private final Map<String, ClassLoader> loaders = new HashMap<>();
    private final Map<String, Optional<ClassCode>> read = new HashMap<>();

    ClassFiles(List<Class<?>> hierarchy) {
        for (Class<?> type : hierarchy) {
            if (type.getClassLoader() != null) {
                loaders.put(Type.getInternalName(type), type.getClassLoader());
            }
        }
    }

    boolean isNested(String name) {
        return !loaders.containsKey(name) && loaderOf(name) != null;
    }

    /** The class, and as many of its superclasses as can be read. */
    List<ClassCode> lineOf(String name) {
        List<ClassCode> line = new ArrayList<>();
        for (ClassCode code = find(name); code != null; code = find(code.superName())) {
            line.add(code);
        }
        return line;
    }

    @Nullable
    MethodCode method(String owner, String signature) {
        for (ClassCode code : lineOf(owner)) {
            MethodCode method = code.methods().get(signature);
            if (method != null) {
                return method;
            }
        }
        return null;
    }

    private @Nullable ClassCode find(String name) {
        ClassLoader loader = loaderOf(name);
        return loader == null
                ? null
                : read.computeIfAbsent(name, any -> ClassCode.read(name, loader))
                        .orElse(null);
    }

    private @Nullable ClassLoader loaderOf(String name) {
        ClassLoader loader = loaders.get(name);
        int outer = name.lastIndexOf('$');
        return loader != null || outer < 0 ? loader : loaderOf(name.substring(0, outer));
    }
}
