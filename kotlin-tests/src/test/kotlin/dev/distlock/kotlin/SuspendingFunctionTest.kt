package dev.distlock.kotlin

import dev.distlock.DistributedLock
import dev.distlock.Idempotent
import dev.distlock.LockBusyException
import dev.distlock.LockLostException
import dev.distlock.LockTemplate
import dev.distlock.OnBusy
import dev.distlock.RateLimitExceededException
import dev.distlock.RateLimited
import dev.distlock.ReactiveLockTemplate
import dev.distlock.harness.RedisServer
import io.r2dbc.spi.ConnectionFactories
import java.util.UUID
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import kotlinx.coroutines.reactor.awaitSingle
import kotlinx.coroutines.reactor.awaitSingleOrNull
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterAll
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Timeout
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import org.springframework.boot.builder.SpringApplicationBuilder
import org.springframework.context.annotation.Bean
import org.springframework.r2dbc.connection.R2dbcTransactionManager
import org.springframework.r2dbc.core.DatabaseClient
import org.springframework.transaction.annotation.EnableTransactionManagement
import org.springframework.transaction.annotation.Transactional

@Timeout(60)
class SuspendingFunctionTest {

    private val jobs = context.getBean(Jobs::class.java)
    private val name = UUID.randomUUID().toString()

    @Test
    fun theLockIsHeldAcrossSuspensionsAndIsFreeOnReturn(): Unit = runBlocking {
        assertThat(jobs.run(name) { delay(20); isTaken(name) }).isTrue()
        assertThat(isTaken(name)).isFalse()
    }

    @Test
    fun reentryFollowsTheCoroutineToAnotherThread(): Unit = runBlocking {
        val (outer, inner) = jobs.run(name) { token() to withContext(Dispatchers.IO) { jobs.run(name) { token() } } }
        assertThat(inner).isEqualTo(outer)
    }

    @Test
    fun anotherCoroutineIsKeptOutUntilTheHolderIsCancelled(): Unit = runBlocking {
        val started = CompletableDeferred<Unit>()
        val holder = launch { jobs.run(name) { started.complete(Unit); awaitCancellation() } }
        started.await()
        assertThat(jobs.nullable(name)).isNull()
        holder.cancelAndJoin()
        assertThat(jobs.run(name) { "next" }).isEqualTo("next")
    }

    @Test
    fun aBusyLockSkipsOrFallsBack(): Unit = runBlocking {
        context.getBean(LockTemplate::class.java).acquire(name).use {
            jobs.skipping(name)
            assertThat(jobs.fallingBack(name)).isEqualTo("busy $name")
        }
    }

    @Test
    fun aDuplicateGetsTheFirstResultWithinTheRateLimit(): Unit = runBlocking {
        jobs.pay(name, 1)
        assertThat(jobs.pay(name, 2)).containsExactly(Receipt(1))
        assertThat(runCatching { jobs.pay(name, 3) }.exceptionOrNull()).isInstanceOf(RateLimitExceededException::class.java)
        jobs.once(name) { delay(1) }
        jobs.once(name) { error("ran twice") }
    }

    @Test
    fun aFlowIsLockedWhileItIsCollected(): Unit = runBlocking {
        assertThat(jobs.stream(name).toList()).containsExactly(true)
        assertThat(jobs.suspendingStream(name).toList()).containsExactly(true)
        assertThat(isTaken(name)).isFalse()
    }

    @Test
    fun aLossRollsBackButNeverFailsWhatHasCommitted(): Unit = runBlocking {
        sql.sql("create table entry (id int)").then().awaitSingleOrNull()
        val insert: suspend () -> Unit = { sql.sql("insert into entry values (1)").then().awaitSingleOrNull() }
        val lost = runCatching { jobs.transactional(name) { insert(); lose(name); awaitCancellation() } }
        assertThat(lost.exceptionOrNull()).isInstanceOf(LockLostException::class.java)

        jobs.run(name) { jobs.transactional(name, insert); lose(name) }
        assertThat(sql.sql("select * from entry").fetch().all().count().awaitSingle()).isOne()
    }

    data class Receipt(val number: Int)

    open class Jobs {
        @RateLimited(key = "#name", limit = 2, period = "1h")
        @Idempotent(key = "#name")
        open suspend fun pay(name: String, number: Int): List<Receipt> = listOf(Receipt(number)).also { delay(1) }

        @Idempotent(key = "#name")
        open suspend fun once(name: String, body: suspend () -> Unit) = body()

        @DistributedLock(key = "#name")
        open suspend fun <T> run(name: String, body: suspend () -> T): T = body()

        @Transactional
        @DistributedLock(key = "#name", leaseTime = "1s")
        open suspend fun transactional(name: String, body: suspend () -> Unit) = body()

        @DistributedLock(key = "#name", waitTime = "0s", onBusy = OnBusy.SKIP)
        open suspend fun skipping(name: String): Unit = error("ran")

        @DistributedLock(key = "#name", waitTime = "0s", onBusy = OnBusy.SKIP)
        open suspend fun nullable(name: String): String? = "ran"

        @DistributedLock(key = "#name", waitTime = "0s", fallback = "busy")
        open suspend fun fallingBack(name: String): String = "ran"

        open suspend fun busy(name: String, busy: LockBusyException): String {
            delay(1)
            return "busy ${busy.lockName}"
        }

        @DistributedLock(key = "#name")
        open fun stream(name: String): Flow<Boolean> = flow { emit(isTaken(name)) }

        @DistributedLock(key = "#name")
        open suspend fun suspendingStream(name: String): Flow<Boolean> = flow { emit(isTaken(name)) }
    }

    @EnableAutoConfiguration
    @EnableTransactionManagement
    class Application {
        @Bean
        fun transactionManager() = R2dbcTransactionManager(h2)
    }

    companion object {
        private val redis = RedisServer.start()
        private val h2 = ConnectionFactories.get("r2dbc:h2:mem:///kotlin;DB_CLOSE_DELAY=-1")
        private val sql = DatabaseClient.create(h2)
        private val context = SpringApplicationBuilder(Application::class.java, Jobs::class.java)
            .properties(
                "spring.data.redis.host=127.0.0.1",
                "spring.data.redis.port=${redis.port()}",
                "distributed-lock.restart-grace=0s",
            )
            .run()

        private fun isTaken(name: String) = redis.commands().exists("lock:$name") == 1L

        private fun lose(name: String) = redis.commands().del("lock:$name")

        private suspend fun token() = ReactiveLockTemplate.currentHandle().awaitSingle().fencingToken()

        @JvmStatic
        @AfterAll
        fun close() {
            context.close()
            redis.close()
        }
    }
}
