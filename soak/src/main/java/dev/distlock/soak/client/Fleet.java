package dev.distlock.soak.client;

import dev.distlock.soak.history.Absence;
import dev.distlock.soak.history.History;
import dev.distlock.soak.history.Hold;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The clients of one deployment, living and dead, and when each was away. One thread at a time may use it. */
public final class Fleet implements AutoCloseable {

    private final Path directory;
    private final List<String> properties;
    private final Duration longLease;
    private final Random seeds;
    private final List<Client> all = new ArrayList<>();
    private final List<Client> living = new ArrayList<>();
    private final List<Absence> absences = new ArrayList<>();

    public Fleet(Path directory, List<String> properties, Duration longLease, long seed) {
        this.directory = directory;
        this.properties = properties;
        this.longLease = longLease;
        this.seeds = new Random(seed);
    }

    /** The first has no relays, since behind one the port of a dead server does not look closed. */
    public void start(int clients) {
        for (int i = 0; i < clients; i++) {
            launch(i > 0);
        }
        orderAll(Order.WORK);
        orderAll(Order.AWAIT_A_GRANT);
    }

    public Client any(Random random) {
        return living.get(random.nextInt(living.size()));
    }

    public Client anyRelayed(Random random) {
        List<Client> relayed =
                living.stream().filter(client -> client.setup.relayed()).toList();
        return relayed.get(random.nextInt(relayed.size()));
    }

    public void pause(Client client, Runnable meanwhile) {
        long from = System.nanoTime();
        client.jvm.pause();
        meanwhile.run();
        client.jvm.resume();
        absences.add(new Absence(client.name, from, System.nanoTime()));
    }

    public void killAndReplace(Client client) {
        // Fails if it has crashed, which the kill would hide.
        client.order(Order.HEAL);
        absences.add(new Absence(client.name, System.nanoTime(), Hold.NEVER));
        client.jvm.kill();
        living.remove(client);
        launch(client.setup.relayed()).order(Order.WORK);
    }

    /** Gives the names of the clients for which the order did not succeed. */
    public List<String> orderAll(Order order) {
        return living.stream()
                .filter(client -> !client.order(order))
                .map(client -> client.name)
                .toList();
    }

    public History history(List<String> leftovers) {
        Stream<Absence> stalls = all.stream().flatMap(client -> client.stalls().stream());
        return new History(
                all.stream().flatMap(client -> client.holds().stream()).toList(),
                Stream.concat(absences.stream(), stalls).toList(),
                leftovers);
    }

    @Override
    public void close() {
        all.forEach(Client::close);
    }

    private Client launch(boolean relayed) {
        String name = "client-" + (all.size() + 1);
        String journal = directory.resolve(name + ".journal").toString();
        Client client = new Client(name, new Setup(journal, seeds.nextLong(), longLease, relayed), properties);
        all.add(client);
        living.add(client);
        return client;
    }
}
