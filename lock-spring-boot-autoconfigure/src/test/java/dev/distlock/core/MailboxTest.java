package dev.distlock.core;

import static dev.distlock.core.Fleet.inParallel;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MailboxTest {

    @Test
    void tasksOfEachThreadRunInOrderAndOneAtATime() {
        Mailbox mailbox = new Mailbox();
        int tasks = 200_000;
        int[] inOrder = new int[8];
        int[] all = new int[1];

        inParallel(inOrder.length, thread -> {
            for (int i = 0; i < tasks; i++) {
                int number = i;
                mailbox.execute(() -> {
                    inOrder[thread] += inOrder[thread] == number ? 1 : 0;
                    all[0]++;
                });
                // Short pauses leave the mailbox idle now and then, which is when a task could overtake another.
                for (int pause = i % 4; pause > 0; pause--) {
                    Thread.onSpinWait();
                }
            }
        });

        assertThat(inOrder).containsOnly(tasks);
        assertThat(all).containsExactly(inOrder.length * tasks);
    }
}
