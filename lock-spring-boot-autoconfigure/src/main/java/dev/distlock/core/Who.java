package dev.distlock.core;

import java.lang.management.ManagementFactory;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a holder is named to those who find its lock busy, and the parts of that. Any other text is all application.
 *
 * @param instance all but the thread
 */
public record Who(
        String instance,
        String application,
        @Nullable Long pid,
        @Nullable String host,
        @Nullable String thread) {

    /** The first match counts, so that a thread's name cannot pose as another process. */
    private static final Pattern FORM =
            Pattern.compile("((.*?) \\(pid (\\d{1,18})(?: on (.*?))?\\)), thread (.*)", Pattern.DOTALL);

    static String thisInstance(String application) {
        String process = ManagementFactory.getRuntimeMXBean().getName();
        return application + " (pid " + process.replace("@", " on ") + ")";
    }

    public static String describe(String instance, String thread) {
        return instance + ", thread " + thread;
    }

    public static Who parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? new Who(parts.group(1), parts.group(2), Long.valueOf(parts.group(3)), parts.group(4), parts.group(5))
                : new Who(text, text, null, null, null);
    }
}
