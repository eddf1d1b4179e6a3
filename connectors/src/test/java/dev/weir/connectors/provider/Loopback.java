package dev.weir.connectors.provider;

import dev.weir.policy.config.Limits;
import dev.weir.policy.config.Provider;
import dev.weir.policy.conversation.Reply;
import dev.weir.simulator.Response;
import dev.weir.simulator.Scenario;
import dev.weir.simulator.Simulator;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A client, and a simulator for it to call. */
final class Loopback implements AutoCloseable {
    final Vertx vertx = Vertx.vertx();
    final ProviderClient client = new ProviderClient(vertx, Limits.DEFAULT, Fixtures.CLOCK);
    final Simulator simulator;

    Loopback() {
        try {
            simulator = Simulator.start("127.0.0.1", 0, Scenario.HEALTHY.script());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Invocation hello(Provider.Api api) {
        return Fixtures.invocation(api, simulator.url(), Fixtures.HELLO);
    }

    Reply call(Provider.Api api, Response response) {
        simulator.script(call -> response);
        return call(hello(api));
    }

    Reply call(Invocation invocation) {
        return client.call(invocation, 20_000).await();
    }

    @Override
    public void close() {
        client.close().await();
        vertx.close().await();
        simulator.close();
    }
}
