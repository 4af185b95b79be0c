package dev.distlock.core;

/**
 * One bid for a name, from its first request to its release.
 *
 * @param id unique in this process, and never used again
 * @param permits how many such claims may hold the name at once, or {@link #SHARED}
 * @param thread the thread on whose behalf it is made, for people to read
 */
public record Claim(String name, long id, int permits, String thread) {

    /** Any number of holders, but none beside an exclusive one. */
    public static final int SHARED = 0;

    /** What the names of idempotent calls begin with. Only those are ever settled. */
    static final String IDEMPOTENT = "~distlock:once:";

    public boolean isIdempotent() {
        return name.startsWith(IDEMPOTENT);
    }
}
