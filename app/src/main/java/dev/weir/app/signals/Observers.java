package dev.weir.app.signals;

import dev.weir.model.Event;
import dev.weir.policy.machine.Header;
import dev.weir.topology.Observer;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands what the flow does to several observers. A fault in one must not stop the flow. */
public record Observers(List<Observer> all) implements Observer {
    private static final Logger LOG = LoggerFactory.getLogger(Observers.class);

    @Override
    public void published(Event event, List<Header> headers) {
        for (Observer observer : all) {
            try {
                observer.published(event, headers);
            } catch (RuntimeException e) {
                LOG.atError()
                        .addKeyValue("request_id", event.requestId())
                        .setCause(e)
                        .log("An event could not be observed");
            }
        }
    }

    @Override
    public void waiting(int partition, Map<String, Integer> tickets) {
        all.forEach(observer -> observer.waiting(partition, tickets));
    }
}
