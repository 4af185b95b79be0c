package dev.distlock.kotlin

import dev.distlock.DistributedLock
import dev.distlock.autoconfigure.DistributedLockAutoConfiguration
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.delay
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThatException
import org.junit.jupiter.api.Test
import org.springframework.boot.builder.SpringApplicationBuilder

class SelfInvocationTest {

    @Test
    fun whatTheCompilerAddsIsNoFinding() = start(Careful::class.java)

    @Test
    fun aCallOnThisIsFoundBehindWhatTheCompilerAdds() {
        assertThatException()
            .isThrownBy { start(Careless::class.java) }
            .withMessageContainingAll("#withDefaults(", "#afterSuspending(", "#inLambda(", "#inSuspendingLambda(")
    }

    private fun start(bean: Class<*>) =
        SpringApplicationBuilder(bean, DistributedLockAutoConfiguration::class.java)
            .properties("distributed-lock.backend=local")
            .run()
            .close()

    open class Stock {
        @DistributedLock(name = "stock", key = "#p0")
        open fun reserve(sku: String, quantity: Int = 1) {}

        @DistributedLock(name = "stock", key = "#p0")
        open suspend fun order(sku: String) {
            delay(1)
            delay(1)
        }
    }

    open class Careful : Stock() {
        @DistributedLock(name = "stock", key = "#p0")
        open suspend fun sameLock(sku: String) {
            delay(1)
            reserve(sku)
            withContext(Dispatchers.IO) { order(sku) }
            order(sku)
        }

        open fun onAnother(other: Stock) = other.reserve("A17")
    }

    open class Careless : Stock() {
        open fun withDefaults() = reserve("A17")

        open suspend fun afterSuspending() {
            delay(1)
            order("A17")
        }

        open fun inLambda() = Runnable { reserve("A17", 2) }

        open suspend fun inSuspendingLambda() = withContext(Dispatchers.IO) { order("A17") }
    }
}
