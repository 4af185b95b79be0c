package dev.distlock.shop.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.MediaType.APPLICATION_JSON;

import dev.distlock.LockHandle;
import dev.distlock.LockTemplate;
import dev.distlock.shop.ShopTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.TestPropertySource;

@TestPropertySource(properties = "distributed-lock.locks.stock.wait-time=0s")
class BusyOrderTest extends ShopTest {

    @Autowired
    private LockTemplate locks;

    @Test
    void anOrderForABusyProductIsAConflictThatNamesNoKeyAndNoHolder() {
        String sku = newProduct(1);

        try (LockHandle otherBuyer = locks.acquire("stock:" + sku)) {
            assertThat(http.post()
                            .uri("/users/5/orders")
                            .contentType(APPLICATION_JSON)
                            .content("{\"id\": 1, \"sku\": \"%s\", \"quantity\": 1}".formatted(sku)))
                    .hasStatus(409)
                    .bodyText()
                    .contains("busy")
                    .doesNotContain(sku, "pid");
        }

        assertThat(stock.available(sku)).isEqualTo(1);
    }
}
