package dev.distlock.autoconfigure;

import dev.distlock.core.CommitGuard;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecutionListener;

/** Gives every transaction manager one {@link CommitGuard}. Boot hands a listener bean only to the ones it makes. */
final class CommitGuardInstaller implements BeanPostProcessor, PriorityOrdered {

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof ConfigurableTransactionManager transactions) {
            // A copy, because the user's collection may be immutable.
            List<TransactionExecutionListener> listeners =
                    new ArrayList<>(transactions.getTransactionExecutionListeners());
            if (listeners.stream().noneMatch(CommitGuard.class::isInstance)) {
                listeners.add(new CommitGuard());
                transactions.setTransactionExecutionListeners(listeners);
            }
        }
        return bean;
    }

    /** Early, for a transaction manager that another post-processor depends on. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
