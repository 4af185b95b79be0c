package dev.distlock.shop.orders;

import jakarta.validation.Valid;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/users/{uid}/orders")
class OrderController {

    private final Orders orders;

    OrderController(Orders orders) {
        this.orders = orders;
    }

    @PostMapping
    Order place(@PathVariable long uid, @RequestBody @Valid Cart cart) {
        return orders.place(uid, cart);
    }

    @PostMapping("/unlocked")
    Order placeUnlocked(@PathVariable long uid, @RequestBody @Valid Cart cart) {
        return orders.placeUnlocked(uid, cart);
    }

    @GetMapping
    List<Order> placedBy(@PathVariable long uid) {
        return orders.placedBy(uid);
    }
}
