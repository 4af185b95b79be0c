package dev.distlock.core;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.distlock.LockHandle;
import dev.distlock.LockRequest;
import dev.distlock.LockTemplate;
import dev.distlock.harness.RedisDeployment;
import dev.distlock.redis.RedisAddress;
import dev.distlock.redis.RedisLockStore;
import dev.distlock.redis.RedisSettings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.IntConsumer;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A test's clients, each standing for one application, and whatever else must be closed after it. */
public final class Fleet implements AfterEachCallback {

    public static final Duration GRACE = Duration.ofSeconds(3);

    /** For tests in which no server restarts, so that they need not wait for a new one. */
    public static final RedisSettings NO_GRACE = new RedisSettings("lock:", OptionalInt.empty(), Duration.ZERO);

    public static final RedisSettings DEFAULTS = new RedisSettings("lock:", OptionalInt.empty(), GRACE);

    private final Deque<AutoCloseable> owned = new ArrayDeque<>();

    public <T extends AutoCloseable> T own(T resource) {
        owned.push(resource);
        return resource;
    }

    public LockEngine client(LockStore store) {
        return own(engine(store, "app-" + owned.size()));
    }

    public LockEngine client(int port) {
        return client(port, NO_GRACE);
    }

    public LockEngine client(int port, RedisSettings settings) {
        return client(store(port, settings));
    }

    public LockEngine client(RedisDeployment redis, RedisSettings settings) {
        return client(new RedisLockStore(addressOf(redis.properties()), settings));
    }

    /** What the store reads from the connection factory that Boot makes of these properties. */
    public static RedisAddress addressOf(List<String> properties) {
        List<RedisAddress> address = new ArrayList<>();
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(SslAutoConfiguration.class, DataRedisAutoConfiguration.class))
                .withPropertyValues(properties.toArray(String[]::new))
                .run(context -> address.add(RedisAddress.of(context.getBean(LettuceConnectionFactory.class))));
        return address.get(0);
    }

    public static LockStore store(int port, RedisSettings settings) {
        return new RedisLockStore(RedisAddress.of("redis://127.0.0.1:" + port), settings);
    }

    public static LockEngine engine(LockStore store, String application) {
        return new LockEngine(
                store,
                new LockSettings(Duration.ofSeconds(10), Duration.ofSeconds(30), true, Duration.ZERO, application));
    }

    public static LockRequest once(String name) {
        return LockRequest.of(name).waitTime(Duration.ZERO);
    }

    /** Whether the request can be had now. Leaves it as it was. */
    public static boolean isFree(LockTemplate client, LockRequest request) {
        var lock = client.tryAcquire(request.waitTime(Duration.ZERO));
        lock.ifPresent(LockHandle::close);
        return lock.isPresent();
    }

    public static boolean isFree(LockTemplate client, String name) {
        return isFree(client, LockRequest.of(name));
    }

    /** Completes with the time at which the holder is told of its loss. */
    public static CompletableFuture<Long> lossOf(LockHandle lock) {
        CompletableFuture<Long> lost = new CompletableFuture<>();
        lock.onLost(() -> lost.complete(System.nanoTime()));
        return lost;
    }

    public static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30));
    }

    public static Duration since(long nanoTime) {
        return Duration.ofNanos(System.nanoTime() - nanoTime);
    }

    public static <T> FutureTask<T> fork(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Runs the work on that many threads at once, and fails if any of them does. */
    public static void inParallel(int threads, IntConsumer work) {
        List<FutureTask<?>> tasks = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int index = i;
            tasks.add(fork(() -> {
                work.accept(index);
                return index;
            }));
        }
        try {
            for (FutureTask<?> task : tasks) {
                task.get(100, SECONDS);
            }
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        Thread.interrupted();
        while (!owned.isEmpty()) {
            owned.pop().close();
        }
    }
}
