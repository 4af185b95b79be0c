package dev.distlock.aop.bytecode;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.FieldVisitor;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;

/**
 * One class file.
 *
 * @param methods by name and descriptor
 */
record ClassCode(String name, String superName, Set<String> finalFields, Map<String, MethodCode> methods) {

    private static final Log log = LogFactory.getLog(ClassCode.class);

    /** Empty where there is none to read: for a lambda, a generated class, or in a native image. */
    static Optional<ClassCode> read(String name, ClassLoader loader) {
        try (InputStream file = loader.getResourceAsStream(name + ".class")) {
            return file == null ? Optional.empty() : Optional.of(parse(file.readAllBytes()));
        } catch (IOException | RuntimeException e) {
            log.warn("The class file of " + name + " cannot be read, so it is not checked for self-invocation: " + e);
            return Optional.empty();
        }
    }

    private static ClassCode parse(byte[] file) {
        // Unlike the original, Spring's ASM accepts versions that are newer than itself.
        ClassReader reader = new ClassReader(file);
        ClassCode code = new ClassCode(reader.getClassName(), reader.getSuperName(), new HashSet<>(), new HashMap<>());
        ClassVisitor members = new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
            private String source = code.name;

            @Override
            public void visitSource(@Nullable String file, @Nullable String debug) {
                source = file == null ? source : file;
            }

            @Override
            public @Nullable FieldVisitor visitField(
                    int access, String name, String descriptor, String signature, Object value) {
                if ((access & Opcodes.ACC_FINAL) != 0) {
                    code.finalFields.add(name);
                }
                return null;
            }

            @Override
            public MethodVisitor visitMethod(
                    int access, String name, String descriptor, String signature, String[] exceptions) {
                MethodCode method = new MethodCode(access, new ArrayList<>(), new HashMap<>(), new HashMap<>());
                code.methods.put(name + descriptor, method);
                return new MethodReader(method, descriptor, source);
            }
        };
        reader.accept(members, ClassReader.SKIP_FRAMES);
        return code;
    }
}
