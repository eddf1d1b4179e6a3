package dev.weir.policy.config.load;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import dev.weir.policy.config.DatabaseAddress;
import dev.weir.policy.config.LedgerSettings;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads the address of a PostgreSQL database, as libpq or as JDBC writes it; and {@code ledger}, which may have one. */
final class DatabaseReader {
    private DatabaseReader() {}

    static Optional<DatabaseAddress> address(Section section, Setting given) {
        Optional<URI> url = given.parsed(DatabaseReader::postgres);
        List<String> login = url.map(URI::getUserInfo)
                .map(Splitter.on(':').limit(2)::splitToList)
                .orElse(List.of());
        String username = section.get("username").text().orElse(login.isEmpty() ? null : login.getFirst());
        String password = section.get("password").text().orElse(login.size() < 2 ? null : login.get(1));
        return url.map(found -> new DatabaseAddress(
                "jdbc:" + found.toString().replaceFirst("^\\w+://([^/]*@)?", "postgresql://"), username, password));
    }

    static LedgerSettings ledger(Section ledger, String applicationId) {
        return new LedgerSettings(
                ledger.get("follow").bool().orElse(true),
                address(ledger, ledger.get("url")).orElse(null),
                ledger.get("schema")
                        .matching("[a-z_][a-z0-9_]{0,62}", "lower-case letters, digits and underscores")
                        .orElse(Ascii.truncate(
                                applicationId.toLowerCase(Locale.ROOT).replaceAll("\\W", "_"), 63, "")),
                ledger.get("retention").positiveDuration().orElse(Duration.ofDays(30)),
                ledger.get("payloads").bool().orElse(true));
    }

    private static URI postgres(String text) {
        try {
            URI url = new URI(text.strip().replaceFirst("^jdbc:", ""));
            if (url.toString().matches("postgres(ql)?://[^/]+/.+")) {
                return url;
            }
        } catch (URISyntaxException quotesThePassword) {
            throw new IllegalArgumentException("it is not a URL. Give a password that has symbols in it as password");
        }
        throw new IllegalArgumentException("it must be such as postgresql://localhost:5432/weir");
    }
}
