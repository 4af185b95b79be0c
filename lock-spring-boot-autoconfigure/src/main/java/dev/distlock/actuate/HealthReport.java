package dev.distlock.actuate;

import dev.distlock.core.Checkup;
import dev.distlock.core.LockEngine;
import java.util.Map;

/** What the health contributor says, in terms that both Boot 3.5 and 4 take. */
record HealthReport(String status, Map<String, Object> details) {

    private static final String EVICTION = "Idempotency records and rate windows can be evicted, and under an allkeys "
            + "policy so can the ledger that restores held locks. Set maxmemory-policy to noeviction.";

    static HealthReport of(LockEngine engine) {
        Checkup checkup = engine.checkup().join();
        Json details = new Json()
                .with("problem", checkup.problem())
                .with("quorum", checkup.quorum())
                .with("servers", checkup.servers(), HealthReport::server);
        return new HealthReport(checkup.problem() == null ? "UP" : "DOWN", details.fields);
    }

    private static Json server(Checkup.Server server) {
        return new Json()
                .with("address", server.address())
                .with("reachable", server.reachable())
                .with("replicas", server.replicas())
                .with("evictionPolicy", server.evictionPolicy())
                .with("warning", server.mayEvict() ? EVICTION : null)
                .with("problem", server.problem());
    }
}
