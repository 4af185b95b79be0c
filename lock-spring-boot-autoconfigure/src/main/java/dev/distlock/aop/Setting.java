package dev.distlock.aop;

import dev.distlock.LockRequest;
import java.util.Collection;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A term as someone wrote it.
 *
 * @param source the attribute or the property
 * @param text empty for the default
 */
record Setting(Term term, String source, String text) {

    /** Puts a request on all these terms, but for those that cannot work, each of which is reported as a problem. */
    static Function<LockRequest, LockRequest> combine(
            Collection<Setting> settings, UnaryOperator<String> placeholders, Consumer<String> problems) {
        Function<LockRequest, LockRequest> terms = Function.identity();
        for (Setting setting : settings) {
            try {
                if (!setting.text.isEmpty()) {
                    Function<LockRequest, LockRequest> more = terms.andThen(
                            setting.term.parse(placeholders.apply(setting.text).strip()));
                    // LockOptions owns the rules, so a trial run finds now what would fail every call.
                    var unused = more.apply(LockRequest.of("trial"));
                    terms = more;
                }
            } catch (IllegalArgumentException e) {
                problems.accept(setting.source + " = \"" + setting.text + "\". " + e.getMessage());
            }
        }
        return terms;
    }
}
