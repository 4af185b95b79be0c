package dev.distlock.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.distlock.DistributedLock;
import dev.distlock.LockBusyException;
import dev.distlock.LockHandle;
import dev.distlock.LockTemplate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;

@JsonTest(properties = "distributed-lock.backend=redlock")
@AutoConfigureDistributedLock
@ContextConfiguration(classes = AutoConfigureDistributedLockTest.Beans.class)
class AutoConfigureDistributedLockTest {

    @Autowired
    private LockTemplate locks;

    @MockitoSpyBean
    private Stock stock;

    @MockitoBean
    private Reports reports;

    @Test
    void aSliceLocksWithNoRedisWhateverItsPropertiesSay() {
        assertThat(stock.reserve("A17")).containsExactly("stock:A17");
        try (LockHandle other = locks.acquire("stock:A17")) {
            assertThatExceptionOfType(LockBusyException.class).isThrownBy(() -> stock.reserve("A17"));
        }
    }

    @Test
    void aMockOfALockedBeanNeedsNoProxy() {
        assertThat(reports.write()).isNull();
    }

    @Import({Stock.class, Reports.class})
    static class Beans {}

    static class Stock {
        @DistributedLock(name = "stock", key = "#sku", waitTime = "0s")
        List<String> reserve(String sku) {
            return LockHandle.current().names();
        }
    }

    static class Reports {
        @DistributedLock
        String write() {
            return "written";
        }
    }
}
