package dev.distlock.shop.demo;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Set;

/** Keeps other sites in the same browser away from the controls: by a form, a frame, or a name that leads here. */
final class OwnPageOnly extends HttpFilter {

    private static final long serialVersionUID = 1L;
    private static final Set<String> LOOPBACK = Set.of("127.0.0.1", "localhost");

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        boolean sameOrigin = ("http://" + request.getHeader("Host")).equals(request.getHeader("Origin"));
        if (LOOPBACK.contains(request.getServerName()) && (request.getMethod().equals("GET") || sameOrigin)) {
            response.setHeader("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'");
            chain.doFilter(request, response);
        } else {
            response.setStatus(HttpServletResponse.SC_FORBIDDEN);
            response.getWriter().print("Use the page, at the address that scripts/demo printed.");
        }
    }
}
