package dev.distlock.shop.flashsale;

import static dev.distlock.harness.RedisDeployment.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.distlock.shop.ShopTest;
import dev.distlock.shop.flashsale.FlashSale.Outcome;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.test.web.servlet.assertj.MvcTestResult;
import org.springframework.web.server.ResponseStatusException;

class FlashSaleTest extends ShopTest {

    private static final String ENTRY = "/users/{uid}/flash-sale/{sku}";

    @Autowired
    private FlashSale sale;

    @Autowired
    private StringRedisTemplate redis;

    @Test
    void theLastItemGoesToOneBuyerAndTheNextLearnsThatItIsSoldOut() {
        String sku = newProduct(1);
        assertThat(http.get().uri(ENTRY, 1, sku)).hasStatus(404);

        assertThat(enter(1, sku)).hasStatus(202);
        awaitOutcome(1, sku, Outcome.WON);
        assertThat(enter(2, sku)).hasStatus(202);
        awaitOutcome(2, sku, Outcome.SOLD_OUT);

        assertThat(stock.available(sku)).isZero();
    }

    @Test
    void aBuyerWhoKeepsClickingIsToldWhenToComeBackAndWinsOneItem() {
        String sku = newProduct(10);

        assertThat(statusesOfConcurrent(5, i -> enter(3, sku))).containsOnly(202);
        MvcTestResult refused = enter(3, sku);

        assertThat(refused).hasStatus(429);
        assertThat(refused.getResponse().getHeader("Retry-After")).asInt().isBetween(1, 60);
        assertThat(enter(4, sku)).hasStatus(202);
        await().until(() -> REDIS.commands().xlen(EntryQueue.STREAM) == 0);
        assertThat(stock.available(sku)).isEqualTo(8);
    }

    @Test
    void anEntryThatWasCommittedButNotRecordedKeepsItsOutcomeAndTakesNoSecondItem() {
        Entry entry = new Entry(5, newProduct(2));
        sale.decide(entry);
        assertThat(REDIS.commands().del("shop:lock:~distlock:once:flash-sale:5:" + entry.sku()))
                .isOne();

        assertThat(sale.decide(entry)).isEqualTo(Outcome.WON);
        assertThat(stock.available(entry.sku())).isOne();
    }

    @Test
    void theSaleGoesOnAfterRedisHasLostTheStream() {
        String sku = newProduct(1);
        await().until(() -> REDIS.commands().del(EntryQueue.STREAM) == 1);

        enter(6, sku);

        awaitOutcome(6, sku, Outcome.WON);
    }

    @Test
    void anUnknownProductIsNotFound() {
        assertThat(enter(7, "nothing")).hasStatus(404);
    }

    @Test
    void aFullQueueRefusesAnEntry() {
        EntryQueue withNoRoom = new EntryQueue(redis, "test", Duration.ofMinutes(1), 0);

        assertThatExceptionOfType(ResponseStatusException.class)
                .isThrownBy(() -> withNoRoom.add(new Entry(8, newProduct(1))))
                .withMessageContaining("503");
    }

    private MvcTestResult enter(long uid, String sku) {
        return http.put().uri(ENTRY, uid, sku).exchange();
    }

    private void awaitOutcome(long uid, String sku, Outcome outcome) {
        await().untilAsserted(() -> assertThat(http.get().uri(ENTRY, uid, sku))
                .hasStatusOk()
                .bodyJson()
                .isStrictlyEqualTo("{\"outcome\": \"%s\"}".formatted(outcome)));
    }
}
