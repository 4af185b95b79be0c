package dev.distlock.aop;

import dev.distlock.DistributedLock;
import dev.distlock.LockMode;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** Tells from their annotations whether one method holds every lock that another, which it calls, asks for. */
final class SameLock {

    /** Quoted text, a variable, or a property of the root object that differs from method to method. */
    private static final Pattern WORD = Pattern.compile(
            "'[^']*'|#(?<variable>\\p{javaJavaIdentifierPart}+)|(?<![.\\w])(?<root>args|method|methodName)\\b");

    private final LockedMethod method;
    private final Parameters parameters;

    /** Names the value at a parameter's position. Equal names mean equal values. */
    private final IntFunction<String> values;

    private final String root;

    private SameLock(LockedMethod method, IntFunction<String> values, String root) {
        this.method = method;
        this.parameters = new Parameters(method);
        this.values = values;
        this.root = root;
    }

    /**
     * @param passedOn for each of the callee's parameters that gets one of the caller's unchanged, that one's position
     */
    static boolean covers(LockedMethod caller, LockedMethod callee, Map<Integer, Integer> passedOn) {
        SameLock holder = new SameLock(caller, position -> "#" + position, "#caller");
        SameLock asker = new SameLock(callee, position -> "#" + passedOn.getOrDefault(position, -1), "#callee");
        try {
            return callee.locks().stream()
                    .allMatch(asked -> holder.namesAsGoodAs(asked, asker.normalize(asked.condition()))
                            .containsAll(asker.names(asked)));
        } catch (ParseException | IllegalArgumentException | IllegalStateException reportedByTheParser) {
            return true;
        }
    }

    private List<List<String>> namesAsGoodAs(DistributedLock asked, String condition) {
        return method.locks().stream()
                .filter(held -> held.permits() == asked.permits())
                .filter(held -> held.mode() == LockMode.EXCLUSIVE || asked.mode() == LockMode.SHARED)
                .filter(held -> held.condition().isEmpty()
                        || normalize(held.condition()).equals(condition))
                .flatMap(held -> names(held).stream())
                .toList();
    }

    /** Each as its literal part and its expression. */
    private List<List<String>> names(DistributedLock lock) {
        if (lock.key().isEmpty()) {
            return List.of(List.of(lock.name().isEmpty() ? method.qualifiedName() : lock.name()));
        }
        SpelNode key = parse(lock.key());
        Stream<SpelNode> elements = key instanceof InlineList ? MethodExpression.children(key) : Stream.of(key);
        return elements.map(element -> List.of(lock.name(), normalize(element))).toList();
    }

    private String normalize(String expression) {
        return expression.isEmpty() ? "" : normalize(parse(expression));
    }

    private String normalize(SpelNode expression) {
        Matcher words = WORD.matcher(expression.toStringAST());
        return words.replaceAll(word -> Matcher.quoteReplacement(meaning(words)));
    }

    private String meaning(Matcher word) {
        String variable = word.group("variable");
        if (word.group("root") != null || "root".equals(variable)) {
            return root;
        }
        Integer position = variable == null ? null : parameters.position(variable);
        return position == null ? word.group() : values.apply(position);
    }

    private static SpelNode parse(String expression) {
        return new SpelExpressionParser().parseRaw(expression).getAST();
    }
}
