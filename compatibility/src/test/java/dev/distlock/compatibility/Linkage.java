package dev.distlock.compatibility;

import static org.springframework.util.Assert.state;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.springframework.asm.ClassReader;
import org.springframework.asm.Type;

/** Finds what a jar uses that a class path lacks. The JVM would notice only when the line runs, as in a failover. */
final class Linkage {

    /** An application need not have these, and the library's code for them then never runs. */
    private static final List<String> OPTIONAL = List.of(
            "io/micrometer/context/",
            "io/micrometer/core/",
            "jakarta/servlet/",
            "kotlin",
            "org/junit/",
            "org/springframework/boot/actuate/",
            "org/springframework/boot/health/",
            "org/springframework/boot/test/",
            "org/springframework/http/",
            "org/springframework/test/",
            "org/springframework/web/");

    private Linkage() {}

    /** Returns how many references it has resolved. */
    static int check(Path library, List<Path> classpath) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path jar : classpath) {
            urls.add(jar.toUri().toURL());
        }
        int resolved = 0;
        List<Reference> missing = new ArrayList<>();
        try (var loader = new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            for (Reference reference : referencesIn(library)) {
                try {
                    if (has(Class.forName(reference.owner().replace('/', '.'), false, loader), reference)) {
                        resolved++;
                    } else {
                        missing.add(reference);
                    }
                } catch (ClassNotFoundException | NoClassDefFoundError e) {
                    String absent = String.valueOf(e.getMessage()).replace('.', '/');
                    if (OPTIONAL.stream().noneMatch(absent::startsWith)) {
                        missing.add(reference);
                    }
                }
            }
        }
        state(missing.isEmpty(), () -> "The class path lacks " + missing);
        return resolved;
    }

    private static Set<Reference> referencesIn(Path library) throws IOException {
        Set<Reference> references = new LinkedHashSet<>();
        try (JarFile jar = new JarFile(library.toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    Reference.readAll(new ClassReader(jar.getInputStream(entry)), references::add);
                }
            }
        }
        // Java's own are the compiler's concern.
        references.removeIf(reference ->
                reference.owner().startsWith("java/") || reference.owner().startsWith("["));
        return references;
    }

    private static boolean has(Class<?> type, Reference reference) {
        if (reference.name().equals("<init>")) {
            return Stream.of(type.getDeclaredConstructors())
                    .map(Type::getConstructorDescriptor)
                    .anyMatch(reference.descriptor()::equals);
        }
        Stream<String> methods =
                Stream.of(type.getDeclaredMethods()).map(method -> method.getName() + Type.getMethodDescriptor(method));
        Stream<String> fields =
                Stream.of(type.getDeclaredFields()).map(field -> field.getName() + Type.getDescriptor(field.getType()));
        Class<?> parent = type.isInterface() ? Object.class : type.getSuperclass();
        return Stream.concat(methods, fields).anyMatch((reference.name() + reference.descriptor())::equals)
                || Stream.concat(Stream.ofNullable(parent), Stream.of(type.getInterfaces()))
                        .anyMatch(inherited -> has(inherited, reference));
    }
}
