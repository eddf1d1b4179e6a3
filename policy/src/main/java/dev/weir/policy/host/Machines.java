package dev.weir.policy.host;

import dev.weir.policy.cache.CacheMachine;
import dev.weir.policy.cache.Question;
import dev.weir.policy.config.Config;
import dev.weir.policy.gate.Desk;
import dev.weir.policy.gate.DeskMachine;
import dev.weir.policy.gate.Gate;
import dev.weir.policy.gate.GateMachine;
import dev.weir.policy.gate.Line;
import dev.weir.policy.machine.Machine;
import dev.weir.policy.machine.Stored;
import dev.weir.policy.money.Account;
import dev.weir.policy.money.BudgetMachine;
import dev.weir.policy.protocol.BudgetMessage;
import dev.weir.policy.protocol.CacheMessage;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Payload;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.WatchMessage;
import dev.weir.policy.run.RunMachine;
import dev.weir.policy.run.RunState;
import dev.weir.policy.watch.Watch;
import dev.weir.policy.watch.Watchdog;
import java.util.List;
import java.util.function.LongSupplier;

/** Every machine, and every record that is stored. */
public final class Machines {
    static final List<Class<? extends Stored>> STORED = List.of(
            RunMessage.class,
            RunState.class,
            Payload.class,
            Draft.class,
            Job.class,
            DeskMessage.class,
            Desk.class,
            Line.Queued.class,
            Line.Lane.class,
            GateMessage.class,
            Gate.class,
            BudgetMessage.class,
            Account.class,
            Account.Place.class,
            CacheMessage.class,
            CacheMessage.Kept.class,
            Question.class,
            WatchMessage.class,
            Watch.class);

    private Machines() {}

    public static List<Machine<?, ?>> of(Config config, LongSupplier bytesPerDesk) {
        return List.of(
                new RunMachine(config),
                new DeskMachine(config, bytesPerDesk),
                new GateMachine(config),
                new BudgetMachine(config),
                new CacheMachine(),
                new Watchdog());
    }
}
