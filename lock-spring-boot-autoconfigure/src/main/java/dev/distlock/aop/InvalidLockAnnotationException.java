package dev.distlock.aop;

import java.util.List;

/** Annotations that cannot do what they say. Each finding names its method and the cure. */
final class InvalidLockAnnotationException extends IllegalStateException {

    private static final long serialVersionUID = 1L;

    private final List<String> findings;

    InvalidLockAnnotationException(List<String> findings) {
        super("These annotations cannot work as they are written:\n\n  - " + String.join("\n  - ", findings));
        this.findings = findings;
    }

    List<String> findings() {
        return findings;
    }
}
