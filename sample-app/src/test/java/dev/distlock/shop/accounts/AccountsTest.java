package dev.distlock.shop.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.MediaType.APPLICATION_JSON;

import dev.distlock.shop.ShopTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.web.servlet.assertj.MvcTestResult;

class AccountsTest extends ShopTest {

    @Autowired
    private Accounts accounts;

    @Test
    void transfersInOppositeDirectionsAtOnceAllCount() {
        long ann = accounts.open(1000);
        long bob = accounts.open(1000);

        List<Integer> statuses =
                statusesOfConcurrent(100, i -> i % 2 == 0 ? transfer(ann, bob, 3) : transfer(bob, ann, 1));

        assertThat(statuses).containsOnly(200);
        assertThat(accounts.balance(ann)).isEqualTo(900);
        assertThat(accounts.balance(bob)).isEqualTo(1100);
    }

    @Test
    void aTransferToTheSameAccountChangesNothing() {
        long ann = accounts.open(10);

        assertThat(transfer(ann, ann, 10)).hasStatusOk();

        assertThat(http.get().uri("/accounts/{id}", ann)).bodyJson().isLenientlyEqualTo("{\"cents\": 10}");
    }

    @Test
    void aTransferOfMoreThanTheBalanceIsRefused() {
        assertThat(transfer(accounts.open(10), accounts.open(0), 11)).hasStatus(422);
    }

    @Test
    void aTransferToAnUnknownAccountTakesNothing() {
        long ann = accounts.open(10);

        assertThat(transfer(ann, -1, 5)).hasStatus(404);

        assertThat(accounts.balance(ann)).isEqualTo(10);
    }

    private MvcTestResult transfer(long from, long to, int cents) {
        return http.post()
                .uri("/transfers")
                .contentType(APPLICATION_JSON)
                .content("{\"from\": %s, \"to\": %s, \"cents\": %s}".formatted(from, to, cents))
                .exchange();
    }
}
