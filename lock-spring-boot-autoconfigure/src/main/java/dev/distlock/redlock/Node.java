package dev.distlock.redlock;

import dev.distlock.core.LockStore;
import dev.distlock.core.Releases;
import dev.distlock.core.Timers;

/** One of the independent stores. Any thread may use it. */
final class Node {

    final LockStore store;
    final Releases releases;

    /** Whether its last request failed or was too slow, so that a round that cannot be won need not wait for it. */
    volatile boolean suspect;

    Node(LockStore store, Timers timers) {
        this.store = store;
        this.releases = new Releases(store, timers);
    }
}
