package dev.distlock.shop.orders;

import dev.distlock.DistributedLock;
import dev.distlock.shop.stock.Stock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Turns a cart into an order once, however often it is sent and to whichever instance. */
@Service
public class Orders {

    private final JdbcClient db;
    private final Stock stock;

    Orders(JdbcClient db, Stock stock) {
        this.db = db;
        this.stock = stock;
    }

    /**
     * One at a time for a user, so that a second click finds the order of the first. The stock begins the transaction,
     * once it has its own lock and has stamped the row.
     */
    @DistributedLock(key = "#uid")
    public Order place(long uid, Cart cart) {
        return placeOnce(uid, cart, recordSale -> stock.reserve(cart.sku(), cart.quantity(), recordSale));
    }

    /** The same steps with neither lock, to show what goes wrong. */
    public Order placeUnlocked(long uid, Cart cart) {
        return placeOnce(uid, cart, recordSale -> stock.reserveUnlocked(cart.sku(), cart.quantity(), recordSale));
    }

    public List<Order> placedBy(long uid) {
        return db.sql("select * from orders where uid = ? order by cart_id")
                .param(uid)
                .query(Order.class)
                .list();
    }

    private Order placeOnce(long uid, Cart cart, Consumer<Runnable> reserveStock) {
        return find(uid, cart).orElseGet(() -> {
            Order order = new Order(uid, cart.id(), cart.sku(), cart.quantity());
            reserveStock.accept(() -> insert(order));
            return order;
        });
    }

    private Optional<Order> find(long uid, Cart cart) {
        return db.sql("select * from orders where uid = ? and cart_id = ? limit 1")
                .params(uid, cart.id())
                .query(Order.class)
                .optional();
    }

    private void insert(Order order) {
        db.sql("insert into orders (uid, cart_id, sku, quantity) values (:uid, :cartId, :sku, :quantity)")
                .paramSource(order)
                .update();
    }
}
