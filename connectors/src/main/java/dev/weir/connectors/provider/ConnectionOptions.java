package dev.weir.connectors.provider;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.ProxyOptions;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** How connections to providers and webhooks are made and kept. */
public final class ConnectionOptions {
    /** Common servers drop an idle connection after 5 s, and a call written just then is lost. */
    private static final int KEEP_ALIVE_SECONDS = 4;

    private static final int MAX_HEADER_BYTES = 64 << 10;

    /** Far above its streams' windows together, so that a reply which is paused holds up no other. */
    private static final int CONNECTION_WINDOW_BYTES = 1 << 30;

    private ConnectionOptions() {}

    public static HttpClientOptions plain() {
        return new HttpClientOptions()
                .setKeepAliveTimeout(KEEP_ALIVE_SECONDS)
                .setHttp2KeepAliveTimeout(KEEP_ALIVE_SECONDS)
                .setMaxHeaderSize(MAX_HEADER_BYTES);
    }

    public static HttpClientOptions secure(Map<String, String> environment) {
        HttpClientOptions options = plain().setSsl(true)
                .setUseAlpn(true)
                .setProtocolVersion(HttpVersion.HTTP_2)
                .setHttp2ConnectionWindowSize(CONNECTION_WINDOW_BYTES);
        String proxy = variable(environment, "HTTPS_PROXY");
        return proxy.isEmpty()
                ? options
                : options.setProxyOptions(proxy(proxy)).setNonProxyHosts(exempt(variable(environment, "NO_PROXY")));
    }

    private static ProxyOptions proxy(String address) {
        URI url;
        try {
            url = new URI(address.contains("://") ? address : "http://" + address).parseServerAuthority();
        } catch (URISyntaxException e) {
            // The cause would repeat the address, which may hold a password.
            throw new IllegalArgumentException("HTTPS_PROXY is not a URL: " + e.getReason());
        }
        var proxy = new ProxyOptions().setHost(url.getHost()).setPort(url.getPort() < 0 ? 80 : url.getPort());
        String[] login = requireNonNullElse(url.getUserInfo(), "").split(":", 2);
        return login.length == 2 ? proxy.setUsername(login[0]).setPassword(login[1]) : proxy;
    }

    private static List<String> exempt(String noProxy) {
        return Arrays.stream(("localhost,127.0.0.1," + noProxy).split("[,\\s]+"))
                .map(host -> host.replaceFirst("^\\*?\\.", ""))
                .flatMap(host -> Stream.of(host, "*." + host))
                .toList();
    }

    private static String variable(Map<String, String> environment, String name) {
        return environment
                .getOrDefault(name.toLowerCase(Locale.ROOT), environment.getOrDefault(name, ""))
                .strip();
    }
}
