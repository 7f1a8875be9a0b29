package dev.allot.scheduler.access;

import dev.allot.api.internal.v1.NoteRevocationsRequest;
import dev.allot.api.internal.v1.RevocationServiceGrpc;
import dev.allot.engine.Event;
import dev.allot.platform.chores.Chores;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.peers.Peers;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;

/**
 * Brings the stored list to those who enforce it: this replica, the engine and the node service.
 * Each step compares and repairs, so any leader finishes what another began.
 */
@Component
class AccessKeeper implements DisposableBean {
  private static final Duration POLL = Duration.ofSeconds(1);
  private static final Duration LONGEST_CALL = Duration.ofSeconds(3);

  private record Told(long epoch, Set<String> disabled) {}

  private final AccessRegister list;
  private final Leader leader;
  private final Peers peers;
  private final Chores chores = new Chores();
  private @Nullable Told told;

  AccessKeeper(AccessRegister list, Leader leader, Peers peers) {
    this.list = list;
    this.leader = leader;
    this.peers = peers;
    chores.every(POLL, "Calls are checked against the revocations last read", list::refresh);
    chores.every(POLL, "Disabled users' jobs are not yet held", this::tellEngine);
    chores.every(POLL, "The node service has not heard of revoked agents", this::tellNodes);
  }

  /** Returns once the holds are on disk, if this replica leads. */
  synchronized void tellEngine() {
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

  @Override
  public void destroy() {
    chores.close();
  }
}
