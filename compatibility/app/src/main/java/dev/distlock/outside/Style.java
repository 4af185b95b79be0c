package dev.distlock.outside;

import java.util.concurrent.locks.Lock;

/** The ways to take one and the same lock. */
enum Style {
    ANNOTATION {
        @Override
        void run(Instance instance, String sku, Runnable work) {
            instance.stock().change(new Stock.Item(sku), work);
        }
    },
    FUTURE {
        @Override
        void run(Instance instance, String sku, Runnable work) {
            instance.stock().changeLater(sku, work).join();
        }
    },
    MONO {
        @Override
        void run(Instance instance, String sku, Runnable work) {
            instance.stock().changeOnSubscription(sku, work).block();
        }
    },
    TEMPLATE {
        @Override
        void run(Instance instance, String sku, Runnable work) {
            instance.template().execute(Stock.lockOf(sku), lock -> {
                work.run();
                return sku;
            });
        }
    },
    JDK_LOCK {
        @Override
        void run(Instance instance, String sku, Runnable work) {
            Lock lock = instance.registry().obtain(Stock.lockOf(sku));
            lock.lock();
            try {
                work.run();
            } finally {
                lock.unlock();
            }
        }
    };

    abstract void run(Instance instance, String sku, Runnable work);
}
