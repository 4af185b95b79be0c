package dev.distlock.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;

/** A client's connection to the relay, and the relay's to the server for it. Only the relay's thread touches it. */
final class Link {

    private final SocketChannel client;
    private final SocketChannel server;
    private final Pipe requests;
    private final Pipe replies;
    private boolean dead;
    private boolean stalled;

    Link(SocketChannel client, SocketAddress target, Selector selector) throws IOException {
        this.client = client;
        server = connect(target);
        SelectionKey clientKey = register(client, selector);
        SelectionKey serverKey = register(server, selector);
        requests = new Pipe(clientKey, serverKey);
        replies = new Pipe(serverKey, clientKey);
        clientKey.attach(this);
        serverKey.attach(this);
    }

    void onReady(SelectionKey key, ByteBuffer scratch, long due, boolean dropReplies) {
        key.interestOpsAnd(~SelectionKey.OP_WRITE);
        if (!key.isReadable()) {
            return;
        }
        if (key.channel().equals(client)) {
            requests.read(scratch, due, dead);
        } else {
            replies.read(scratch, due, dead || dropReplies);
        }
    }

    /** Writes what is due, and returns the nanoseconds until more is. */
    long deliver(long now) {
        return dead || stalled ? Pipe.NOTHING_DUE : Math.min(requests.deliver(now), replies.deliver(now));
    }

    void setStalled(boolean stalled) {
        this.stalled = stalled;
    }

    void blackhole() {
        dead = true;
    }

    boolean closeIfFinished() {
        boolean finished = requests.isFinished() && replies.isFinished();
        if (finished) {
            close(false);
        }
        return finished;
    }

    void close(boolean reset) {
        for (SocketChannel channel : List.of(client, server)) {
            try (channel) {
                if (reset) {
                    channel.setOption(StandardSocketOptions.SO_LINGER, 0);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** Blocks, but on loopback that is over at once. */
    private static SocketChannel connect(SocketAddress target) throws IOException {
        try {
            return SocketChannel.open(target);
        } catch (IOException refused) {
            return closedByPeer();
        }
    }

    /** Stands in for a server that is down, so that the client learns of it only when the faults let it. */
    private static SocketChannel closedByPeer() throws IOException {
        try (var listener = Relay.listen()) {
            SocketChannel channel = SocketChannel.open(listener.getLocalAddress());
            listener.accept().close();
            return channel;
        }
    }

    private static SelectionKey register(SocketChannel channel, Selector selector) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        return channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }
}
