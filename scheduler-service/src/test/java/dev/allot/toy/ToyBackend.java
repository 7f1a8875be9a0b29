package dev.allot.toy;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.internal.v1.RunSignal;
import dev.allot.api.internal.v1.RunStart;
import dev.allot.api.v1.Capability;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.Driver;
import dev.allot.nodes.spi.DriverEvents;
import dev.allot.nodes.spi.DriverSource;
import dev.allot.nodes.spi.Machine;
import dev.allot.nodes.spi.OrderEpoch;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** A whole backend. It has one node, whose runs do nothing until a signal ends them. */
public final class ToyBackend implements DriverSource {
  private static final Backend BACKEND =
      Backend.of("toy", "sandbox", Set.of(Capability.CAPABILITY_SIGNALS), Set.of(), List.of());

  @Override
  public List<Backend> backends() {
    return List.of(BACKEND);
  }

  @Override
  public Running begin(long epoch, CoreAccess core) {
    ToyDriver driver = new ToyDriver(core, Executors.newSingleThreadExecutor());
    driver.later(
        events -> {
          events.admit(new Machine("toy1", BACKEND, "toy", 4, 1024));
          events.attached("toy1", driver, List.of(), "");
        });
    return driver.thread::shutdownNow;
  }

  private record ToyDriver(CoreAccess core, ExecutorService thread) implements Driver {
    @Override
    public void put(String node, Run run, OrderEpoch epoch) {
      RunStart start =
          RunStart.newBuilder().setTime(Timestamps.now()).setStdoutPath("toy:nowhere").build();
      later(
          events ->
              events.reported(
                  node, RunReport.newBuilder().setId(run.getId()).setStart(start).build()));
    }

    @Override
    public void signal(String node, RunSignal signal, OrderEpoch epoch) {
      RunEnd end =
          RunEnd.newBuilder()
              .setTime(Timestamps.now())
              .setCause(EndCause.END_CAUSE_EXITED)
              .setExitCode(0)
              .build();
      later(
          events ->
              events.reported(
                  node, RunReport.newBuilder().setId(signal.getId()).setEnd(end).build()));
    }

    @Override
    public void drop(String node, RunId id, OrderEpoch epoch) {
      later(events -> events.forgotten(node, id));
    }

    private void later(Consumer<DriverEvents> step) {
      thread.execute(() -> core.run(step));
    }
  }
}
