package dev.distlock.shop.flashsale;

import dev.distlock.shop.flashsale.FlashSale.Outcome;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/users/{uid}/flash-sale/{sku}")
class FlashSaleController {

    record Decision(Outcome outcome) {}

    private final FlashSale sale;

    FlashSaleController(FlashSale sale) {
        this.sale = sale;
    }

    /** Over the limit, the starter answers 429 with {@code Retry-After}. */
    @PutMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    void enter(@PathVariable long uid, @PathVariable String sku) {
        sale.enter(new Entry(uid, sku));
    }

    @GetMapping
    Decision decision(@PathVariable long uid, @PathVariable String sku) {
        return sale.outcomeOf(new Entry(uid, sku))
                .map(Decision::new)
                .orElseThrow(() -> new ResponseStatusException(
                        HttpStatus.NOT_FOUND, "No such entry has been decided. If you have entered, ask again soon."));
    }
}
