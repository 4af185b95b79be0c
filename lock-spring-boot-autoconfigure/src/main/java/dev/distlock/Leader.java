package dev.distlock;

/**
 * Who led when Redis was asked.
 *
 * @param instance for people to read, such as {@code shop (pid 811 on web-2)}
 * @param fencingToken that of its term
 */
public record Leader(String instance, long fencingToken) {}
