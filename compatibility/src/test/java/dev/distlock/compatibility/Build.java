package dev.distlock.compatibility;

import static org.springframework.util.Assert.state;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The outside application as Maven built it for one version of Boot. */
record Build(Path directory) {

    private static final String LIBRARY = "lock-spring-boot-autoconfigure";
    private static final Set<String> MAY_ADD = Set.of(
            "lock-spring-boot-starter",
            LIBRARY,
            "aspectjweaver",
            "jspecify",
            "jackson-annotations",
            "jackson-core",
            "jackson-databind");

    void checkDependencies() throws IOException {
        Set<String> added = new TreeSet<>();
        jarsOf("app").forEach(jar -> added.add(artifactOf(jar)));
        jarsOf("redis-only").forEach(jar -> added.remove(artifactOf(jar)));
        System.out.printf("Boot %s: the starter adds %s to Boot's Redis starter%n", version(), added);
        state(MAY_ADD.containsAll(added), "The starter may add only " + MAY_ADD);
    }

    void checkLinkage() throws IOException {
        List<Path> jars = jarsOf("app");
        Path library = jars.stream()
                .filter(jar -> artifactOf(jar).equals(LIBRARY))
                .findFirst()
                .orElseThrow();
        System.out.printf("Boot %s: %,d references link%n", version(), Linkage.check(library, jars));
    }

    void run(String javaHome, List<String> deployments) throws IOException, InterruptedException {
        launch(javaHome, List.of("-jar", directory.resolve("app/target/app.jar").toString()), deployments);
    }

    void runWithActuator(String deployment) throws IOException, InterruptedException {
        String classpath = directory.resolve("app/target/classes") + File.pathSeparator + classpathOf("actuator");
        List<String> program = List.of("-cp", classpath, "dev.distlock.operated.OperatedApplication");
        launch(System.getProperty("java.home"), program, List.of(deployment));
    }

    private void launch(String javaHome, List<String> program, List<String> deployments)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(javaHome, "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        command.addAll(program);
        command.addAll(deployments);
        Process app = new ProcessBuilder(command).inheritIO().start();
        Runtime.getRuntime().addShutdownHook(new Thread(app::destroyForcibly));
        try {
            state(app.waitFor(3, TimeUnit.MINUTES), "The application hung on Boot " + version());
            state(app.exitValue() == 0, "The application failed on Boot " + version());
        } finally {
            app.destroyForcibly();
        }
    }

    private Path version() {
        return directory.getFileName();
    }

    private String classpathOf(String module) throws IOException {
        return Files.readString(directory.resolve(module).resolve("target/classpath"));
    }

    private List<Path> jarsOf(String module) throws IOException {
        return Stream.of(classpathOf(module).split(File.pathSeparator))
                .map(Path::of)
                .toList();
    }

    /** A Maven repository keeps a jar under {@code <artifact>/<version>/}. */
    private static String artifactOf(Path jar) {
        return jar.getName(jar.getNameCount() - 3).toString();
    }
}
