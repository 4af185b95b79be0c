package dev.distlock.core;

/** All that every store must pass. */
public interface StoreContract
        extends ExclusiveContract, JdkLockContract, SharingContract, OrderContract, BoundedHoldContract {}
