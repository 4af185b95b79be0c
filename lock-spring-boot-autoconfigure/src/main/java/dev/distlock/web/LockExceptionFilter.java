package dev.distlock.web;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.core.Ordered;
import org.springframework.web.server.ResponseStatusException;

/** Gives a status to a lock's exception from another filter, which no MVC resolver sees. */
public final class LockExceptionFilter implements Filter, Ordered {

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        try {
            chain.doFilter(request, response);
        } catch (IOException | ServletException | RuntimeException failure) {
            ResponseStatusException error = response.isCommitted() ? null : HttpErrors.replacing(failure);
            if (error == null || !(response instanceof HttpServletResponse http)) {
                throw failure;
            }
            error.getHeaders().toSingleValueMap().forEach(http::setHeader);
            http.sendError(error.getStatusCode().value(), error.getReason());
        }
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
