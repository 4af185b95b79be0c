package dev.distlock.actuate;

import dev.distlock.LockAdmin;
import dev.distlock.LockPage;
import dev.distlock.LockStatus;
import dev.distlock.LockUnavailableException;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.WebEndpoint;
import org.springframework.lang.Nullable;
import org.springframework.util.Assert;

/** {@link LockAdmin} over HTTP. A name is a query parameter, since servers refuse or rewrite some text in a path. */
@WebEndpoint(id = "locks", defaultAccess = Access.READ_ONLY)
@SuppressWarnings("deprecation") // Boot 3.5 knows an optional parameter only by Spring's own @Nullable.
public final class LocksEndpoint {

    private final LockAdmin admin;

    public LocksEndpoint(LockAdmin admin) {
        this.admin = admin;
    }

    @ReadOperation
    public WebEndpointResponse<Map<String, Object>> read(
            @Nullable String name, @Nullable String prefix, @Nullable String cursor) {
        return answer(() -> {
            if (name == null) {
                LockPage page = admin.list(Objects.requireNonNullElse(prefix, ""), cursor);
                return reply(
                        200,
                        new Json()
                                .with("locks", page.locks(), LocksEndpoint::lock)
                                .with("cursor", page.cursor()));
            }
            Assert.isTrue(
                    prefix == null && cursor == null,
                    "Give a name for one lock, or a prefix and a cursor for a list, but not both.");
            return admin.inspect(name)
                    .map(lock -> reply(200, lock(lock)))
                    .orElseGet(() -> error(404, "Nobody holds this lock or waits for it."));
        });
    }

    @DeleteOperation
    public WebEndpointResponse<Map<String, Object>> forceRelease(String name, long token) {
        return answer(() -> admin.forceRelease(name, token)
                ? reply(202, new Json().with("name", name).with("token", token))
                : error(409, "No holder has this token, so nothing was changed. Look at the lock again."));
    }

    private static WebEndpointResponse<Map<String, Object>> answer(
            Supplier<WebEndpointResponse<Map<String, Object>>> operation) {
        try {
            return operation.get();
        } catch (IllegalArgumentException mistake) {
            return error(400, mistake.getMessage());
        } catch (LockUnavailableException outage) {
            return error(503, outage.getMessage());
        }
    }

    private static WebEndpointResponse<Map<String, Object>> error(int status, @Nullable String message) {
        return reply(status, new Json().with("error", message));
    }

    private static WebEndpointResponse<Map<String, Object>> reply(int status, Json body) {
        return new WebEndpointResponse<>(OperationResponseBody.of(body.fields), status);
    }

    private static Json lock(LockStatus lock) {
        return new Json()
                .with("name", lock.name())
                .with("kind", lock.kind().name())
                .with("permits", lock.permits())
                .with("holderCount", lock.holderCount())
                .with("holders", lock.holders(), LocksEndpoint::holder)
                .with("queue", lock.queue(), LocksEndpoint::waiter);
    }

    private static Json holder(LockStatus.Holder holder) {
        return waiter(new LockStatus.Waiter(
                        holder.application(), holder.host(), holder.pid(), holder.thread(), holder.since()))
                .with("leaseLeftMillis", holder.leaseLeft().toMillis())
                .with("token", holder.fencingToken())
                .with("state", holder.state().name());
    }

    private static Json waiter(LockStatus.Waiter waiter) {
        return new Json()
                .with("application", waiter.application())
                .with("host", waiter.host())
                .with("pid", waiter.pid())
                .with("thread", waiter.thread())
                .with("since", waiter.since().toString());
    }
}
