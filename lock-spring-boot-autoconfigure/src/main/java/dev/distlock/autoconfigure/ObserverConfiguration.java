package dev.distlock.autoconfigure;

import dev.distlock.core.LockEngine;
import dev.distlock.metrics.Meters;
import dev.distlock.metrics.Shield;
import dev.distlock.metrics.Spans;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Reports to the application's Micrometer registries, if it has any. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(MeterRegistry.class)
class ObserverConfiguration {

    private static final String METERS_FAILED = "The meter registry failed, so some calls are not counted. "
            + "Check its filters, and that no other meter's name begins with 'distlock.'.";
    private static final String SPANS_FAILED = "An observation handler failed, so some spans may be missing.";

    /** Late, so that a bean which needs a lock does not have the registries made before their customizers. */
    @Bean
    SmartInitializingSingleton distlockObserver(
            EngineLifecycle lifecycle,
            ObjectProvider<MeterRegistry> meters,
            ObjectProvider<ObservationRegistry> observations) {
        return () -> {
            LockEngine engine = lifecycle.engine();
            meters.ifUnique(
                    registry -> engine.observeWith(new Shield(engine.observer(), new Meters(registry), METERS_FAILED)));
            observations.ifUnique(
                    registry -> engine.observeWith(new Shield(engine.observer(), new Spans(registry), SPANS_FAILED)));
        };
    }

    @Bean
    static MeterFilter distlockSpanTimerFilter() {
        return MeterFilter.denyNameStartsWith(Spans.PREFIX);
    }
}
