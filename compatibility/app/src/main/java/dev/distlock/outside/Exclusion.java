package dev.distlock.outside;

import static org.springframework.util.Assert.state;

/** What one instance holds, in any style, is busy for the other, and free again afterwards. */
record Exclusion(Instance holder, Instance other) {

    private static final String SKU = "A17";

    void check() {
        for (Style style : Style.values()) {
            style.run(holder, SKU, () -> state(!other.stock().isFree(SKU), style + " kept nobody out."));
            state(other.stock().isFree(SKU), style + " did not release its lock.");
        }
    }
}
