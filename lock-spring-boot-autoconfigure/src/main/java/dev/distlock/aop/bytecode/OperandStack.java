package dev.distlock.aop.bytecode;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.asm.Label;
import org.springframework.asm.Opcodes;

/** A method's operand stack, followed from its first instruction to its last. What it has lost track of is unknown. */
final class OperandStack implements Opcodes {

    private final Map<Label, List<Operand>> atTargets = new HashMap<>();
    private List<Operand> words = new ArrayList<>();
    private boolean reachable = true;

    void push(Operand word) {
        words.add(word);
    }

    Operand pop() {
        return words.isEmpty() ? Operand.UNKNOWN : words.remove(words.size() - 1);
    }

    /** In the order in which they were pushed. */
    List<Operand> pop(int count) {
        Operand[] popped = new Operand[count];
        for (int i = count - 1; i >= 0; i--) {
            popped[i] = pop();
        }
        return Arrays.asList(popped);
    }

    /** Replaces some words by a result of which nothing is known. */
    void replace(int taken, int given) {
        pop(taken);
        for (int i = 0; i < given; i++) {
            push(Operand.UNKNOWN);
        }
    }

    /** Gives the value on top another width, for a conversion that leaves its text the same. */
    void convert(int from, int to) {
        words.addAll(Collections.nCopies(to, pop(from).get(0)));
    }

    void branchTo(Label target) {
        atTargets.merge(target, new ArrayList<>(words), OperandStack::common);
    }

    /** The next instruction does not follow from this one. */
    void leave() {
        words.clear();
        reachable = false;
    }

    void arriveAt(Label label) {
        List<Operand> branched = atTargets.remove(label);
        if (branched != null) {
            words = reachable ? common(words, branched) : branched;
        }
        reachable = true;
    }

    /** Runs an instruction that has no operand of its own. */
    void run(int opcode) {
        switch (opcode) {
            case NOP -> {}
            case DUP, DUP_X1, DUP_X2 -> duplicate(1, opcode - DUP);
            case DUP2, DUP2_X1, DUP2_X2 -> duplicate(2, opcode - DUP2);
            case SWAP -> {
                duplicate(1, 1);
                pop();
            }
            case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN, RETURN, ATHROW -> leave();
            case I2L -> convert(1, 2);
            case LCONST_0, LCONST_1, DCONST_0, DCONST_1 -> replace(0, 2);
            case POP, MONITORENTER, MONITOREXIT -> replace(1, 0);
            case INEG, FNEG, I2F, F2I, I2B, I2C, I2S, ARRAYLENGTH -> replace(1, 1);
            case I2D, F2L, F2D -> replace(1, 2);
            case POP2 -> replace(2, 0);
            case LALOAD, DALOAD, LNEG, DNEG, L2D, D2L -> replace(2, 2);
            case IASTORE, FASTORE, AASTORE, BASTORE, CASTORE, SASTORE -> replace(3, 0);
            case LSHL, LSHR, LUSHR -> replace(3, 2);
            case LASTORE, DASTORE -> replace(4, 0);
            case LCMP, DCMPL, DCMPG -> replace(4, 1);
            case LADD, LSUB, LMUL, LDIV, LREM, LAND, LOR, LXOR, DADD, DSUB, DMUL, DDIV, DREM -> replace(4, 2);
            // What is left is a narrow constant, or makes one word of two.
            default -> replace(opcode <= FCONST_2 ? 0 : 2, 1);
        }
    }

    private void duplicate(int count, int skipped) {
        List<Operand> top = pop(count);
        List<Operand> below = pop(skipped);
        words.addAll(top);
        words.addAll(below);
        words.addAll(top);
    }

    private static List<Operand> common(List<Operand> one, List<Operand> other) {
        List<Operand> common = new ArrayList<>();
        for (int depth = Math.min(one.size(), other.size()); depth > 0; depth--) {
            Operand word = one.get(one.size() - depth);
            common.add(word.equals(other.get(other.size() - depth)) ? word : Operand.UNKNOWN);
        }
        return common;
    }
}
