package dev.distlock.compatibility;

import java.util.function.Consumer;
import org.springframework.asm.ClassReader;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Handle;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.SpringAsmInfo;

/** One class's use of a method, constructor or field, as its bytecode spells it. */
record Reference(String from, String owner, String name, String descriptor) {

    static void readAll(ClassReader bytecode, Consumer<Reference> found) {
        MethodVisitor code = new MethodVisitor(SpringAsmInfo.ASM_VERSION) {
            @Override
            public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
                add(owner, name, descriptor);
            }

            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
                add(owner, name, descriptor);
            }

            @Override
            public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
                for (Object argument : arguments) {
                    if (argument instanceof Handle target) {
                        add(target.getOwner(), target.getName(), target.getDesc());
                    }
                }
            }

            private void add(String owner, String name, String descriptor) {
                found.accept(new Reference(bytecode.getClassName(), owner, name, descriptor));
            }
        };
        bytecode.accept(
                new ClassVisitor(SpringAsmInfo.ASM_VERSION) {
                    @Override
                    public MethodVisitor visitMethod(
                            int access, String name, String descriptor, String signature, String[] exceptions) {
                        return code;
                    }
                },
                ClassReader.SKIP_DEBUG);
    }
}
