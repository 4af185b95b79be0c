package dev.distlock.shop.prices;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/prices")
class PriceController {

    record Prices(@NotNull Map<@NotBlank @Size(max = 64) String, @NotNull @PositiveOrZero Integer> cents) {}

    record Total(long cents) {}

    private final PriceList priceList;

    PriceController(PriceList priceList) {
        this.priceList = priceList;
    }

    @PutMapping
    void publish(@RequestBody @Valid Prices prices) {
        priceList.publish(prices.cents());
    }

    @GetMapping("/total")
    Total total(@RequestParam List<String> skus) {
        return new Total(priceList.total(skus));
    }
}
