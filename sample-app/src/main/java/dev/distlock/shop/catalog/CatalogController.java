package dev.distlock.shop.catalog;

import dev.distlock.shop.supplier.Quote;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class CatalogController {

    private final Catalog catalog;

    CatalogController(Catalog catalog) {
        this.catalog = catalog;
    }

    @GetMapping("/catalog/{sku}/quote")
    Quote quote(@PathVariable @NotBlank @Size(max = 64) String sku) {
        return catalog.quote(sku);
    }
}
