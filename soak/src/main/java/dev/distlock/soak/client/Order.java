package dev.distlock.soak.client;

/** What a client can be told to do. It answers with the order's name, and whether it succeeded. */
public enum Order {
    WORK,
    CUT,
    SILENCE,
    SILENCE_A_MINORITY,
    SILENCE_A_MAJORITY,
    STALL,
    HEAL,
    BLACKHOLE,
    AWAIT_A_GRANT,
    STOP_WORK,
    AWAIT_IDLE,
    SHUT_DOWN
}
