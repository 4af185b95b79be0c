package dev.distlock.operated;

import static org.springframework.util.Assert.state;

import dev.distlock.LockHandle;
import dev.distlock.LockTemplate;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;

/** Asks its own endpoints what an operator would, and expects the same text from every version of Boot. */
@SpringBootApplication(proxyBeanMethods = false)
public final class OperatedApplication {

    /** With ' for a double quote, and # for a number. */
    private static final String LOCK = "{'name':'a/<b>','kind':'EXCLUSIVE','permits':1,'holderCount':1,'holders':["
            + "{'application':'application','host':'[^']+','pid':#,'thread':'main','since':'#-#-#T[^']+Z',"
            + "'leaseLeftMillis':#,'token':#,'state':'WORKING'}],'queue':[]}";

    private OperatedApplication() {}

    /** Its argument is a Redis: a label and then its properties, a line for each. */
    public static void main(String[] args) throws IOException, InterruptedException {
        try (var context = new SpringApplicationBuilder(OperatedApplication.class)
                .properties(args[0].lines().skip(1).toArray(String[]::new))
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "management.endpoints.web.exposure.include=health,locks",
                        "management.endpoint.health.show-details=always",
                        "management.endpoint.locks.access=unrestricted")
                .run()) {
            LockHandle held = context.getBean(LockTemplate.class).acquire("a/<b>");
            CountDownLatch lost = new CountDownLatch(1);
            held.onLost(lost::countDown);
            String name = "locks?name=a%2F%3Cb%3E";

            expect(context, "GET", name, "200 " + LOCK);
            expect(context, "GET", "locks", "200 {'locks':[" + LOCK + "]}");
            expect(context, "GET", "locks?cursor=nonsense", "400 {'error':'The cursor .*'}");
            expect(context, "GET", "health/distlock", "200 (?=.*'status':'UP').*'evictionPolicy':'noeviction'.*");
            expect(context, "DELETE", name + "&token=" + held.fencingToken(), "202 {'name':'a/<b>','token':#}");
            state(lost.await(1, TimeUnit.MINUTES), "The holder was not told");
        }
        System.out.printf("Boot %s: the endpoint and the health contributor answer%n", SpringBootVersion.getVersion());
    }

    private static void expect(ApplicationContext context, String method, String path, String form)
            throws IOException, InterruptedException {
        String port = context.getEnvironment().getProperty("local.server.port");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/" + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        HttpResponse<String> response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        String answer = response.statusCode() + " " + response.body();
        String pattern = form.replace("{", "\\{")
                .replace(":[", ":\\[")
                .replace("#", "\\d+")
                .replace('\'', '"');
        state(answer.matches(pattern), method + " " + path + " gave " + answer);
    }
}
