package dev.distlock.soak.history;

import static dev.distlock.soak.history.Hold.NEVER;
import static dev.distlock.soak.history.Hold.SHARED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Made-up histories, with times in seconds. */
class CheckerTest {

    @Test
    void holdersThatTakeTurnsBreakNothing() {
        assertThat(broken(hold(1, 10, 20), hold(2, 21, 30))).isEmpty();
    }

    @Test
    void holdersOfDifferentNamesDoNotMeet() {
        assertThat(broken(hold(2, 10, 20), hold(1, 15, 30).of("other"))).isEmpty();
    }

    @Test
    void twoExclusiveHoldersAtOnceBreakExclusion() {
        assertThat(broken(hold(1, 10, 20), hold(2, 15, 30))).contains(1);
    }

    @Test
    void readersMayOverlapEachOtherButNoWriter() {
        assertThat(broken(hold(1, 10, 20).permits(SHARED), hold(2, 15, 30).permits(SHARED)))
                .isEmpty();
        assertThat(broken(hold(1, 10, 20).permits(SHARED), hold(2, 15, 30))).contains(1);
        assertThat(broken(hold(1, 10, 20), hold(2, 15, 30).permits(SHARED))).contains(1);
    }

    @Test
    void oneHolderMoreThanThePermitsBreaksExclusion() {
        Draft first = hold(1, 10, 40).permits(2);
        Draft second = hold(2, 11, 20).permits(2);

        assertThat(broken(first, second, hold(3, 21, 30).permits(2))).isEmpty();
        assertThat(broken(first, second, hold(3, 19, 30).permits(2))).contains(1);
    }

    @Test
    void pauseDoesNotExcuseABelief() {
        assertThat(broken(List.of(away(1, 12, 20)), hold(1, 10, 20), hold(2, 15, 30)))
                .containsExactly(1);
    }

    @Test
    void grantThatWasOverBeforeItsHolderSawItAccusesNobody() {
        Draft stale = hold(1, 15, NEVER).asked(5).doubted(15).told(16).closed(17);

        assertThat(broken(hold(2, 10, 20), stale)).isEmpty();
    }

    @Test
    void holderMustBeToldBeforeItsSuccessorIsGranted() {
        assertThat(broken(hold(1, 10, 11).told(14).closed(20), hold(2, 15, 30))).isEmpty();
        assertThat(broken(hold(1, 10, 11).told(16).closed(20), hold(2, 15, 30))).containsExactly(3);
        assertThat(broken(hold(1, 10, 11).closed(20), hold(2, 15, 30))).containsExactly(3);
    }

    @Test
    void holderThatFindsItsLossAndIsNeverToldBreaksThePromiseWithNoSuccessor() {
        assertThat(broken(hold(1, 10, 11).doubted(12).closed(22))).containsExactly(3);
    }

    @Test
    void onlyAPauseOfItsOwnThatLastsUntilItIsToldExcusesALateHolder() {
        Draft late = hold(1, 10, 11).told(20).closed(21);
        Draft successor = hold(2, 15, 30);

        assertThat(broken(List.of(away(1, 12, 20)), late, successor)).isEmpty();
        assertThat(broken(List.of(away(2, 12, 20)), late, successor)).containsExactly(3);
        assertThat(broken(List.of(away(1, 16, 20)), late, successor)).containsExactly(3);
        assertThat(broken(List.of(away(1, 12, 17)), late, successor)).containsExactly(3);
    }

    @Test
    void killedHolderIsExcusedOnlyFromItsDeathOn() {
        Draft killed = hold(1, 10, 11).closed(NEVER);

        assertThat(broken(List.of(away(1, 12, NEVER)), killed, hold(2, 15, 30))).isEmpty();
        assertThat(broken(List.of(away(1, 16, NEVER)), killed, hold(2, 15, 30))).containsExactly(3);
    }

    @Test
    void tokenThatFallsOrRepeatsBreaksTheOrder() {
        assertThat(broken(hold(2, 10, 20), hold(1, 21, 30))).containsExactly(4);
        assertThat(broken(hold(2, 10, 20), hold(2, 21, 30))).containsExactly(4);
    }

    @Test
    void tokenMustExceedEveryEarlierOneAndNotOnlyTheLast() {
        assertThat(broken(hold(9, 10, 20), hold(1, 21, 30), hold(2, 31, 40))).containsExactly(4, 4);
    }

    @Test
    void readersHaveAnOrderOnlyIfOneAskedAfterTheOthersGrant() {
        Draft first = hold(2, 10, 20).permits(SHARED);

        assertThat(broken(first, hold(1, 12, 20).permits(SHARED).asked(9))).isEmpty();
        assertThat(broken(first, hold(1, 12, 20).permits(SHARED).asked(11))).containsExactly(4);
    }

    @Test
    void writersHaveAnOrderWithEveryoneHoweverEarlyTheyAsked() {
        assertThat(broken(hold(2, 10, 20), hold(1, 21, 30).permits(SHARED).asked(5)))
                .containsExactly(4);
        assertThat(broken(hold(2, 10, 20).permits(SHARED), hold(1, 21, 30).asked(5)))
                .containsExactly(4);
    }

    @Test
    void whateverIsLeftBehindBreaksPromiseSix() {
        assertThat(Checker.check(new History(List.of(), List.of(), List.of("a key"))))
                .containsExactly(new Violation(6, "a key", List.of()));
    }

    private static List<Integer> broken(Draft... holds) {
        return broken(List.of(), holds);
    }

    private static List<Integer> broken(List<Absence> absences, Draft... holds) {
        History history = new History(Stream.of(holds).map(Draft::build).toList(), absences, List.of());
        return Checker.check(history).stream().map(Violation::promise).toList();
    }

    /** An exclusive hold by the client that has the token's number, which closes as soon as it last believed. */
    private static Draft hold(long token, long granted, long believed) {
        return new Draft(token, granted, believed).asked(granted).closed(believed);
    }

    private static Absence away(long client, long from, long until) {
        return new Absence("client-" + client, Draft.nanos(from), Draft.nanos(until));
    }
}
