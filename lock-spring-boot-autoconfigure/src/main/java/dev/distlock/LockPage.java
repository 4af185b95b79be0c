package dev.distlock;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a listing. A page may be empty and still have a successor.
 *
 * @param locks a few hundred at most, sorted by name within the page only
 * @param cursor asks for the next page, and is safe in a URL; null on the last
 */
public record LockPage(List<LockStatus> locks, @Nullable String cursor) {}
