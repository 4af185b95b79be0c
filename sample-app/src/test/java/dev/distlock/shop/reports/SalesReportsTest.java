package dev.distlock.shop.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.shop.ShopTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.config.ScheduledTaskHolder;

class SalesReportsTest extends ShopTest {

    @Autowired
    private ApplicationContext shop;

    @Test
    void aTickWritesOneReportEvenIfTheFirstInstanceHasStoppedBeforeTheSecondFires() {
        try (ConfigurableApplicationContext other = startAnotherInstance()) {
            tick(other);
        }
        tick(shop);

        assertThat(http.get().uri("/reports"))
                .bodyJson()
                .extractingPath("$")
                .asArray()
                .hasSize(1);
    }

    /** Runs just what the scheduler would, with no wait for the clock. */
    private static void tick(ApplicationContext instance) {
        assertThat(instance.getBean(ScheduledTaskHolder.class).getScheduledTasks())
                .filteredOn(task -> task.toString().contains("SalesReports"))
                .singleElement()
                .satisfies(scheduled -> scheduled.getTask().getRunnable().run());
    }
}
