package dev.distlock.shop.supplier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.shop.ShopTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class SupplierTest extends ShopTest {

    @Autowired
    private Supplier supplier;

    @Autowired
    private LockTemplate locks;

    @Test
    void aCrowdIsServedWithoutTheSupplierRefusingACall() {
        assertThat(concurrently(9, i -> supplier.quote("item-" + i))).hasSize(9);
    }

    @Test
    void aThirdCallDoesNotWaitForTheOtherTwo() {
        LockRequest permit = LockRequest.of("supplier").permits(3);

        try (LockHandle first = locks.acquire(permit);
                LockHandle second = locks.acquire(permit)) {
            assertThat(supplier.quote("tea").sku()).isEqualTo("tea");
            assertThat(List.of(first, second)).allMatch(LockHandle::isHeld);
        }
    }
}
