package dev.distlock.web;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.core.Ordered;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/** Gives a status to a lock's exception that nothing in an MVC application has handled. */
public final class MvcLockExceptionResolver implements HandlerExceptionResolver, Ordered {

    private final ObjectProvider<HandlerExceptionResolver> resolvers;

    public MvcLockExceptionResolver(ObjectProvider<HandlerExceptionResolver> resolvers) {
        this.resolvers = resolvers;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception failure) {
        ResponseStatusException error = response.isCommitted() ? null : HttpErrors.replacing(failure);
        if (error == null) {
            return null;
        }
        // A second round makes it look like the application's other errors, and Boot's error page forget the first.
        for (HandlerExceptionResolver resolver : resolvers.orderedStream().toList()) {
            ModelAndView view = resolver.resolveException(request, response, handler, error);
            if (view != null) {
                return view;
            }
        }
        error.getHeaders().toSingleValueMap().forEach(response::setHeader);
        response.setStatus(error.getStatusCode().value());
        return new ModelAndView();
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }
}
