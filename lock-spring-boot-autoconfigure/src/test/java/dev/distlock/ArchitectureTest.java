package dev.distlock;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.distlock.idempotency.ResultTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call goes one way: aspect, template, core, store. */
class ArchitectureTest {

    private static final String API = "dev.distlock";
    private static final String CORE = "dev.distlock.core..";
    private static final String REDIS = "dev.distlock.redis..";
    private static final String LOCAL = "dev.distlock.local..";
    private static final String CACHE = "dev.distlock.cache..";
    private static final String AOP = "dev.distlock.aop..";
    private static final String WIRING = "dev.distlock.autoconfigure..";

    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/harness/"))
            .importPackages(API);

    @Test
    void onlyTheHandleReachesFromTheApiIntoTheCore() {
        noClasses()
                .that(resideInAPackage(API).and(DescribedPredicate.not(belongToAnyOf(LockHandle.class))))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(CORE)
                .check(SOURCE);
    }

    @Test
    void theApiTheCoreAndTheLocalStoreKnowNoRedis() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        API,
                        CORE,
                        LOCAL,
                        "dev.distlock.ratelimit..",
                        "dev.distlock.idempotency..",
                        "dev.distlock.leader..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(REDIS, "io.lettuce..", "org.springframework.data..")
                .check(SOURCE);
    }

    @Test
    void theApiTheCoreAndTheStoresKnowNoAop() {
        noClasses()
                .that()
                .resideInAnyPackage(API, CORE, REDIS, LOCAL)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(AOP, "org.aspectj..", "org.aopalliance..", "org.springframework.aop..")
                .check(SOURCE);
    }

    @ParameterizedTest
    @ValueSource(strings = {AOP, CACHE, "dev.distlock.web.."})
    void anAdapterKnowsOnlyThePublicApiAndWhichResultsCanBeKept(String adapter) {
        noClasses()
                .that()
                .resideInAPackage(adapter)
                .should()
                .dependOnClassesThat(resideInAPackage("dev.distlock.*..")
                        .and(DescribedPredicate.not(resideInAPackage(adapter).or(belongToAnyOf(ResultTypes.class)))))
                .check(SOURCE);
    }

    @Test
    void redlockKnowsItsNodesOnlyAsStores() {
        noClasses()
                .that()
                .resideInAPackage("dev.distlock.redlock..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(REDIS, "io.lettuce..")
                .check(SOURCE);
    }

    @Test
    void nothingDependsOnTheWiring() {
        noClasses()
                .that()
                .resideOutsideOfPackage(WIRING)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(WIRING)
                .check(SOURCE);
    }

    @Test
    void noLockDependsOnTheWallClockOfTheJvm() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE, REDIS)
                .should()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .dependOnClassesThat()
                .haveNameMatching("java\\.(time\\.(Instant|Clock|.*Date.*|.*Time)|util\\.(Date|Calendar|Timer))")
                .check(SOURCE);
    }
}
