package dev.distlock.aop;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.expression.BeanFactoryResolver;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BeanReference;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.InlineMap;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.VariableReference;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.expression.spel.support.StandardEvaluationContext;
import org.springframework.expression.spel.support.StandardTypeLocator;

/** Parses an annotation's SpEL, and refuses a name in it that no call could resolve. SpEL itself would say null. */
final class MethodExpressionParser {

    private final SpelExpressionParser parser = new SpelExpressionParser();
    private final StandardEvaluationContext shared = new StandardEvaluationContext();
    private final BeanFactory beans;

    MethodExpressionParser(ApplicationContext context) {
        this.beans = context;
        shared.setBeanResolver(new BeanFactoryResolver(context));
        shared.setTypeLocator(new StandardTypeLocator(context.getClassLoader()));
    }

    MethodExpression parse(String text, LockedMethod method) {
        SpelNode tree;
        try {
            tree = parser.parseRaw(text).getAST();
        } catch (ParseException | IllegalArgumentException | IllegalStateException e) {
            throw new IllegalArgumentException(
                    "It does not parse as SpEL (" + e.getMessage() + "). Write it like #id or 'user:' + #id; "
                            + "literal text and placeholders go in name.",
                    e);
        }
        Parameters parameters = new Parameters(method);
        checkNames(tree, parameters, true);
        return new MethodExpression(tree, shared, method, parameters);
    }

    /** A bare word is known to be a property of the root object only {@code atRoot}. */
    private void checkNames(SpelNode node, Parameters parameters, boolean atRoot) {
        String text = node.toStringAST();
        if (node instanceof VariableReference && !text.equals("#root") && !text.equals("#this")) {
            parameters.require(text.substring(1));
        } else if (node instanceof BeanReference bean && !beans.containsBean(bean.getName())) {
            throw new IllegalArgumentException("There is no bean " + text + ". Use the name of one.");
        } else if (atRoot && node instanceof PropertyOrFieldReference && !CallContext.Root.PROPERTIES.contains(text)) {
            throw new IllegalArgumentException("The bare word " + text + " means nothing in SpEL. Write #" + text
                    + " for a parameter; literal text goes in name.");
        }
        boolean ownScope = node instanceof Selection
                || node instanceof Projection
                || node instanceof Indexer
                || node instanceof InlineMap;
        for (int i = 0; i < node.getChildCount(); i++) {
            boolean afterDot = node instanceof CompoundExpression && i > 0;
            checkNames(node.getChild(i), parameters, atRoot && !ownScope && !afterDot);
        }
    }
}
