package dev.distlock.shop.stock;

import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/stock/{sku}")
class StockController {

    record Level(@PositiveOrZero int available) {}

    private final Stock stock;

    StockController(Stock stock) {
        this.stock = stock;
    }

    @GetMapping
    Level level(@PathVariable String sku) {
        return new Level(stock.available(sku));
    }

    @PutMapping
    Level restock(@PathVariable @NotBlank @Size(max = 64) String sku, @RequestBody @Valid Level level) {
        stock.restock(sku, level.available());
        return level;
    }
}
