package dev.distlock.soak.fault;

import dev.distlock.soak.history.Hold;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Strikes with one fault after another. They are dealt like cards, so that every kind comes before any comes again.
 *
 * @param recover runs after each fault, and returns when the next may strike
 */
public record Barrage(Topology topology, List<Fault> faults, Runnable recover, Dice dice) {

    /** Gives the kinds that struck. */
    public List<String> strike(int count) {
        List<String> struck = new ArrayList<>();
        List<Fault> deck = new ArrayList<>();
        while (struck.size() < count) {
            if (deck.isEmpty()) {
                deck.addAll(faults);
                Collections.shuffle(deck, dice.random());
            }
            Fault fault = deck.remove(0);
            dice.sleep(topology.tempo().leastGapMillis(), topology.tempo().mostGapMillis());
            // On the clock of the history, and on that of the clients' logs.
            System.err.printf(
                    "%s %tT.%<tL %s: %s%n",
                    Hold.seconds(System.nanoTime()), LocalTime.now(ZoneId.systemDefault()), topology, fault.kind());
            fault.strike().accept(dice);
            recover.run();
            struck.add(fault.kind());
        }
        return struck;
    }
}
