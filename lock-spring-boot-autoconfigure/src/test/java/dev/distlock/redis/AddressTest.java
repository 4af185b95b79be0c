package dev.distlock.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

/** Reads addresses, and connects to none. */
class AddressTest {

    @Test
    void hostWithAnUnderscoreKeepsItsPort() {
        assertThat(Server.of(RedisAddress.of("redis://:pw@my_redis:7000").uris.get(0)))
                .isEqualTo(new Server("my_redis", 7000));
    }

    @Test
    void passwordThatWouldBeTakenForTheHostIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> RedisAddress.of("redis://:Secret#1@db:7000"));
        assertThatIllegalArgumentException().isThrownBy(() -> RedisAddress.of("redis://:Secret-db:7000"));
        assertThatIllegalArgumentException().isThrownBy(() -> RedisAddress.of("redis://app:Secret?x@db:7000"));
    }

    @Test
    void clusterNodeWithAHostNameIsAlsoKnownByItsIpAddress() {
        ClusterView view = new ClusterView(
                "a1 127.0.0.1:7000@17000,localhost myself,master - 0 0 1 connected 0-16383\n", new Server("seed", 1));

        assertThat(view.nodes.get(new Server("127.0.0.1", 7000))).isEqualTo(view.owners[0]);
    }
}
