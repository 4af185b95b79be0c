package dev.distlock.shop.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.MediaType.APPLICATION_JSON;

import dev.distlock.shop.ShopTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.web.servlet.assertj.MvcTestResult;
import tools.jackson.databind.json.JsonMapper;

class OrdersTest extends ShopTest {

    @Autowired
    private Orders orders;

    @Autowired
    private JsonMapper json;

    @Test
    void anOrderTakesItsItemsFromTheStockAndIsListedForItsUser() {
        String sku = newProduct(5);

        assertThat(order(1, new Cart(7, sku, 2))).hasStatusOk();

        assertThat(stock.available(sku)).isEqualTo(3);
        assertThat(http.get().uri("/users/1/orders"))
                .bodyJson()
                .isStrictlyEqualTo("[{\"uid\": 1, \"cartId\": 7, \"sku\": \"%s\", \"quantity\": 2}]".formatted(sku));
    }

    @Test
    void aCartSentManyTimesAtOnceIsOrderedOnce() {
        Cart cart = new Cart(1, newProduct(50), 1);

        assertThat(statusesOfConcurrent(50, click -> order(2, cart))).containsOnly(200);

        assertThat(orders.placedBy(2)).hasSize(1);
        assertThat(stock.available(cart.sku())).isEqualTo(49);
    }

    @Test
    void aCrowdBuysExactlyWhatIsInStock() {
        Cart cart = new Cart(1, newProduct(20), 1);

        List<Integer> statuses = statusesOfConcurrent(100, buyer -> order(1000 + buyer, cart));

        assertThat(statuses)
                .containsOnly(200, 410)
                .filteredOn(status -> status == 200)
                .hasSize(20);
        assertThat(stock.available(cart.sku())).isZero();
    }

    @Test
    void anOrderForMoreThanIsLeftChangesNothing() {
        String sku = newProduct(1);

        assertThat(order(3, new Cart(1, sku, 2))).hasStatus(410).bodyText().contains("1 left");

        assertThat(orders.placedBy(3)).isEmpty();
        assertThat(stock.available(sku)).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, -1})
    void aQuantityBelowOneIsABadRequest(int quantity) {
        assertThat(order(4, new Cart(1, newProduct(1), quantity))).hasStatus(400);
    }

    private MvcTestResult order(long uid, Cart cart) {
        return http.post()
                .uri("/users/{uid}/orders", uid)
                .contentType(APPLICATION_JSON)
                .content(json.writeValueAsString(cart))
                .exchange();
    }
}
