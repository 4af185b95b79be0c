package dev.distlock.aop;

import dev.distlock.autoconfigure.TestApplication;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Counts interceptions. Re-entry would hide a second one, but each evaluates the key. */
final class Evaluations {

    static final String KEY = "@evaluations.incrementAndGet() + ':' + #id";

    private Evaluations() {}

    static ApplicationContextRunner runner(boolean classProxies) {
        return TestApplication.runner()
                .withPropertyValues("spring.aop.proxy-target-class=" + classProxies)
                .withBean("evaluations", AtomicInteger.class, AtomicInteger::new);
    }
}
