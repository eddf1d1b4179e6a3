package dev.weir.policy.config.load;

import dev.weir.policy.config.Webhook;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Reads URLs and headers. Any of them may be a secret, so none is quoted in a message. */
final class Addresses {
    static final String HEADER_NAME = "[-\\w!#$%&'*+.^`|~]+";
    static final String HEADER_VALUE = "[ -~]*";
    static final String ONE_LINE = "one line of ASCII. Look for a control character or a pasted symbol";

    private Addresses() {}

    static URI url(String text, String example) {
        URI url;
        try {
            url = new URI(text.strip());
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException("it is not a URL. Write one such as " + example);
        }
        if (!("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                || url.getHost() == null
                || url.getPort() > 65_535) {
            throw new IllegalArgumentException(
                    "it needs http:// or https:// and a valid host. Write a URL such as " + example);
        }
        return url;
    }

    static Map<String, String> headers(Setting setting) {
        Map<String, String> headers = new LinkedHashMap<>();
        setting.entries().forEach((name, value) -> {
            if (name.matches(HEADER_NAME)) {
                value.matching(HEADER_VALUE, ONE_LINE).ifPresent(text -> headers.put(name, text));
            } else {
                setting.rejectKey(value, "has a name that no header can have. Write \"Name: value\"");
            }
        });
        return Collections.unmodifiableMap(headers);
    }

    /** A URL alone, or {@code url} and {@code headers}. */
    static Optional<Webhook> webhook(Setting setting) {
        if (setting.isScalar()) {
            return setting.parsed(Addresses::webhookUrl).map(url -> new Webhook(url, Map.of()));
        }
        return setting.optionalSection(hook -> {
            Map<String, String> headers = headers(hook.get("headers"));
            return hook.require("url", "Give the address to post to")
                    .parsed(Addresses::webhookUrl)
                    .map(url -> new Webhook(url, headers));
        });
    }

    static URI webhookUrl(String text) {
        return withoutPassword(text, "https://example.com/hooks/weir");
    }

    /** A URL that paths are added to. {@code advice} says where a password belongs. */
    static URI base(String text, String example, String advice) {
        URI url = url(text, example);
        if (url.getRawUserInfo() != null || url.getRawQuery() != null || url.getRawFragment() != null) {
            throw new IllegalArgumentException("it must end with its path and hold no password. " + advice);
        }
        return url;
    }

    static URI withoutPassword(String text, String example) {
        URI url = url(text, example);
        if (url.getRawUserInfo() != null) {
            throw new IllegalArgumentException("it holds a password. Put that in headers: {Authorization: ...}");
        }
        return url;
    }
}
