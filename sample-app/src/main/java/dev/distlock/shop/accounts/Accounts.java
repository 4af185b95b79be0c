package dev.distlock.shop.accounts;

import dev.distlock.DistributedLock;
import java.util.Objects;
import org.springframework.http.HttpStatus;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.GeneratedKeyHolder;
import org.springframework.jdbc.support.KeyHolder;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;

/** Customers' credit, in cents. */
@Service
public class Accounts {

    private final JdbcClient db;

    Accounts(JdbcClient db) {
        this.db = db;
    }

    /** Takes both locks or neither, so opposite transfers cannot deadlock. Other accounts are not held up. */
    @DistributedLock(name = "account", key = "{#from, #to}")
    @Transactional
    public void transfer(long from, long to, int cents) {
        change(from, -cents);
        change(to, cents);
    }

    /** Returns the new account's id. It needs no lock, as nobody else knows that yet. */
    public long open(int cents) {
        KeyHolder id = new GeneratedKeyHolder();
        db.sql("insert into accounts (balance) values (?)").param(cents).update(id, "id");
        return Objects.requireNonNull(id.getKey()).longValue();
    }

    public long balance(long id) {
        return db.sql("select balance from accounts where id = ?")
                .param(id)
                .query(Long.class)
                .optional()
                .orElseThrow(
                        () -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no account " + id + "."));
    }

    /** A plain read and then a write. Without the lock, one transfer overwrites another. */
    private void change(long id, int cents) {
        long balance = balance(id) + cents;
        if (balance < 0) {
            throw new ResponseStatusException(HttpStatus.UNPROCESSABLE_CONTENT, "Account " + id + " has too little.");
        }
        db.sql("update accounts set balance = ? where id = ?")
                .params(balance, id)
                .update();
    }
}
