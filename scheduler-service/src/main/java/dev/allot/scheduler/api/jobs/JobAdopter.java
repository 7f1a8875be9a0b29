package dev.allot.scheduler.api.jobs;

import com.google.common.collect.Lists;
import dev.allot.api.internal.v1.Adoption;
import dev.allot.api.internal.v1.AdoptionServiceGrpc;
import dev.allot.api.internal.v1.ExchangeRequest;
import dev.allot.api.internal.v1.ExchangeResponse;
import dev.allot.api.internal.v1.ForeignJob;
import dev.allot.api.internal.v1.ForeignState;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannels;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Adopts the jobs that users submit directly to another resource manager. It queues a job here for
 * each of them, and keeps the two in step.
 */
@Component
public class JobAdopter {

  private static final Duration NAP = Duration.ofMillis(500);

  private static final int MAX_ANSWER_BYTES = 64 << 20;
  private static final int EVENTS_AT_ONCE = 500;
  private final Leader leader;
  private final ServiceChannels peers;

  private List<Adoption> news = List.of();

  JobAdopter(Leader leader, ServiceChannels peers, TaskRunner tasks) {

    this.leader = leader;
    this.peers = peers;
    tasks.every(NAP, "The queues of other managers are not followed", this::exchangeIfDue);
  }

  /** Only a named backend has a queue of its own. */
  private void exchangeIfDue() {
    if (leader.committedIfLeading().stream()
        .flatMap(now -> now.snapshot().backends().stream())
        .anyMatch(backend -> !backend.name().isEmpty())) {
      exchange();
    }
  }

  private void exchange() {
    ExchangeRequest request = ExchangeRequest.newBuilder().addAllAdoptions(news).build();
    ExchangeResponse picture =
        peers
            .nodes()
            .call(
                AdoptionServiceGrpc::newBlockingStub,
                peers.identity(),
                stub -> stub.withMaxInboundMessageSize(MAX_ANSWER_BYTES).exchange(request));
    Snapshot snapshot = leader.snapshot();
    List<Adoption> done = new ArrayList<>();
    List<Event> events = new ArrayList<>();
    for (ForeignJob foreign : picture.getJobsList()) {
      Adoption before =
          Adoption.newBuilder()
              .setKey(foreign.getKey())
              .setJob(foreign.getJob())
              .setHeld(foreign.getHeld())
              .build();
      Adoption after =
          foreign.getJob() == 0
              ? adopt(foreign, snapshot.policy())
              : follow(foreign, before, snapshot.jobs().get(foreign.getJob()), events);
      if (!after.equals(before)) {
        done.add(after);
      }
    }
    picture
        .getExtensionsList()
        .forEach(
            one ->
                events.add(
                    new Event.Extend(
                        one.getRun().getJob(), one.getRun().getAttempt(), one.getSeconds())));
    Lists.partition(events, EVENTS_AT_ONCE).forEach(leader::offer);
    news = done;
  }

  /** The key is its request id, so it is queued once however often it is told. */
  private Adoption adopt(ForeignJob foreign, Policy policy) {
    Adoption.Builder adoption = Adoption.newBuilder().setKey(foreign.getKey());
    Optional<Partition> home =
        policy.partitions().stream()
            .filter(one -> one.backendName().equals(foreign.getManager()))
            .findFirst();
    if (home.isEmpty()) {
      return adoption
          .setRefusal(
              "no partition has \"manager: %s\". Add one with allot apply."
                  .formatted(foreign.getManager()))
          .build();
    }
    SubmitJobRequest request =
        foreign.getRequest().toBuilder()
            .setRequestId(foreign.getKey())
            .setPartition(home.get().name())
            .setHold(foreign.getState() != ForeignState.FOREIGN_STATE_WAITING)
            .build();
    try {
      Caller owner =
          new Caller(Names.name("UNAME", foreign.getOwner()), Role.ROLE_USER, Instant.MAX);
      Job job =
          leader
              .submit(List.of(Submission.read(request, owner, false, "").job()), _ -> "")
              .jobs()
              .getFirst();
      return adoption.setJob(job.id()).setHeld(job.hold() != Job.Hold.NONE).build();
    } catch (StatusRuntimeException refusal) {
      return adoption.setRefusal(String.valueOf(refusal.getStatus().getDescription())).build();
    }
  }

  private static Adoption follow(
      ForeignJob foreign, Adoption known, @Nullable Job job, List<Event> events) {
    if (job == null) {
      return known.toBuilder().setEnded(true).build();
    }
    if (job.state() != JobState.PENDING) {
      return known;
    }
    Requester owner = new Requester(job.spec().owner(), false);
    ForeignState state = foreign.getState();
    if (state == ForeignState.FOREIGN_STATE_GONE) {
      events.add(new Event.Control(job.id(), owner, Event.Verb.CANCEL));
    } else if (state == ForeignState.FOREIGN_STATE_STARTED) {
      events.add(
          new Event.StartedElsewhere(
              job.id(),
              foreign.getSharesList().stream()
                  .map(
                      share ->
                          new NodeAllocation(
                              share.getNode(),
                              share.getTasks(),
                              ResourceMessages.resources(share.getResources()),
                              List.of()))
                  .toList()));
    } else if (state == ForeignState.FOREIGN_STATE_HELD && job.hold() == Job.Hold.NONE) {
      events.add(new Event.Control(job.id(), owner, Event.Verb.HOLD));
      return known.toBuilder().setHeld(true).build();
    } else if (state == ForeignState.FOREIGN_STATE_WAITING && known.getHeld()) {
      events.add(new Event.Control(job.id(), owner, Event.Verb.RELEASE));
      return known.toBuilder().setHeld(false).build();
    }
    return known;
  }
}
