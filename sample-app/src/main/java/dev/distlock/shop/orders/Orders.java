package dev.distlock.shop.orders;

import dev.distlock.DistributedLock;
import dev.distlock.shop.stock.Stock;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Turns a cart into an order once, however often it is sent and to whichever instance. */
@Service
public class Orders {

    private final JdbcClient db;
    private final Stock stock;

    Orders(JdbcClient db, Stock stock) {
        this.db = db;
        this.stock = stock;
    }

    /** One at a time for a user, so that a second click finds the order of the first. */
    @DistributedLock(key = "#uid")
    @Transactional
    public Order place(long uid, Cart cart) {
        return placeOnce(uid, cart, () -> stock.reserve(cart.sku(), cart.quantity()));
    }

    /** The same steps with neither lock, to show what goes wrong. */
    @Transactional
    public Order placeUnlocked(long uid, Cart cart) {
        return placeOnce(uid, cart, () -> stock.reserveUnlocked(cart.sku(), cart.quantity()));
    }

    public List<Order> placedBy(long uid) {
        return db.sql("select * from orders where uid = ? order by cart_id")
                .param(uid)
                .query(Order.class)
                .list();
    }

    private Order placeOnce(long uid, Cart cart, Runnable reserveStock) {
        return find(uid, cart).orElseGet(() -> {
            reserveStock.run();
            return insert(new Order(uid, cart.id(), cart.sku(), cart.quantity()));
        });
    }

    private Optional<Order> find(long uid, Cart cart) {
        return db.sql("select * from orders where uid = ? and cart_id = ? limit 1")
                .params(uid, cart.id())
                .query(Order.class)
                .optional();
    }

    private Order insert(Order order) {
        db.sql("insert into orders (uid, cart_id, sku, quantity) values (:uid, :cartId, :sku, :quantity)")
                .paramSource(order)
                .update();
        return order;
    }
}
