package dev.distlock.soak.history;

import java.util.List;

/**
 * All that happened on one deployment.
 *
 * @param leftovers what was found that should have been gone, each in words
 */
public record History(List<Hold> holds, List<Absence> absences, List<String> leftovers) {}
