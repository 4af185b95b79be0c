package dev.distlock.soak.fault;

import java.util.function.Consumer;

/** A kind of fault. Its strike returns when it has ended, though the deployment may still be recovering. */
public record Fault(String kind, Consumer<Dice> strike) {}
