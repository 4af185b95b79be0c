package dev.distlock.shop.stock;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.springframework.http.MediaType.APPLICATION_JSON;

import dev.distlock.shop.ShopTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.web.servlet.assertj.MvcTestResult;
import org.springframework.transaction.support.TransactionTemplate;

class StockTest extends ShopTest {

    @Autowired
    private TransactionTemplate transaction;

    @Test
    void aProductStaysLockedUntilTheCallersTransactionHasEnded() {
        String sku = newProduct(1);
        String key = "shop:lock:stock:" + sku;

        transaction.executeWithoutResult(status -> {
            stock.reserve(sku, 1, () -> {});
            assertThat(REDIS.commands().exists(key)).isOne();
        });

        assertThat(REDIS.commands().exists(key)).isZero();
    }

    @Test
    void aSaleThatCannotBeRecordedTakesNothingFromTheStock() {
        String sku = newProduct(1);

        assertThatIllegalStateException()
                .isThrownBy(() -> stock.reserve(sku, 1, () -> {
                    throw new IllegalStateException();
                }));

        assertThat(stock.available(sku)).isOne();
    }

    @Test
    void restockingAddsAProductAndThenReplacesItsLevel() {
        assertThat(restock("A17", 5)).hasStatusOk();
        assertThat(restock("A17", 8)).hasStatusOk();

        assertThat(http.get().uri("/stock/A17")).bodyJson().isStrictlyEqualTo("{\"available\": 8}");
    }

    @Test
    void aNegativeLevelIsABadRequest() {
        assertThat(restock("B2", -1)).hasStatus(400);
    }

    @Test
    void anUnknownProductIsNotFound() {
        assertThat(http.get().uri("/stock/nothing")).hasStatus(404).bodyText().contains("no product nothing");
    }

    private MvcTestResult restock(String sku, int available) {
        return http.put()
                .uri("/stock/{sku}", sku)
                .contentType(APPLICATION_JSON)
                .content("{\"available\": " + available + "}")
                .exchange();
    }
}
