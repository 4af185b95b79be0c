package dev.distlock.actuate;

import dev.distlock.core.LockEngine;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** The health contributor on Boot 4. */
public final class LockHealthIndicator implements HealthIndicator {

    private final LockEngine engine;

    public LockHealthIndicator(LockEngine engine) {
        this.engine = engine;
    }

    @Override
    public Health health() {
        HealthReport report = HealthReport.of(engine);
        return Health.status(report.status()).withDetails(report.details()).build();
    }
}
