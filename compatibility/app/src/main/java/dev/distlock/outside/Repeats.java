package dev.distlock.outside;

import static org.springframework.util.Assert.state;

import dev.distlock.RateLimitExceededException;
import dev.distlock.outside.Payments.Receipt;
import java.util.UUID;

/** A call that one instance has made is a duplicate, or over the limit, at the other. */
record Repeats(Instance first, Instance second) {

    void check() {
        String id = UUID.randomUUID().toString();

        Receipt receipt = first.payments().pay(id, "A17");
        Receipt repeated = second.payments().pay(id, "B2");
        state(repeated.equals(receipt), "A duplicate got " + repeated + " instead of " + receipt);

        first.payments().remind(id);
        state(isRefused(id), "A call over the limit ran.");
    }

    private boolean isRefused(String id) {
        try {
            second.payments().remind(id);
            return false;
        } catch (RateLimitExceededException expected) {
            return true;
        }
    }
}
