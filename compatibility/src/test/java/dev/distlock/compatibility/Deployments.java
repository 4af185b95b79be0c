package dev.distlock.compatibility;

import dev.distlock.harness.FreePort;
import dev.distlock.harness.RedisCluster;
import dev.distlock.harness.RedisDeployment;
import dev.distlock.harness.RedisServer;
import dev.distlock.harness.SelfSigned;
import dev.distlock.harness.SentinelGroup;
import dev.distlock.harness.SingleServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** A Redis of each kind that has connection code of its own, each described as the application takes it. */
final class Deployments implements AutoCloseable {

    private final Path identity = Files.createTempDirectory("distlock-tls");
    private final Path certificate = identity.resolve("certificate.pem");
    private final int tlsPort = FreePort.find();
    private final RedisDeployment single;
    private final RedisDeployment sentinel = SentinelGroup.start(1);
    private final RedisDeployment cluster = RedisCluster.start(false);

    Deployments() throws IOException, GeneralSecurityException {
        Path key = identity.resolve("key.pem");
        SelfSigned.write(key, certificate);
        single = new SingleServer(RedisServer.start(
                "--tls-port",
                "" + tlsPort,
                "--tls-key-file",
                key.toString(),
                "--tls-cert-file",
                certificate.toString(),
                "--tls-auth-clients",
                "no"));
    }

    List<String> all() {
        return List.of(
                standalone(),
                describe("Sentinel", sentinel.properties()),
                describe("Cluster", cluster.properties()),
                describe(
                        "TLS",
                        List.of(
                                "spring.data.redis.host=127.0.0.1",
                                "spring.data.redis.port=" + tlsPort,
                                "spring.data.redis.ssl.bundle=redis",
                                "spring.ssl.bundle.pem.redis.truststore.certificate=" + certificate.toUri())));
    }

    String standalone() {
        return describe("standalone", single.properties());
    }

    private static String describe(String label, List<String> properties) {
        return label + "\n" + String.join("\n", properties);
    }

    @Override
    public void close() throws IOException {
        List.of(single, sentinel, cluster).forEach(RedisDeployment::close);
        FileSystemUtils.deleteRecursively(identity);
    }
}
