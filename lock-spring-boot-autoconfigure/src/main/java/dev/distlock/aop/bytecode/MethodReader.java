package dev.distlock.aop.bytecode;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.springframework.asm.ConstantDynamic;
import org.springframework.asm.Handle;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Opcodes;
import org.springframework.asm.SpringAsmInfo;
import org.springframework.asm.Type;

/** Fills in a {@link MethodCode} from the method's instructions. Spring ships ASM without its analyser. */
final class MethodReader extends MethodVisitor implements Opcodes {

    private static final Set<String> BOXES =
            Set.of("java/lang/Long", "java/lang/Integer", "java/lang/Short", "java/lang/Byte", "java/lang/Boolean");

    private static final Set<String> UNBOXING =
            Set.of("longValue", "intValue", "shortValue", "byteValue", "booleanValue");

    private final MethodCode code;
    private final String source;
    private final OperandStack stack = new OperandStack();
    private final int parameterWords;
    private int line;

    MethodReader(MethodCode code, String descriptor, String source) {
        super(SpringAsmInfo.ASM_VERSION);
        this.code = code;
        this.source = source;
        this.parameterWords = argumentWords(descriptor) + (code.is(ACC_STATIC) ? 0 : 1);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean onInterface) {
        int taken = argumentWords(descriptor) + (opcode == INVOKESTATIC ? 0 : 1);
        int given = resultWords(descriptor);
        if (BOXES.contains(owner) && isBoxing(name, descriptor)) {
            stack.convert(taken, given);
            return;
        }
        addCall(
                owner,
                name,
                descriptor,
                opcode == INVOKEVIRTUAL || opcode == INVOKEINTERFACE,
                name.equals("<init>"),
                stack.pop(taken));
        stack.replace(0, given);
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
        List<Operand> captured = stack.pop(argumentWords(descriptor));
        if (bootstrap.getOwner().equals("java/lang/invoke/LambdaMetafactory") && arguments[1] instanceof Handle body) {
            boolean virtual = body.getTag() == H_INVOKEVIRTUAL || body.getTag() == H_INVOKEINTERFACE;
            List<Operand> words = new ArrayList<>(captured);
            if (body.getTag() == H_NEWINVOKESPECIAL) {
                words.add(0, Operand.UNKNOWN);
            }
            addCall(body.getOwner(), body.getName(), body.getDesc(), virtual, true, words);
        }
        stack.replace(0, resultWords(descriptor));
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
        int size = opcode == LLOAD || opcode == DLOAD || opcode == LSTORE || opcode == DSTORE ? 2 : 1;
        if (opcode <= ALOAD) {
            stack.push(new Operand.Local(slot));
            stack.convert(1, size);
        } else if (opcode != RET) {
            store(slot, stack.pop(size).get(0));
        }
    }

    @Override
    public void visitIincInsn(int slot, int increment) {
        store(slot, Operand.UNKNOWN);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
        int size = Type.getType(descriptor).getSize();
        switch (opcode) {
            case GETSTATIC -> stack.replace(0, size);
            case PUTSTATIC -> stack.replace(size, 0);
            case GETFIELD -> {
                stack.push(new Operand.Field(stack.pop(), name));
                stack.convert(1, size);
            }
            default -> {
                Operand value = stack.pop(size).get(0);
                code.assignments().put(new Operand.Field(stack.pop(), name), value);
            }
        }
    }

    @Override
    public void visitInsn(int opcode) {
        stack.run(opcode);
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        stack.replace(opcode == NEWARRAY ? 1 : 0, 1);
    }

    @Override
    public void visitLdcInsn(Object value) {
        int size = value instanceof Long || value instanceof Double ? 2 : 1;
        stack.replace(0, value instanceof ConstantDynamic dynamic ? dynamic.getSize() : size);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode != CHECKCAST) {
            stack.replace(opcode == NEW ? 0 : 1, 1);
        }
    }

    @Override
    public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
        stack.replace(dimensions, 1);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        if (opcode == GOTO) {
            stack.branchTo(target);
            stack.leave();
        } else {
            stack.pop(opcode >= IF_ICMPEQ && opcode <= IF_ACMPNE ? 2 : 1);
            stack.branchTo(target);
        }
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... cases) {
        visitLookupSwitchInsn(otherwise, new int[0], cases);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
        stack.pop();
        for (Label target : cases) {
            stack.branchTo(target);
        }
        visitJumpInsn(GOTO, otherwise);
    }

    @Override
    public void visitLabel(Label label) {
        stack.arriveAt(label);
    }

    @Override
    public void visitLineNumber(int line, Label start) {
        this.line = line;
    }

    private void addCall(
            String owner, String name, String descriptor, boolean virtual, boolean makesTask, List<Operand> words) {
        String place = line == 0 ? source : source + ":" + line;
        code.calls().add(new MethodCode.Invocation(owner, name, descriptor, virtual, makesTask, words, place));
    }

    private void store(int slot, Operand value) {
        // A Kotlin function that resumes gets its own variables back, from fields named like L$0.
        boolean restored = value instanceof Operand.Field field && field.name().matches("[A-Z]\\$\\d+");
        if (!restored) {
            boolean first = slot >= parameterWords && !code.stores().containsKey(slot);
            code.stores().put(slot, first ? value : Operand.UNKNOWN);
        }
    }

    private static boolean isBoxing(String name, String descriptor) {
        return name.equals("valueOf") ? !descriptor.startsWith("(L") : UNBOXING.contains(name);
    }

    private static int argumentWords(String descriptor) {
        // ASM counts a receiver, whether or not there is one.
        return (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - 1;
    }

    private static int resultWords(String descriptor) {
        return Type.getArgumentsAndReturnSizes(descriptor) & 3;
    }
}
