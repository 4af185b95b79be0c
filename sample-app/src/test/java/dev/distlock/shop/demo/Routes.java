package dev.distlock.shop.demo;

import dev.distlock.LockException;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.servlet.function.RouterFunction;
import org.springframework.web.servlet.function.RouterFunctions;
import org.springframework.web.servlet.function.ServerResponse;

/** What the page may ask of the driver. No request names a process. */
final class Routes {

    private Routes() {}

    static RouterFunction<ServerResponse> to(Trials trials, Locks locks) {
        return RouterFunctions.route()
                .GET("/state", request -> ServerResponse.ok().body(trials.view()))
                .GET(
                        "/locks",
                        request -> ServerResponse.ok()
                                .body(locks.list(request.param("prefix").orElse(""))))
                .POST("/locks", request -> {
                    locks.hold(request.param("name").orElse(""));
                    return ServerResponse.noContent().build();
                })
                .POST(
                        "/run/{trial}",
                        request -> trials.start(request.pathVariable("trial"))
                                ? ServerResponse.accepted().build()
                                : refusal(HttpStatus.CONFLICT, "A trial is running. Wait for its end."))
                .onError(
                        IllegalArgumentException.class, (e, request) -> refusal(HttpStatus.BAD_REQUEST, e.getMessage()))
                .onError(LockException.class, (e, request) -> refusal(HttpStatus.CONFLICT, e.getMessage()))
                .build();
    }

    private static ServerResponse refusal(HttpStatus status, String why) {
        return ServerResponse.status(status)
                .contentType(MediaType.parseMediaType("text/plain;charset=UTF-8"))
                .body(why);
    }
}
