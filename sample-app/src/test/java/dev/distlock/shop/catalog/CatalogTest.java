package dev.distlock.shop.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.shop.ShopTest;
import dev.distlock.shop.supplier.Quote;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;

class CatalogTest extends ShopTest {

    @Autowired
    private Catalog catalog;

    @Test
    void missesOnTwoInstancesAtOnceAskTheSupplierOnce() {
        try (ConfigurableApplicationContext other = startAnotherInstance()) {
            List<Catalog> fleet = List.of(catalog, other.getBean(Catalog.class));
            // An instance that had yet to connect would come too late to miss.
            fleet.forEach(instance -> instance.quote("warm-up"));

            List<Quote> quotes = concurrently(20, i -> fleet.get(i % 2).quote("tea"));

            Quote first = quotes.get(0);
            assertThat(quotes).containsOnly(first);
            assertThat(http.get().uri("/catalog/tea/quote"))
                    .bodyText()
                    .contains(first.reference().toString());
        }
    }
}
