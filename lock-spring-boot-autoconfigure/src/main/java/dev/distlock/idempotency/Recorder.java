package dev.distlock.idempotency;

import dev.distlock.IdempotencyConflictException;
import dev.distlock.IdempotentRequest;
import dev.distlock.IdempotentResultException;
import dev.distlock.core.Settled;
import dev.distlock.core.Settlement;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the record of one call: {@code <fingerprint> <result>}. The fingerprint is a SHA-256 in Base64, or
 * {@code -} for none. The result is JSON, or {@code !} for one that could not be stored.
 */
final class Recorder<T> {

    private static final Log log = LogFactory.getLog(Recorder.class);

    private static final String NO_FINGERPRINT = "-";
    private static final String NOT_STORED = "!";

    private final IdempotentRequest<T> request;
    private final String fingerprint;

    /** Made before the work runs, which may change the arguments. */
    Recorder(IdempotentRequest<T> request) {
        ResultTypes.check(request.getResultType());
        this.request = request;
        this.fingerprint = request.getFingerprint() == null ? NO_FINGERPRINT : Json.digest(request.getFingerprint());
    }

    /** Never throws: the work has been done, and a failure here would have it run again. */
    void record(@Nullable T result, Settlement settlement) {
        String json;
        try {
            json = Json.write(result, request.getResultType());
        } catch (RuntimeException | StackOverflowError | LinkageError unwritable) {
            json = NOT_STORED;
            log.error(notStored().getMessage(), unwritable);
        }
        settlement.record(fingerprint + " " + json, request.getRetention());
    }

    T read(Settled settled) {
        String[] parts = settled.record().split(" ", 2);
        if (!parts[0].equals(fingerprint) && !parts[0].equals(NO_FINGERPRINT) && !fingerprint.equals(NO_FINGERPRINT)) {
            throw new IdempotencyConflictException(request.getKey());
        }
        if (parts[1].equals(NOT_STORED)) {
            throw notStored();
        }
        try {
            return Json.read(parts[1], request.getResultType());
        } catch (RuntimeException unreadable) {
            throw new IdempotentResultException(
                    request.getKey(),
                    "cannot be read as " + request.getResultType().getTypeName()
                            + ". Keep the type able to read its earlier JSON, and give calls with other results another name.",
                    unreadable);
        }
    }

    private IdempotentResultException notStored() {
        return new IdempotentResultException(
                request.getKey(),
                "could not be stored, so duplicates fail instead of running. Return plain data of the declared type, under a million characters as JSON.",
                null);
    }
}
