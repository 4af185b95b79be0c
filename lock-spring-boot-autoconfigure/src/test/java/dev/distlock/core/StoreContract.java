package dev.distlock.core;

import dev.distlock.actuate.AdminContract;
import dev.distlock.idempotency.IdempotencyContract;
import dev.distlock.leader.LeaderContract;

/** All that every store must pass. */
public interface StoreContract
        extends AdminContract,
                IdempotencyContract,
                ExclusiveContract,
                ForceContract,
                JdkLockContract,
                SharingContract,
                OrderContract,
                BoundedHoldContract,
                LeaderContract,
                RateContract {}
