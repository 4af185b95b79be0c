package dev.distlock.redis;

import dev.distlock.core.LockStore;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.time.Duration;
import java.util.StringTokenizer;
import java.util.concurrent.CompletionStage;

/** Hears one server's news of grants, on this client's one channel. It belongs to the event loop. */
final class WakeUps extends Link<StatefulRedisPubSubConnection<String, String>> {

    private final Deployment deployment;
    private final Server server;
    private boolean subscribed;

    WakeUps(Deployment deployment, Server server) {
        super(deployment.connector.loop, Duration.ofSeconds(2));
        this.deployment = deployment;
        this.server = server;
    }

    boolean isListening() {
        return subscribed && connection() != null;
    }

    @Override
    CompletionStage<StatefulRedisPubSubConnection<String, String>> connect() {
        Connector connector = deployment.connector;
        return connector.client.connectPubSubAsync(StringCodec.UTF8, connector.uriOf(server));
    }

    /** Subscribing again is the beat: it proves the connection, and notices when pub/sub comes to be allowed. */
    @Override
    CompletionStage<Runnable> beat(
            StatefulRedisPubSubConnection<String, String> connection, long askedAt, boolean first) {
        if (first) {
            connection.addListener(new RedisPubSubAdapter<>() {
                @Override
                public void message(String channel, String news) {
                    tell(news, deployment.listener);
                }
            });
        }
        return unlessRefused(connection
                        .async()
                        .subscribe("distlock:" + deployment.clientId)
                        .thenApply(done -> true))
                .thenApply(allowed -> () -> {
                    subscribed = allowed != null;
                    if (!subscribed) {
                        deployment.warnOnce("Redis refuses pub/sub, so waiters ask every 50 ms instead of being told. "
                                + "For prompt hand-offs, allow the channels distlock:* (ACL: &distlock:*).");
                    }
                });
    }

    private static void tell(String news, LockStore.Listener listener) {
        StringTokenizer words = new StringTokenizer(news, " ;");
        while (words.hasMoreTokens()) {
            long claim = Long.parseLong(words.nextToken());
            int attempt = Integer.parseInt(words.nextToken());
            long token = Long.parseLong(words.nextToken());
            if (token < 0) {
                listener.forced(claim);
            } else {
                listener.granted(claim, attempt, token);
            }
        }
    }
}
