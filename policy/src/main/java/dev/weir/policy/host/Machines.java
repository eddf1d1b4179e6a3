package dev.weir.policy.host;

import dev.weir.policy.agent.Step;
import dev.weir.policy.alert.Census;
import dev.weir.policy.alert.CensusMachine;
import dev.weir.policy.alert.Outage;
import dev.weir.policy.alert.OutageMachine;
import dev.weir.policy.alert.Sample;
import dev.weir.policy.alert.Shortage;
import dev.weir.policy.alert.ShortageMachine;
import dev.weir.policy.alert.Trend;
import dev.weir.policy.alert.TrendMachine;
import dev.weir.policy.arrival.ReplayMachine;
import dev.weir.policy.arrival.Replayed;
import dev.weir.policy.arrival.SchemaMachine;
import dev.weir.policy.arrival.SchemaQueue;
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
import dev.weir.policy.memory.PastTurn;
import dev.weir.policy.memory.Recollection;
import dev.weir.policy.memory.Session;
import dev.weir.policy.memory.SessionMachine;
import dev.weir.policy.memory.UserMachine;
import dev.weir.policy.memory.UserSessions;
import dev.weir.policy.money.Account;
import dev.weir.policy.money.BudgetMachine;
import dev.weir.policy.notify.Courier;
import dev.weir.policy.notify.CourierMachine;
import dev.weir.policy.notify.Digest;
import dev.weir.policy.notify.DigestMachine;
import dev.weir.policy.protocol.Arrival;
import dev.weir.policy.protocol.BudgetMessage;
import dev.weir.policy.protocol.CacheMessage;
import dev.weir.policy.protocol.CaseNotice;
import dev.weir.policy.protocol.CourierMessage;
import dev.weir.policy.protocol.DeskMessage;
import dev.weir.policy.protocol.Draft;
import dev.weir.policy.protocol.GateMessage;
import dev.weir.policy.protocol.Job;
import dev.weir.policy.protocol.Payload;
import dev.weir.policy.protocol.Replay;
import dev.weir.policy.protocol.RunMessage;
import dev.weir.policy.protocol.SchemaMessage;
import dev.weir.policy.protocol.SessionMessage;
import dev.weir.policy.protocol.UserMessage;
import dev.weir.policy.protocol.WatchMessage;
import dev.weir.policy.request.Reception;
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
            Watch.class,
            Replay.class,
            Replayed.class,
            SchemaMessage.class,
            SchemaQueue.class,
            Arrival.class,
            CourierMessage.class,
            Courier.class,
            Courier.Parcel.class,
            Courier.Out.class,
            CaseNotice.class,
            Digest.class,
            Step.class,
            Recollection.class,
            SessionMessage.class,
            Session.class,
            Session.Waiter.class,
            Session.Summary.class,
            PastTurn.class,
            UserMessage.class,
            UserSessions.class,
            Outage.class,
            Shortage.class,
            Census.class,
            Sample.class,
            Trend.class);

    private Machines() {}

    public static List<Machine<?, ?>> of(Config config, LongSupplier bytesPerDesk) {
        var reception = new Reception(config);
        return List.of(
                new RunMachine(config),
                new DeskMachine(config, bytesPerDesk),
                new GateMachine(config),
                new BudgetMachine(config),
                new CacheMachine(),
                new Watchdog(),
                new SessionMachine(config),
                new UserMachine(),
                new ReplayMachine(reception),
                new SchemaMachine(reception),
                new CourierMachine(config),
                new DigestMachine(config.notices()),
                new CensusMachine(),
                new TrendMachine(config),
                new OutageMachine(config),
                new ShortageMachine(config));
    }
}
