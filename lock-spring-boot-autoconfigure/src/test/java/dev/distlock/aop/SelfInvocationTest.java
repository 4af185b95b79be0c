package dev.distlock.aop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.distlock.DistributedLock;
import dev.distlock.LockMode;
import dev.distlock.autoconfigure.TestApplication;
import jakarta.annotation.PostConstruct;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings({"UnusedMethod", "UnusedVariable", "UnnecessaryLambda", "ClassCanBeStatic"})
class SelfInvocationTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Careless(): It calls report()",
                "Careless#direct(long): It calls reserve(long)",
                "#cast(",
                "#alias(",
                "#lambda(",
                "#reference(",
                "#anonymous(",
                "#inner(",
                "#innerOfInner(",
                "#throughPrivate(",
                "#awkwardArguments(",
                "#inAHandler(",
                "#uncalled(",
                "#prepare(",
                "#otherArgument(",
                "#changedArgument(",
                "#reassignedArgument(",
                "#otherName(",
                "#onlyReads(",
                "#onlySometimes(",
                "#byMethodName(",
                "Base#template(Object): It calls step(String)",
                "Defaults#byDefault(): It calls report()"
            })
    void aCallOnThisIsFound(String finding) {
        assertThat(findingsOf(Careless.class)).anyMatch(line -> line.contains(finding));
    }

    @Test
    void aCallOnAnotherObjectOrUnderTheSameLockIsNoFinding() {
        assertThat(findingsOf(Careful.class)).isEmpty();
    }

    @Test
    void theMethodsOfAClassWithOneLockMayCallEachOther() {
        assertThat(findingsOf(OneLock.class)).isEmpty();
    }

    @Test
    void theOneReportNamesCallerCalleeAndCure() {
        TestApplication.runner()
                .withBean(Careless.class)
                .withBean(StartUpCheckTest.Mistakes.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(
                                "Careless#direct(long): It calls reserve(long) on this (SelfInvocationTest.java:",
                                "move it to another bean",
                                "Mistakes#hidden"));
    }

    @Test
    void onePropertyTurnsTheCheckOff() {
        TestApplication.runner()
                .withPropertyValues("distributed-lock.check-self-invocation=false")
                .withBean(Careless.class)
                .run(context -> assertThat(context).hasNotFailed());
    }

    @ParameterizedTest
    @CsvSource({"69, true", "99, true", "0, false"})
    void newerClassFilesAreReadAndUnreadableOnesSkipped(byte version, boolean read, @TempDir Path classes)
            throws Exception {
        Path source = Files.writeString(classes.resolve("Job.java"), """
                public class Job {
                    @dev.distlock.DistributedLock public void locked() {}
                    public void caller() { locked(); }
                }
                """);
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString());
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            Class<?> job = loader.loadClass("Job");
            byte[] file = Files.readAllBytes(classes.resolve("Job.class"));
            file[7] = version;
            Files.write(classes.resolve("Job.class"), read ? file : new byte[3]);

            assertThat(findingsOf(job)).hasSize(read ? 1 : 0);
        }
    }

    private static List<String> findingsOf(Class<?> type) {
        Findings findings = new Findings();
        new SelfInvocationCheck(type, findings).run();
        try {
            findings.throwIfAny();
            return List.of();
        } catch (InvalidLockAnnotationException e) {
            return e.findings();
        }
    }

    interface Defaults {
        void report();

        default void byDefault() {
            report();
        }
    }

    abstract static class Base<T> {
        public void template(T id) {
            step(id);
        }

        abstract void step(T id);

        @DistributedLock(name = "stock", key = "#sku")
        void reserve(long sku) {}

        @DistributedLock(name = "report")
        public void report() {}

        @DistributedLock(key = "#root.methodName")
        void named() {}

        @DistributedLock(name = "mixed")
        void mixed(long a, double b, Object c, int d) {}
    }

    static class Careless extends Base<String> implements Defaults {
        private final Runnable task = () -> report();
        private long count;

        @Override
        @DistributedLock(name = "step")
        void step(String id) {}

        void direct(long sku) {
            reserve(sku);
        }

        void cast() {
            ((Defaults) (Object) this).report();
        }

        void alias() {
            Careless me = this;
            me.report();
        }

        void lambda(List<Long> skus) {
            skus.forEach(sku -> reserve(sku + 1));
        }

        void reference(List<Long> skus) {
            skus.forEach(this::reserve);
        }

        Runnable anonymous() {
            return new Runnable() {
                @Override
                public void run() {
                    report();
                }
            };
        }

        Object inner() {
            return new Inner();
        }

        Object innerOfInner() {
            return new Middle();
        }

        void throughPrivate(long sku) {
            shared(sku);
        }

        @DistributedLock(name = "stock", key = "#sku")
        void sharesThePrivateMethod(long sku) {
            shared(sku);
            prepare();
        }

        private void shared(long sku) {
            reserve(sku);
        }

        void awkwardArguments(long[] numbers, int i, String text) {
            mixed(
                    numbers[i]++ + (count += 2L << i),
                    i > 0 && text != null ? -1.5 * i : (double) numbers.length,
                    new Object[] {"a" + i, new int[i][2], new ArrayList<>(i), task instanceof Thread},
                    switch (i) {
                        case 1, 2, 3 -> (int) count;
                        default -> count > 5 ? i++ : ~i;
                    });
        }

        void inAHandler(Runnable work) {
            try {
                work.run();
            } catch (RuntimeException e) {
                report();
            }
        }

        private void uncalled() {
            report();
        }

        @PostConstruct
        private void prepare() {
            report();
        }

        @DistributedLock(name = "stock", key = "#sku")
        void otherArgument(long sku, long other) {
            reserve(other);
        }

        @DistributedLock(name = "stock", key = "#sku")
        void changedArgument(long sku) {
            reserve(sku + 1);
        }

        @DistributedLock(name = "stock", key = "#sku")
        void reassignedArgument(long sku) {
            while (sku < 3) {
                reserve(sku);
                sku++;
            }
        }

        @DistributedLock(name = "shelf", key = "#sku")
        void otherName(long sku) {
            reserve(sku);
        }

        @DistributedLock(name = "report", mode = LockMode.SHARED)
        void onlyReads() {
            report();
        }

        @DistributedLock(name = "report", condition = "#really")
        void onlySometimes(boolean really) {
            report();
        }

        @DistributedLock(key = "#root.methodName")
        void byMethodName() {
            named();
        }

        class Inner {
            void run() {
                report();
            }
        }

        class Middle {
            Object make() {
                return new Innermost();
            }

            class Innermost extends Inner {}
        }
    }

    static class Careful extends Base<String> {
        private Careful self;

        @Override
        @DistributedLock(name = "step", key = "#id")
        public void template(String id) {
            super.template(id);
        }

        @Override
        @DistributedLock(name = "step", key = "#id")
        void step(String id) {}

        void injectedSelf(long sku) {
            self.reserve(sku);
        }

        void another(Careful other, List<Long> skus) {
            other.mixed(1, 2, this, 3);
            skus.forEach(other::reserve);
            skus.forEach(sku -> self.reserve(sku));
        }

        Object innerOfAnother(Careful other) {
            return other.new Part();
        }

        void viaSuper() {
            super.report();
        }

        /** As Kotlin writes it for default arguments: its callers pass the proxy. */
        static void withDefaults(Careful receiver) {
            receiver.report();
        }

        @DistributedLock(name = "report", waitTime = "1s")
        Object sameName() {
            report();
            return new Part();
        }

        @DistributedLock(name = "stock", key = "#p1")
        void sameKey(double price, Long item) {
            reserve(item);
            first(3, item);
        }

        @DistributedLock(name = "stock", key = "{#from, #to}")
        void oneOfSeveral(long from, long to) {
            reserve(from);
            reserve(to);
        }

        @DistributedLock(name = "stock", key = "#sku")
        List<Runnable> captured(long sku) {
            return List.of(() -> reserve(sku), new Runnable() {
                @Override
                public void run() {
                    reserve(sku);
                }
            });
        }

        private void first(int times, long id) {
            if (times > 0) {
                first(times - 1, id);
            }
            second(id);
        }

        private void second(long id) {
            reserve(id);
        }

        class Part {
            Object again() {
                report();
                return new Part();
            }
        }
    }

    @DistributedLock(name = "one")
    static class OneLock {
        void first() {
            second();
        }

        void second() {}
    }

    @Test
    void aTaskThatOutlivesItsCallersLockIsFound() {
        assertThat(findingsOf(HandingOff.class))
                .satisfiesExactly(
                        line -> assertThat(line).contains("#anonymous(", "on another thread"),
                        line -> assertThat(line).contains("#lambda(", "on another thread"),
                        line -> assertThat(line).contains("#thread(", "on another thread"));
    }

    @DistributedLock(name = "one")
    static class HandingOff {
        public void locked() {}

        public void lambda(ExecutorService executor) {
            executor.submit(() -> locked());
        }

        public void anonymous(Executor executor) {
            executor.execute(new Runnable() {
                @Override
                public void run() {
                    locked();
                }
            });
        }

        public void thread() {
            new Thread(this::locked, toString()).start();
        }

        public CompletableFuture<Void> followed() {
            return CompletableFuture.runAsync(this::locked);
        }

        public void beside(Executor executor, List<String> items) {
            items.forEach(item -> locked());
            locked();
            executor.execute(() -> {});
        }
    }
}
