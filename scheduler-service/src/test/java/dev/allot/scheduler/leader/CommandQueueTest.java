package dev.allot.scheduler.leader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.engine.events.Event;
import dev.allot.scheduler.commit.Command;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommandQueueTest {
  private static final long MILLI = 1_000_000;

  private long nanos;
  private final CommandQueue commands = new CommandQueue(() -> nanos);

  @Test
  void slowCommandsLeaveRoomForOthersAndKeepTheirOrder() throws InterruptedException {
    List<Command> slow = List.of(post("ada"), post("ada"), post("ada"));
    Command quick = post("bob");

    assertThat(batch(slow)).containsExactly(slow.get(0), quick);
    Command next = post("bob");
    Command report = post(CommandQueue.SYSTEM);
    assertThat(batch(slow)).containsExactly(report, next);
    nanos += 200 * MILLI;
    assertThat(batch(slow)).containsExactly(slow.get(1));
  }

  @Test
  void aUserAloneNeverRests() throws InterruptedException {
    List<Command> slow = List.of(post("ada"), post("ada"));

    assertThat(List.of(batch(slow), batch(slow)))
        .containsExactly(slow.subList(0, 1), slow.subList(1, 2));
  }

  private Command post(String sender) {
    Command command = new Command.Apply(new Event.InventoryLost());
    commands.post(sender, command);
    return command;
  }

  private List<Command> batch(List<Command> slow) throws InterruptedException {
    CommandQueue.Round round = commands.gather(Duration.ZERO);
    List<Command> taken = new ArrayList<>();
    for (int i = 0; i <= round.commands().size(); i++) {
      if (round.takes(i)) {
        taken.add(round.commands().get(i));
        nanos += slow.contains(taken.getLast()) ? 100 * MILLI : MILLI;
      }
    }
    round.finish();
    return taken;
  }
}
