package dev.distlock.aop;

import dev.distlock.LockTemplate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** How a method's return type tells that its work is over, and so how long its lock is held. */
interface ResultKind {

    @Nullable
    Object run(Call call, Guard.Source guards, LockTemplate locks) throws Throwable;

    /** What a skipped call gives. Throws {@link IllegalArgumentException} if the type cannot be empty. */
    @Nullable
    Object nothing();

    /** The type of what the work gives. Throws {@link IllegalArgumentException} if that is more than one value. */
    default ResolvableType valueIn(ResolvableType declared) {
        return declared;
    }
}
