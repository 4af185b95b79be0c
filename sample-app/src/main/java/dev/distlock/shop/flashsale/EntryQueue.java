package dev.distlock.shop.flashsale;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.domain.Range;
import org.springframework.data.redis.RedisSystemException;
import org.springframework.data.redis.connection.stream.Consumer;
import org.springframework.data.redis.connection.stream.MapRecord;
import org.springframework.data.redis.connection.stream.PendingMessage;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.RecordId;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.connection.stream.StreamReadOptions;
import org.springframework.data.redis.core.StreamOperations;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** The undecided entries, on a Redis Stream that all instances read as one group. Each is delivered at least once. */
@Component
class EntryQueue {

    static final String STREAM = "shop:flash-sale";
    static final String GROUP = "shop";
    private static final int BATCH = 250;
    private static final RedisScript<Long> REMOVE =
            RedisScript.of(new ClassPathResource("remove.lua", EntryQueue.class), Long.class);

    private final StringRedisTemplate redis;
    private final StreamOperations<String, String, String> stream;
    private final String consumer;
    private final Duration takeOverAfter;
    private final long capacity;

    EntryQueue(
            StringRedisTemplate redis,
            @Value("${shop.flash-sale.consumer}") String consumer,
            @Value("${shop.flash-sale.take-over-after}") Duration takeOverAfter,
            @Value("${shop.flash-sale.capacity}") long capacity) {
        this.redis = redis;
        this.stream = redis.opsForStream();
        this.consumer = consumer;
        this.takeOverAfter = takeOverAfter;
        this.capacity = capacity;
    }

    /** A full queue refuses newcomers, because trimming it would drop entries that the shop has accepted. */
    void add(Entry entry) {
        if (stream.size(STREAM) >= capacity) {
            throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "The queue is full. Try again soon.");
        }
        stream.add(STREAM, entry.fields());
    }

    /** The messages that a consumer has left unfinished for too long, or else new ones. */
    List<MapRecord<String, String, String>> take() {
        try {
            List<MapRecord<String, String, String>> abandoned = takeAbandoned();
            return abandoned.isEmpty() ? takeNew() : abandoned;
        } catch (RedisSystemException refused) {
            rethrowUnless("NOGROUP", refused);
            createGroup();
            return List.of();
        }
    }

    void remove(List<RecordId> finished) {
        if (!finished.isEmpty()) {
            redis.execute(
                    REMOVE,
                    List.of(STREAM),
                    Stream.concat(Stream.of(GROUP), finished.stream().map(RecordId::getValue))
                            .toArray());
        }
    }

    /** On demand, since Redis may be down at start-up or lose its data later. Another instance may be first. */
    private void createGroup() {
        try {
            stream.createGroup(STREAM, ReadOffset.from("0"), GROUP);
        } catch (RedisSystemException refused) {
            rethrowUnless("BUSYGROUP", refused);
        }
    }

    private static void rethrowUnless(String code, RedisSystemException refused) {
        if (!refused.getMostSpecificCause().toString().contains(code)) {
            throw refused;
        }
    }

    private List<MapRecord<String, String, String>> takeAbandoned() {
        RecordId[] overdue = stream.pending(STREAM, GROUP, Range.unbounded(), BATCH, takeOverAfter).stream()
                .map(PendingMessage::getId)
                .toArray(RecordId[]::new);
        return overdue.length == 0 ? List.of() : stream.claim(STREAM, GROUP, consumer, takeOverAfter, overdue);
    }

    @SuppressWarnings("unchecked") // The streams to read are generic varargs.
    private List<MapRecord<String, String, String>> takeNew() {
        return stream.read(
                Consumer.from(GROUP, consumer),
                StreamReadOptions.empty().count(BATCH),
                StreamOffset.create(STREAM, ReadOffset.lastConsumed()));
    }
}
