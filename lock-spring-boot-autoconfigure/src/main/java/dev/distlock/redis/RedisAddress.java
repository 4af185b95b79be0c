package dev.distlock.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory;

/**
 * Where a Redis deployment is and how to log in to it. The store makes its own connections from this, because a lock
 * needs other time-outs than the application's client has.
 */
public final class RedisAddress {

    enum Kind {
        STANDALONE,
        SENTINEL,
        CLUSTER
    }

    static final String SERVERS_FIELD = "configuration";

    private static final Pattern SCHEME = Pattern.compile("^[a-zA-Z+-]+://");

    final Kind kind;

    /** The server or its candidates, the Sentinels' group, or the cluster's seeds. */
    final List<RedisURI> uris;

    final ClientOptions options;
    final @Nullable ClientResources resources;

    private RedisAddress(Kind kind, List<RedisURI> uris, ClientOptions options, @Nullable ClientResources resources) {
        this.kind = kind;
        this.uris = uris;
        this.options = options;
        this.resources = resources;
    }

    public static RedisAddress of(String url) {
        RedisURI uri = RedisURI.create(
                SCHEME.matcher(url).replaceFirst(scheme -> scheme.group().toLowerCase(Locale.ROOT)));
        if (url.matches("[^#?]*[#?].*@.*")) {
            throw new IllegalArgumentException("A # or ? in a password ends the URL's host early.");
        }
        // The JDK does not split the port from a host name that it finds irregular, such as one with an underscore.
        if (uri.getHost() != null && uri.getHost().matches("[^:@]+:\\d+")) {
            Server server = Server.parse(uri.getHost());
            uri.setHost(server.host());
            uri.setPort(server.port());
        }
        if (uri.getHost() != null && uri.getHost().matches("(?!\\[).*[:@].*")) {
            throw new IllegalArgumentException("What stands in the place of the host may be a password.");
        }
        Kind kind = uri.getSentinels().isEmpty() ? Kind.STANDALONE : Kind.SENTINEL;
        return new RedisAddress(kind, List.of(uri), ClientOptions.create(), null);
    }

    /** Whether both are one server, as far as their names show without connecting. */
    public boolean isSameServerAs(RedisAddress other) {
        if (kind != Kind.STANDALONE || other.kind != Kind.STANDALONE) {
            return false;
        }
        Server mine = Server.of(uris.get(0));
        Server theirs = Server.of(other.uris.get(0));
        return mine.port() == theirs.port() && !Collections.disjoint(namesOf(mine), namesOf(theirs));
    }

    private static List<?> namesOf(Server server) {
        try {
            return List.of(InetAddress.getAllByName(server.host()));
        } catch (UnknownHostException notYet) {
            return List.of(server.host().toLowerCase(Locale.ROOT));
        }
    }

    /** Copies the factory's servers, credentials, TLS settings and database. */
    public static RedisAddress of(LettuceConnectionFactory factory) {
        LettuceClientConfiguration client = factory.getClientConfiguration();
        // The factory has no getter for a fixed primary with replicas, and its other getters then say localhost.
        RedisConfiguration servers =
                new DirectFieldAccessor(factory).getPropertyValue(SERVERS_FIELD) instanceof RedisConfiguration given
                        ? given
                        : factory.getStandaloneConfiguration();
        Kind kind = factory.isClusterAware()
                ? Kind.CLUSTER
                : factory.isRedisSentinelAware() ? Kind.SENTINEL : Kind.STANDALONE;
        RedisCredentialsProviderFactory credentials =
                client.getRedisCredentialsProviderFactory().orElseGet(() -> new RedisCredentialsProviderFactory() {});
        List<RedisURI> uris = locate(servers, factory, credentials);
        for (RedisURI uri : uris) {
            var login = credentials.createCredentialsProvider(servers);
            if (login != null) {
                uri.setCredentialsProvider(login);
            }
            uri.setDatabase(factory.getDatabase());
            client.getClientName().ifPresent(uri::setClientName);
            secure(uri, client);
            uri.getSentinels().forEach(sentinel -> secure(sentinel, client));
        }
        return new RedisAddress(
                kind,
                uris,
                client.getClientOptions().orElseGet(ClientOptions::create),
                client.getClientResources().orElse(null));
    }

    private static List<RedisURI> locate(
            RedisConfiguration servers, LettuceConnectionFactory factory, RedisCredentialsProviderFactory credentials) {
        if (servers instanceof RedisConfiguration.ClusterConfiguration cluster) {
            return cluster.getClusterNodes().stream().map(RedisAddress::uriOf).toList();
        }
        if (servers instanceof RedisSentinelConfiguration group) {
            RedisURI.Builder uri = RedisURI.builder()
                    .withSentinelMasterId(
                            Objects.requireNonNull(group.getMaster()).getName());
            for (RedisNode node : group.getSentinels()) {
                RedisURI sentinel = uriOf(node);
                sentinel.setCredentialsProvider(credentials.createSentinelCredentialsProvider(group));
                uri.withSentinel(sentinel);
            }
            return List.of(uri.build());
        }
        if (servers instanceof RedisConfiguration.DomainSocketConfiguration socket) {
            return List.of(RedisURI.Builder.socket(socket.getSocket()).build());
        }
        if (servers instanceof RedisStaticMasterReplicaConfiguration fixed) {
            return fixed.getNodes().stream()
                    .map(node -> RedisURI.create(node.getHostName(), node.getPort()))
                    .toList();
        }
        return List.of(RedisURI.create(factory.getHostName(), factory.getPort()));
    }

    /** Spring Data Redis 3.5 has no {@code getRequiredHost}. */
    private static RedisURI uriOf(RedisNode node) {
        return RedisURI.create(Objects.requireNonNull(node.getHost()), Objects.requireNonNull(node.getPort()));
    }

    private static void secure(RedisURI uri, LettuceClientConfiguration client) {
        uri.setSsl(client.isUseSsl());
        uri.setVerifyPeer(client.getVerifyMode());
        uri.setStartTls(client.isStartTls());
    }

    /** The host and port of its first server, with no password. */
    @Override
    public String toString() {
        return Server.of(uris.get(0)).toString();
    }
}
