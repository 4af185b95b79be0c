package dev.distlock.aop;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NativeDetector;
import org.springframework.expression.EvaluationContext;
import org.springframework.expression.EvaluationException;
import org.springframework.expression.spel.SpelCompilerMode;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.SpelParserConfiguration;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.Operator;
import org.springframework.expression.spel.ast.SpelNodeImpl;
import org.springframework.expression.spel.ast.StringLiteral;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpression;

/** SpEL over the arguments of one method. An evaluation that fails throws {@link IllegalArgumentException}. */
final class MethodExpression {

    private final SpelExpression expression;
    private final EvaluationContext shared;
    private final LockedMethod method;
    private final Parameters parameters;

    MethodExpression(SpelNode tree, EvaluationContext shared, LockedMethod method, Parameters parameters) {
        // MIXED goes back to the interpreter when an argument's type changes. A compiled operator might not notice,
        // and narrow the number instead, which would name another lock. A native image cannot load compiled code.
        SpelCompilerMode mode =
                hasOperator(tree) || NativeDetector.inNativeImage() ? SpelCompilerMode.OFF : SpelCompilerMode.MIXED;
        @SuppressWarnings("deprecation") // Spring 6.2 has only the constructor.
        var configuration = new SpelParserConfiguration(mode, method.type().getClassLoader());
        this.expression = new SpelExpression(tree.toStringAST(), (SpelNodeImpl) tree, configuration);
        this.shared = shared;
        this.method = method;
        this.parameters = parameters;
    }

    @Nullable
    Object value(Call call) {
        try {
            return expression.getValue(new CallContext(shared, method, parameters, call));
        } catch (EvaluationException e) {
            throw new IllegalArgumentException(
                    this + " failed (" + e.getSimpleMessage() + "). Check the argument, or correct the expression.", e);
        }
    }

    boolean isTrue(Call call) {
        if (value(call) instanceof Boolean result) {
            return result;
        }
        throw new IllegalArgumentException(this + " is neither true nor false. Write a comparison, like #id != null.");
    }

    /** The elements of a list that is written out, like <code>{#from, #to}</code>. Null for any other expression. */
    @Nullable
    List<MethodExpression> elements() {
        return expression.getAST() instanceof InlineList list ? parts(children(list)) : null;
    }

    /** The pieces that this expression concatenates, or just itself. */
    List<MethodExpression> pieces() {
        return parts(pieces(expression.getAST()));
    }

    private List<MethodExpression> parts(Stream<SpelNode> nodes) {
        return nodes.map(node -> new MethodExpression(node, shared, method, parameters))
                .toList();
    }

    private Stream<SpelNode> pieces(SpelNode node) {
        return node instanceof OpPlus && isText(node) ? children(node).flatMap(this::pieces) : Stream.of(node);
    }

    private boolean isText(SpelNode node) {
        return node instanceof StringLiteral
                || (node instanceof VariableReference
                        && parameters.isString(node.toStringAST().substring(1)))
                || (node instanceof OpPlus && children(node).anyMatch(this::isText));
    }

    private static boolean hasOperator(SpelNode node) {
        return node instanceof Operator || children(node).anyMatch(MethodExpression::hasOperator);
    }

    static Stream<SpelNode> children(SpelNode node) {
        return IntStream.range(0, node.getChildCount()).mapToObj(node::getChild);
    }

    @Override
    public String toString() {
        return expression.getExpressionString();
    }
}
