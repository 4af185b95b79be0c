package dev.distlock.aop.bytecode;

/** Where a word on a method's operand stack came from. A {@code long} or a {@code double} is two words. */
sealed interface Operand {

    Operand UNKNOWN = new Unknown();

    record Unknown() implements Operand {}

    record Local(int slot) implements Operand {}

    record Field(Operand object, String name) implements Operand {}
}
