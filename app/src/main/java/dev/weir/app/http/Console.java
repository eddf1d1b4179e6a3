package dev.weir.app.http;

import static java.util.Objects.requireNonNull;

import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** Serves the console's files. They hold no data, so they need no token; the page asks the API like any other caller. */
final class Console {
    private static final String FILE = "/console/(?<name>[a-z-]+)\\.(?<type>js|css|svg)";
    private static final Map<String, String> TYPES = Map.of(
            "html",
            "text/html; charset=utf-8",
            "js",
            "text/javascript; charset=utf-8",
            "css",
            "text/css; charset=utf-8",
            "svg",
            "image/svg+xml");
    /** No script or style but its own, no string ever taken for markup, and no other page may frame its buttons. */
    private static final String POLICY =
            "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

    private Console() {}

    static void addTo(Router router) {
        router.get("/").blockingHandler(context -> send(context, "index", "html"), false);
        router.getWithRegex("/console/?").handler(context -> context.redirect("/"));
        router.getWithRegex(FILE)
                .blockingHandler(context -> send(context, context.pathParam("name"), context.pathParam("type")), false);
    }

    private static void send(RoutingContext context, String name, String type) {
        try (InputStream file = Console.class.getResourceAsStream("console/" + name + "." + type)) {
            if (file == null) {
                context.fail(404);
            } else {
                new Answer(
                                200,
                                Map.of(
                                        "content-type",
                                        requireNonNull(TYPES.get(type)),
                                        "content-security-policy",
                                        POLICY),
                                file.readAllBytes())
                        .send(context.response());
            }
        } catch (IOException e) {
            context.fail(e);
        }
    }
}
