package dev.distlock.shop.prices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.MediaType.APPLICATION_JSON;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.shop.ShopTest;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class PriceListTest extends ShopTest {

    private static final List<String> HUNDRED_ITEMS = Collections.nCopies(100, "tea");

    @Autowired
    private PriceList prices;

    @Autowired
    private LockTemplate locks;

    @Test
    void aTotalNeverMixesTwoPriceLists() {
        prices.publish(Map.of("tea", 1));

        List<Long> totals = concurrently(60, i -> {
            if (i % 3 == 0) {
                prices.publish(Map.of("tea", 1 + i % 2));
            }
            return prices.total(HUNDRED_ITEMS);
        });

        assertThat(totals).isSubsetOf(100L, 200L);
    }

    @Test
    void aReaderDoesNotWaitForAnother() {
        assertThat(http.put()
                        .uri("/prices")
                        .contentType(APPLICATION_JSON)
                        .content("{\"cents\": {\"tea\": 3, \"jam\": 4}}"))
                .hasStatusOk();

        try (LockHandle otherReader = locks.acquire(LockRequest.of("price-list").shared())) {
            assertThat(http.get().uri("/prices/total?skus=tea,jam")).bodyJson().isStrictlyEqualTo("{\"cents\": 7}");
            assertThat(otherReader.isHeld()).isTrue();
        }
    }
}
