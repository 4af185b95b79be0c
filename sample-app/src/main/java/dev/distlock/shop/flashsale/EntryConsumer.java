package dev.distlock.shop.flashsale;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.stream.MapRecord;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Has the queued entries decided. It runs in every instance, and need not care which it has seen before. */
@Component
class EntryConsumer {

    private static final Logger log = LoggerFactory.getLogger(EntryConsumer.class);

    private final EntryQueue queue;
    private final FlashSale sale;

    /** So that an outage is one line in the log. */
    private boolean failing;

    EntryConsumer(EntryQueue queue, FlashSale sale) {
        this.queue = queue;
        this.sale = sale;
    }

    /** A message leaves the queue only once its entry is decided. Any other is taken over later. */
    @Scheduled(fixedDelayString = "${shop.flash-sale.pause}")
    void consume() {
        try {
            queue.remove(queue.take().stream()
                    .filter(this::decide)
                    .map(MapRecord::getId)
                    .toList());
            failing = false;
        } catch (DataAccessException unreachable) {
            if (!failing) {
                log.warn("The flash sale waits until its queue can be read: {}", unreachable.getMessage());
            }
            failing = true;
        }
    }

    private boolean decide(MapRecord<String, String, String> message) {
        try {
            sale.decide(Entry.of(message.getValue()));
            return true;
        } catch (RuntimeException failure) {
            log.warn("Message {} stays queued for another try", message.getId(), failure);
            return false;
        }
    }
}
