package dev.distlock.soak.fault;

import dev.distlock.soak.client.Client;
import dev.distlock.soak.client.Fleet;
import dev.distlock.soak.client.Order;
import java.util.ArrayList;
import java.util.List;

/** What can happen to one client and its connections, for less or more than a short lease and the restart grace. */
public record ClientFaults(Fleet fleet) {

    public List<Fault> on(Topology topology) {
        List<Fault> faults = new ArrayList<>(anywhere());
        if (topology == Topology.REDLOCK) {
            faults.add(network("client cut off from a minority", Order.SILENCE_A_MINORITY, Order.HEAL));
            faults.add(network("client left with a minority", Order.SILENCE_A_MAJORITY, Order.HEAL));
        }
        return faults;
    }

    private List<Fault> anywhere() {
        return List.of(
                new Fault(
                        "connections cut",
                        dice -> fleet.anyRelayed(dice.random()).order(Order.CUT)),
                network("connections silenced", Order.SILENCE, Order.HEAL),
                network("connections stalled, then delivered", Order.STALL, Order.HEAL),
                // The cut stands in for the server's keep-alive, which would end the dead connections minutes later.
                network("connections blackholed", Order.BLACKHOLE, Order.CUT),
                new Fault("client paused", dice -> fleet.pause(fleet.any(dice.random()), () -> last(dice))),
                new Fault("client killed", dice -> fleet.killAndReplace(fleet.any(dice.random()))));
    }

    private Fault network(String kind, Order begin, Order end) {
        return new Fault(kind, dice -> {
            Client client = fleet.anyRelayed(dice.random());
            client.order(begin);
            last(dice);
            client.order(end);
        });
    }

    private static void last(Dice dice) {
        dice.sleep(300, 6000);
    }
}
