package dev.distlock.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Makes a throw-away TLS identity for loopback, with the JDK's own keytool. */
public final class SelfSigned {

    private static final String PASSWORD = "throw-away";

    private SelfSigned() {}

    public static void write(Path key, Path certificate) throws IOException, GeneralSecurityException {
        Path store = key.resolveSibling("identity.p12");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext", "san=ip:127.0.0.1"));
        command.addAll(List.of("-alias", "redis", "-storepass", PASSWORD, "-keystore", store.toString()));
        new Subprocess("keytool", command).awaitExit(Duration.ofSeconds(60));
        KeyStore identity = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        writePem(
                key,
                "PRIVATE KEY",
                identity.getKey("redis", PASSWORD.toCharArray()).getEncoded());
        writePem(certificate, "CERTIFICATE", identity.getCertificate("redis").getEncoded());
    }

    private static void writePem(Path file, String label, byte[] content) throws IOException {
        String text = Base64.getMimeEncoder().encodeToString(content);
        Files.writeString(file, "-----BEGIN " + label + "-----\n" + text + "\n-----END " + label + "-----\n");
    }
}
