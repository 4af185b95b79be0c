package dev.distlock.autoconfigure;

import dev.distlock.core.ReactiveCommitGuard;
import java.lang.reflect.Method;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.aop.framework.AbstractAdvisingBeanPostProcessor;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.core.KotlinDetector;
import org.springframework.transaction.annotation.AnnotationTransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.reactive.TransactionCallback;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Has each reactive transaction join the locks around it, as the last advice of a transactional method or through an
 * operator bean. A listener on the transaction manager would not do: it cannot see the Reactor context.
 */
final class ReactiveCommitGuardInstaller extends AbstractAdvisingBeanPostProcessor {

    private static final long serialVersionUID = 1L;

    ReactiveCommitGuardInstaller() {
        MethodInterceptor join = invocation -> joined(invocation.proceed());
        this.advisor = new DefaultPointcutAdvisor(new ReactiveTransactional(), join);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // A user's own class may be injected by its type, which a wrapper would not have.
        if (bean instanceof TransactionalOperator operator
                && bean.getClass().getPackageName().equals(TransactionalOperator.class.getPackageName())) {
            return new JoiningOperator(operator);
        }
        return super.postProcessAfterInitialization(bean, name);
    }

    /** A bean that has no proxy yet has no transactions either. */
    @Override
    protected boolean isEligible(Object bean, String name) {
        return false;
    }

    private static @Nullable Object joined(@Nullable Object work) {
        if (work instanceof Mono<?> mono) {
            return ReactiveCommitGuard.join().then(mono);
        }
        return work instanceof Publisher<?> many ? ReactiveCommitGuard.join().thenMany(many) : work;
    }

    private static final class ReactiveTransactional extends StaticMethodMatcherPointcut {

        private final TransactionAttributeSource attributes = new AnnotationTransactionAttributeSource(false);

        @Override
        public boolean matches(Method method, Class<?> type) {
            Class<?> result = method.getReturnType();
            boolean reactive = result == Mono.class || result == Flux.class || result == Publisher.class;
            return (reactive || KotlinDetector.isSuspendingFunction(method))
                    && attributes.getTransactionAttribute(method, type) != null;
        }
    }

    private record JoiningOperator(TransactionalOperator operator) implements TransactionalOperator {

        @Override
        public <T> Mono<T> transactional(Mono<T> work) {
            return operator.transactional(ReactiveCommitGuard.join().then(work));
        }

        @Override
        public <T> Flux<T> execute(TransactionCallback<T> work) {
            return operator.execute(
                    status -> ReactiveCommitGuard.join().thenMany(Flux.defer(() -> work.doInTransaction(status))));
        }
    }
}
