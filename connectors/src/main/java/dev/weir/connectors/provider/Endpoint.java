package dev.weir.connectors.provider;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.policy.config.Model;
import dev.weir.policy.config.Provider;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What all calls to one model share: the address, the headers, and the secrets among them. */
record Endpoint(RequestOptions request, Secrets secrets) {
    static Endpoint of(Model model, RequestWriter dialect) {
        return of(model, dialect, dialect::path);
    }

    /** {@code path} makes the path to post to, from that of the base URL and the model's id. */
    static Endpoint of(Model model, RequestWriter dialect, BinaryOperator<String> path) {
        Provider provider = model.provider();
        URI base = provider.baseUrl();
        boolean secure = "https".equalsIgnoreCase(base.getScheme());
        RequestOptions request = new RequestOptions()
                .setMethod(HttpMethod.POST)
                // Unlike URI, the URL that this parses takes underscores in a host, as container names have.
                .setAbsoluteURI((secure ? "https://" : "http://") + base.getRawAuthority())
                .setURI(path.apply(base.getRawPath(), model.id()) + query(provider))
                .setHeaders(headers(provider, dialect))
                .setFollowRedirects(false);
        return new Endpoint(request, Secrets.of(provider));
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static String query(Provider provider) {
        Stream<String> configured =
                provider.query().entrySet().stream().map(pair -> encode(pair.getKey()) + "=" + encode(pair.getValue()));
        String query = Stream.concat(Stream.ofNullable(provider.baseUrl().getRawQuery()), configured)
                .collect(Collectors.joining("&"));
        return query.isEmpty() ? "" : "?" + query;
    }

    private static MultiMap headers(Provider provider, RequestWriter dialect) {
        // This map checks each header as it is set, so a bad one is found before a connection is taken.
        MultiMap headers = HttpHeaders.headers()
                .set("content-type", "application/json")
                .set("accept", "application/json")
                .set("accept-encoding", "identity")
                .set("user-agent", "weir");
        dialect.headers().forEach(headers::set);
        // A key that was read from a file often ends in a line break.
        String key = requireNonNullElse(provider.apiKey(), "").strip();
        if (!key.isEmpty()) {
            (provider.apiKeyHeader() == null ? dialect.credentials(key) : Map.of(provider.apiKeyHeader(), key))
                    .forEach(headers::set);
        }
        provider.headers().forEach(headers::set);
        return headers;
    }

    /** Leaves out the request, which holds secrets. */
    @Override
    public String toString() {
        return "Endpoint[" + request.getHost() + "]";
    }
}
