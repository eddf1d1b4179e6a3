package dev.weir.policy.config.load;

import com.google.common.collect.ImmutableMap;
import dev.weir.policy.config.Alerts;
import dev.weir.policy.config.Alerts.Measure;
import dev.weir.policy.config.Monitoring;
import dev.weir.policy.config.Notify;
import dev.weir.policy.config.Webhook;
import java.math.BigDecimal;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads {@code metrics}, {@code tracing} and {@code alerts}. */
final class MonitoringReader {
    private MonitoringReader() {}

    static Monitoring read(Section file, Notify notify) {
        Setting alerts = file.get("alerts");
        Alerts asked = alerts.isPresent()
                ? alerts.switchedSection(section -> Optional.of(alerts(section)))
                        .orElse(Alerts.OFF)
                : alerts.section(MonitoringReader::alerts);
        return new Monitoring(
                file.get("metrics").bool().orElse(true),
                file.get("tracing").optionalSection(MonitoringReader::tracing).orElse(null),
                notify.isOn() ? asked : Alerts.OFF);
    }

    private static Optional<Monitoring.Tracing> tracing(Section tracing) {
        Map<String, String> headers = Addresses.headers(tracing.get("headers"));
        double sample =
                tracing.get("sample").decimal(0, 1).map(BigDecimal::doubleValue).orElse(1.0);
        // One file serves with a collector and without, by an endpoint from a variable that may be empty.
        Setting endpoint = tracing.get("endpoint").isWritten()
                ? tracing.get("endpoint")
                : tracing.require("endpoint", "Give the collector's OTLP/HTTP address, such as http://localhost:4318");
        return endpoint.parsed(MonitoringReader::collector)
                .map(url -> new Monitoring.Tracing(new Webhook(url, headers), sample));
    }

    private static URI collector(String text) {
        URI url = Addresses.withoutPassword(text, "http://localhost:4318");
        return url.getPath().length() <= 1 ? url.resolve("/v1/traces") : url;
    }

    private static Alerts alerts(Section alerts) {
        Map<Measure, Double> thresholds = new TreeMap<>();
        for (Measure measure : Measure.values()) {
            Setting setting = alerts.get(measure.label());
            Optional<Double> threshold = switch (measure) {
                case FALLBACK_RATE -> threshold(setting, 0, 1, 0.1);
                case DLQ_RATE -> threshold(setting, 1, 1_000, 3);
                case TRIAGE_RATE, P95_LATENCY, TOKENS -> threshold(setting, 1, 1_000, 2);
            };
            threshold.ifPresent(value -> thresholds.put(measure, value));
        }
        return new Alerts(
                alerts.get("circuit").bool().orElse(true),
                threshold(alerts.get("budget"), 0, 1, 0.8).orElse(null),
                ImmutableMap.copyOf(thresholds),
                alerts.get("min_requests").integer(1, 1_000_000).orElse(30));
    }

    private static Optional<Double> threshold(Setting setting, int above, int most, double usual) {
        if (!setting.isPresent()) {
            return Optional.of(usual);
        }
        if (setting.isScalar() && setting.text().orElseThrow().matches("(?i)true|false")) {
            return setting.bool().filter(on -> on).map(on -> usual);
        }
        return setting.decimal(above, most)
                .map(BigDecimal::doubleValue)
                .flatMap(value -> value > above
                        ? Optional.of(value)
                        : setting.reject("must be more than " + above + ". Write false to turn it off"));
    }
}
