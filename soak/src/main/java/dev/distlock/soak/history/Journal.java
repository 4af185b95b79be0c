package dev.distlock.soak.history;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One client's holds, in a sparse file that is mapped into memory, so that what was written survives SIGKILL and
 * costs no system call. Any thread of any process may use it.
 */
public final class Journal {

    /** The numbers of an entry, as in {@link Hold}. Its name comes after them. */
    public enum Field {
        PERMITS,
        TOKEN,
        ASKED,
        GRANTED,
        BELIEVED,
        DOUBTED,
        TOLD,
        CLOSED
    }

    private static final VarHandle LONG = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int NAME_AT = Field.values().length * Long.BYTES;
    private static final int NAME_BYTES = 16;
    private static final int ENTRY_BYTES = NAME_AT + NAME_BYTES;

    /** The count of entries, and then the entries. */
    private final ByteBuffer bytes;

    public Journal(Path file) {
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            bytes = channel.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 30);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Records a grant of a name of up to 16 ASCII characters, and returns its entry. */
    public int add(String name, int permits, long token, long askedAt, long grantedAt) {
        int entry = (int) (long) LONG.getAndAdd(bytes, 0, 1L);
        bytes.put(start(entry) + NAME_AT, name.getBytes(US_ASCII));
        set(entry, Field.PERMITS, permits);
        set(entry, Field.TOKEN, token);
        set(entry, Field.ASKED, askedAt);
        // Last, because it marks the entry as whole.
        set(entry, Field.GRANTED, grantedAt);
        return entry;
    }

    public void set(int entry, Field field, long value) {
        LONG.setVolatile(bytes, offset(entry, field), value);
    }

    public int size() {
        return (int) (long) LONG.getVolatile(bytes, 0);
    }

    public List<Hold> holdsOf(String client) {
        return IntStream.range(0, size())
                .mapToObj(entry -> read(client, entry))
                .filter(hold -> hold.grantedAt() != Hold.NEVER)
                .toList();
    }

    private Hold read(String client, int entry) {
        byte[] name = new byte[NAME_BYTES];
        bytes.get(start(entry) + NAME_AT, name);
        return new Hold(
                client,
                new String(name, US_ASCII).trim().intern(),
                (int) get(entry, Field.PERMITS),
                get(entry, Field.TOKEN),
                get(entry, Field.ASKED),
                get(entry, Field.GRANTED),
                get(entry, Field.BELIEVED),
                get(entry, Field.DOUBTED),
                get(entry, Field.TOLD),
                get(entry, Field.CLOSED));
    }

    private long get(int entry, Field field) {
        long value = (long) LONG.getVolatile(bytes, offset(entry, field));
        return value == 0 ? Hold.NEVER : value;
    }

    @SuppressWarnings("EnumOrdinal") // Only the build that wrote a journal reads it.
    private static int offset(int entry, Field field) {
        return start(entry) + field.ordinal() * Long.BYTES;
    }

    private static int start(int entry) {
        return Long.BYTES + entry * ENTRY_BYTES;
    }
}
