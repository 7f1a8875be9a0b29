package dev.allot.scheduler.auth;

import dev.allot.api.internal.v1.NoteRevocationsRequest;
import dev.allot.api.internal.v1.RevocationServiceGrpc;
import dev.allot.engine.events.Event;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannels;
import dev.allot.scheduler.store.AccessStore;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Keeps this replica, the engine and the node service up to date with revoked tokens and disabled
 * users. Each step compares and repairs, so a new leader finishes what the last one began.
 */
@Component
public class AccessSync {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration LONGEST_CALL = Duration.ofSeconds(3);

  private record Told(long epoch, Set<String> disabled) {}

  private final AccessStore list;
  private final Leader leader;
  private final ServiceChannels peers;

  private @Nullable Told told;

  AccessSync(TaskRunner tasks, AccessStore list, Leader leader, ServiceChannels peers) {
    this.list = list;
    this.leader = leader;
    this.peers = peers;
    tasks.every(POLL, "Calls are checked against the revocations last read", list::refresh);
    tasks.every(POLL, "Disabled users' jobs are not yet held", this::tellEngine);
    tasks.every(POLL, "The node service has not heard of revoked agents", this::tellNodes);
  }

  /** Returns once the holds are on disk, if this replica leads. */
  public synchronized void tellEngine() {
    leader
        .epochIfLeading()
        .map(epoch -> new Told(epoch, list.disabled()))
        .filter(wanted -> !wanted.equals(told))
        .ifPresent(
            wanted -> {
              // After a failure, what the engine has is not known.
              told = null;
              leader.apply(new Event.SetDisabled(wanted.disabled()));
              told = wanted;
            });
  }

  /** Again and again, so that it hears of them however long it was away. */
  private void tellNodes() {
    List<String> ids = list.revokedOfAgents();
    if (!ids.isEmpty()) {
      var _ =
          RevocationServiceGrpc.newBlockingStub(peers.nodes().channel())
              .withCallCredentials(peers.identity())
              .withDeadlineAfter(LONGEST_CALL)
              .noteRevocations(NoteRevocationsRequest.newBuilder().addAllTokenIds(ids).build());
    }
  }
}
