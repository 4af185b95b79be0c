package dev.distlock.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.distlock.LockHandle;
import dev.distlock.LockLostException;
import dev.distlock.LockRequest;
import dev.distlock.core.Fleet;
import dev.distlock.core.LockEngine;
import dev.distlock.harness.ChildJvm;
import dev.distlock.harness.RedisServer;
import io.lettuce.core.RedisClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;

/** Another application, in a JVM that a test can kill or pause, which does as its standard input says. */
public final class LockProcess {

    private LockProcess() {}

    static ChildJvm start(RedisServer redis) {
        return ChildJvm.start(LockProcess.class, "" + redis.port());
    }

    public static void main(String[] args) throws IOException {
        int port = Integer.parseInt(args[0]);
        LockEngine locks = Fleet.engine(Fleet.store(port, Fleet.NO_GRACE), "child");
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        System.out.println("ready");
        LockHandle held = null;
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ", -1);
            switch (words[0]) {
                case "hold" -> {
                    held = locks.acquire(LockRequest.of(words[1]).leaseTime(Duration.parse(words[2])));
                    held.onLost(() -> System.out.println("told"));
                    System.out.println("token " + held.fencingToken());
                }
                case "queue" -> {
                    for (int i = 0; i < Integer.parseInt(words[2]); i++) {
                        locks.acquireAsync(LockRequest.of(words[1]).fair().waitTime(Duration.ofMinutes(5)));
                    }
                }
                case "close" -> close(held);
                case "count" -> count(locks, port, Integer.parseInt(words[1]), Integer.parseInt(words[2]));
                default -> throw new IllegalArgumentException(line);
            }
        }
    }

    private static void close(LockHandle lock) {
        System.out.println("held " + lock.isHeld());
        try {
            lock.close();
            System.out.println("closed quietly");
        } catch (LockLostException lost) {
            System.out.println("closed lost");
        }
    }

    private static void count(LockEngine locks, int port, int threads, int each) {
        var redis = RedisClient.create("redis://127.0.0.1:" + port).connect().sync();
        Fleet.inParallel(threads, thread -> {
            for (int i = 0; i < each; i++) {
                locks.execute("counter", lock -> redis.set("n", "" + (Long.parseLong(redis.get("n")) + 1)));
            }
        });
        System.out.println("counted");
    }
}
