package dev.distlock.harness;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;

/** One direction of a relayed connection, with the bytes that are on their way. Only the relay's thread touches it. */
final class Pipe {

    static final long NOTHING_DUE = Long.MAX_VALUE;

    private record Chunk(ByteBuffer bytes, long due, boolean last) {}

    private final SelectionKey source;
    private final SelectionKey sink;
    private final Queue<Chunk> inFlight = new ArrayDeque<>();
    private boolean finished;

    Pipe(SelectionKey source, SelectionKey sink) {
        this.source = source;
        this.sink = sink;
    }

    /** The end of the stream travels like data, so that a fault holds it back too. */
    void read(ByteBuffer scratch, long due, boolean discard) {
        int count;
        try {
            count = ((SocketChannel) source.channel()).read(scratch.clear());
        } catch (IOException reset) {
            count = -1;
        }
        if (count < 0) {
            source.interestOpsAnd(~SelectionKey.OP_READ);
            inFlight.add(new Chunk(ByteBuffer.allocate(0), due, true));
        } else if (count > 0 && !discard && !finished) {
            inFlight.add(
                    new Chunk(ByteBuffer.allocate(count).put(scratch.flip()).flip(), due, false));
        }
    }

    /** Writes what is due, and returns the nanoseconds until more is. */
    long deliver(long now) {
        SocketChannel channel = (SocketChannel) sink.channel();
        try {
            for (Chunk chunk = inFlight.peek(); chunk != null; chunk = inFlight.peek()) {
                if (chunk.due() - now > 0) {
                    return chunk.due() - now;
                }
                if (chunk.last()) {
                    finished = true;
                    channel.shutdownOutput();
                } else {
                    channel.write(chunk.bytes());
                }
                if (chunk.bytes().hasRemaining()) {
                    sink.interestOpsOr(SelectionKey.OP_WRITE);
                    break;
                }
                inFlight.remove();
            }
        } catch (IOException sinkGone) {
            finished = true;
            inFlight.clear();
        }
        return NOTHING_DUE;
    }

    boolean isFinished() {
        return finished;
    }
}
