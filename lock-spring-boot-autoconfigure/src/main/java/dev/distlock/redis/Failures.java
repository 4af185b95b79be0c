package dev.distlock.redis;

import dev.distlock.core.StoreException;
import io.lettuce.core.RedisCommandExecutionException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** Puts what went wrong with a server into words, and says whether it will pass. */
final class Failures {

    /** Older servers bury the code of an error in a script in their own prose. */
    private static final Pattern CODE = Pattern.compile(
            "\\b(OOM|READONLY|LOADING|BUSY|MASTERDOWN|CLUSTERDOWN|TRYAGAIN|NOREPLICAS|MOVED|ASK|NOSCRIPT|CROSSSLOT"
                    + "|NOAUTH|WRONGPASS|NOPERM)\\b");

    private Failures() {}

    static String codeOf(String error) {
        Matcher code = CODE.matcher(error);
        return code.find() ? code.group(1) : "";
    }

    /** The server's error reply, if that is what the failure is. */
    static @Nullable String replyOf(Throwable failure) {
        return NestedExceptionUtils.getMostSpecificCause(failure) instanceof RedisCommandExecutionException reply
                ? reply.getMessage()
                : null;
    }

    /** Whether the host is there and says that nothing listens on the port. */
    static boolean isClosedPort(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return cause instanceof ConnectException
                && String.valueOf(cause.getMessage()).contains("refused");
    }

    static StoreException refused(Server server, String error) {
        String cure = switch (codeOf(error)) {
            case "OOM" -> "Free some memory or raise maxmemory.";
            case "NOAUTH", "WRONGPASS" ->
                "Check the username and password, in spring.data.redis.* or the URL under distributed-lock.";
            case "NOPERM", "", "CROSSSLOT" -> "Check the server's settings and the user's ACL.";
            default -> null;
        };
        String message = "Redis at " + server + " refused (" + error + "). ";
        return new StoreException(message + (cure == null ? "Try again shortly." : cure), cure == null, null);
    }

    /** A server that is plainly not there is waited for only while the caller is {@code hopeful}. */
    static StoreException of(Server server, Throwable failure, boolean hopeful) {
        if (StoreException.unwrap(failure) instanceof StoreException known) {
            return known;
        }
        String reply = replyOf(failure);
        if (reply != null) {
            return refused(server, reply);
        }
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        boolean wrongAddress =
                isClosedPort(failure) || cause instanceof UnknownHostException || cause instanceof SSLException;
        String what = cause.getMessage() == null ? "the connection was closed" : cause.getMessage();
        return new StoreException(
                "Redis at " + server + " did not answer (" + what
                        + "). Check that it is up, and its address in spring.data.redis.* or distributed-lock.*.",
                hopeful || !wrongAddress,
                failure);
    }
}
