package dev.distlock.compatibility;

import java.nio.file.Path;
import java.util.List;

/** What {@code scripts/compatibility} runs. It ends with an exception at the first failure. */
public final class Compatibility {

    private Compatibility() {}

    /** Takes the home of a JDK with virtual threads, which may be empty, and then the directory of each build. */
    public static void main(String[] args) throws Exception {
        String newerJdk = args[0];
        try (Deployments redis = new Deployments()) {
            for (String directory : List.of(args).subList(1, args.length)) {
                Build build = new Build(Path.of(directory));
                build.checkDependencies();
                build.checkLinkage();
                build.run(System.getProperty("java.home"), redis.all());
                build.runWithActuator(redis.standalone());
                if (!newerJdk.isEmpty()) {
                    build.run(newerJdk, List.of(redis.standalone()));
                }
            }
        }
    }
}
