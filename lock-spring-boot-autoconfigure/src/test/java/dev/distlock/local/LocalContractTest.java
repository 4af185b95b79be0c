package dev.distlock.local;

import static dev.distlock.core.Fleet.await;

import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.core.StoreContract;
import java.util.UUID;
import org.junit.jupiter.api.extension.RegisterExtension;

class LocalContractTest implements StoreContract {

    @RegisterExtension
    final Fleet fleet = new Fleet();

    private final String name = UUID.randomUUID().toString();

    @Override
    public LockEngine client() {
        return fleet.client(new LocalLockStore(""));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void awaitWaiters(String name, int count) {
        await().until(() -> LocalLockStore.TABLE.update(name, (lock, now) -> lock.waiting()) == count);
    }

    @Override
    public void forget(String name) {
        // Seen from the end of time, every holder has expired.
        LocalLockStore.TABLE.update(name, (lock, now) -> lock.isVacant(Long.MAX_VALUE));
    }
}
