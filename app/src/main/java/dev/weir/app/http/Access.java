package dev.weir.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.net.InetAddresses;
import dev.weir.app.CannotRun;
import dev.weir.policy.config.HttpSettings;
import dev.weir.policy.config.HttpSettings.Role;
import dev.weir.policy.config.HttpSettings.Token;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Who may call. With tokens, they decide. Without, only programs on this machine may, and no web page that it shows. */
final class Access {
    private static final Token LOCAL = new Token("", "local", Role.ADMIN, null);
    private static final Pattern BEARER = Pattern.compile("(?i)bearer +(\\S+)");
    private static final Set<String> OWN_SITE = Set.of("same-origin", "none");

    private final String host;

    /** By digest, so that the time of a look-up tells nothing of a token. */
    private final Map<HashCode, Token> tokens;

    Access(HttpSettings settings) {
        this.host = settings.host();
        this.tokens = Maps.uniqueIndex(settings.tokens(), token -> digest(token.secret()));
    }

    /** Throws {@link CannotRun} for settings that would let anyone on the network in. */
    static void requireSafe(HttpSettings settings) {
        try {
            if (settings.tokens().isEmpty()
                    && !Stream.of(InetAddress.getAllByName(settings.host())).allMatch(InetAddress::isLoopbackAddress)) {
                throw new CannotRun(
                        "http.host is " + settings.host()
                                + ", which other machines can reach, and there are no http.tokens. Add one such as {token: ${WEIR_TOKEN}, role: admin}, or listen on 127.0.0.1.");
            }
        } catch (UnknownHostException e) {
            throw CannotRun.of("Cannot listen on " + settings.host() + " (http.host)", e);
        }
    }

    /** An admin may do all. */
    Token caller(HttpServerRequest request, Set<Role> allowed) {
        Token token = tokens.isEmpty() ? local(request) : bearer(request);
        if (token.role() != Role.ADMIN && !allowed.contains(token.role())) {
            throw new ApiError(
                    403, "forbidden", "A token with the role " + token.role().label() + " may not do this.");
        }
        return token;
    }

    private Token bearer(HttpServerRequest request) {
        Matcher given = BEARER.matcher(requireNonNullElse(request.getHeader("authorization"), ""));
        Token token = given.matches() ? tokens.get(digest(given.group(1))) : null;
        if (token == null) {
            throw new ApiError(401, "invalid_api_key", "Send one of http.tokens as: Authorization: Bearer TOKEN");
        }
        return token;
    }

    /** A page can reach loopback by a form, by a script, or by a name of its own that it points here. */
    private Token local(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        if (authority == null || !isThisMachine(authority.host())) {
            throw new ApiError(
                    403, "forbidden", "The Host header must name this machine. For any other name, set http.tokens.");
        }
        String origin = request.getHeader("origin");
        String own = "http://" + authority.host() + (authority.port() < 0 ? "" : ":" + authority.port());
        if ((origin != null && !origin.equalsIgnoreCase(own))
                || !OWN_SITE.contains(requireNonNullElse(request.getHeader("sec-fetch-site"), "none"))) {
            throw new ApiError(403, "forbidden", "Calls from other web pages are refused.");
        }
        return LOCAL;
    }

    private boolean isThisMachine(String name) {
        return name.equalsIgnoreCase("localhost")
                || name.equalsIgnoreCase(host)
                || (InetAddresses.isUriInetAddress(name)
                        && InetAddresses.forUriString(name).isLoopbackAddress());
    }

    private static HashCode digest(String secret) {
        return Hashing.sha256().hashString(secret, UTF_8);
    }
}
