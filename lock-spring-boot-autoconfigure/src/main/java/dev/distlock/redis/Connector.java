package dev.distlock.redis;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.DefaultEventLoopGroupProvider;
import io.lettuce.core.resource.Transports;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/**
 * The store's own Lettuce client. All its connections share one event loop, which owns all of the store's state.
 * They neither reconnect nor resend by themselves: a new connection may reach a server that has forgotten everything.
 */
final class Connector {

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(1);

    final RedisClient client;
    final EventLoop loop;

    private final RedisURI template;
    private final DefaultEventLoopGroupProvider loops =
            new DefaultEventLoopGroupProvider(1, pool -> new DefaultThreadFactory("distlock-io", true));

    Connector(RedisAddress address) {
        ClientResources.Builder resources = ClientResources.builder().eventLoopGroupProvider(loops);
        if (address.resources != null) {
            resources
                    .socketAddressResolver(address.resources.socketAddressResolver())
                    .addressResolverGroup(address.resources.addressResolverGroup())
                    .nettyCustomizer(address.resources.nettyCustomizer());
        }
        ClientOptions options = address.options;
        client = RedisClient.create(resources.build());
        client.setOptions(options.mutate()
                .autoReconnect(false)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                .requestQueueSize(Integer.MAX_VALUE)
                .timeoutOptions(TimeoutOptions.create())
                .socketOptions(options.getSocketOptions()
                        .mutate()
                        .connectTimeout(CONNECT_TIMEOUT)
                        .tcpNoDelay(true)
                        .build())
                .build());
        loop = loops.allocate(Transports.eventLoopGroupClass()).next();
        template = address.uris.get(0);
    }

    CompletionStage<StatefulRedisConnection<String, String>> connect(Server server) {
        return client.connectAsync(StringCodec.UTF8, uriOf(server));
    }

    /** A data server of this deployment. */
    RedisURI uriOf(Server server) {
        return uriOf(server, template);
    }

    static RedisURI uriOf(Server server, RedisURI settings) {
        RedisURI.Builder uri = server.port() == 0
                ? RedisURI.Builder.socket(server.host())
                : RedisURI.Builder.redis(server.host(), server.port()).withSsl(settings);
        if (settings.getClientName() != null) {
            uri.withClientName(settings.getClientName());
        }
        return uri.withAuthentication(settings)
                .withDatabase(settings.getDatabase())
                .withTimeout(CONNECT_TIMEOUT)
                .build();
    }

    void close() {
        client.shutdownAsync(0, 2, SECONDS).exceptionally(failure -> null).join();
        client.getResources().shutdown(0, 2, SECONDS);
        loops.shutdown(0, 2, SECONDS);
    }
}
