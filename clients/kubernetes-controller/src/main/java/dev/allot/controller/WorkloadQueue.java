package dev.allot.controller;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.Explanation;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.LikelyStart;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.api.v1.Token;
import dev.allot.client.AllotClient;
import dev.allot.client.ClientException;
import dev.allot.kubernetes.Changes;
import dev.allot.kubernetes.NodeFit;
import dev.allot.kubernetes.Workload;
import dev.allot.kubernetes.WorkloadKind;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.values.HostList;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Submits a job for each labelled Job and JobSet, shows the job's state on the object, and cancels
 * the job when the object is deleted. The node service resumes the object when the job starts.
 */
final class WorkloadQueue implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(WorkloadQueue.class);
  private static final Duration PAUSE = Duration.ofSeconds(3);

  /** How soon a refused submission, a forecast and a kind that is not installed are tried again. */
  private static final Duration AGAIN = Duration.ofSeconds(30);

  private static final Duration TOKEN_LIFETIME = Duration.ofDays(2);
  private static final int FORECASTS_PER_PASS = 10;

  private record Source(String namespace, WorkloadKind kind) {}

  private record UsersClient(AllotClient client, Instant renewal) {}

  private final KubernetesClient kubernetes;
  private final AllotClient allot;
  private final WorkloadRequests requests;
  private final WorkloadMarks marks;
  private final Semaphore changes = new Semaphore(0);
  private final Map<Source, SharedIndexInformer<GenericKubernetesResource>> informers =
      new HashMap<>();
  private final Map<String, UsersClient> users = new HashMap<>();

  /** By what it is about, when something may be tried again. */
  private final Map<String, Instant> waits = new HashMap<>();

  private int forecasts;

  WorkloadQueue(KubernetesClient kubernetes, AllotClient allot, WorkloadRequests requests) {
    this.kubernetes = kubernetes;
    this.allot = allot;
    this.requests = requests;
    marks = new WorkloadMarks(kubernetes);
  }

  @Override
  public void run() {
    try {
      while (true) {
        changes.drainPermits();
        guarded("the queue", this::pass);
        boolean _ = changes.tryAcquire(PAUSE.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException _) {
      informers.values().forEach(SharedIndexInformer::close);
    }
  }

  private void pass() {
    waits.values().removeIf(Instant.now()::isAfter);
    forecasts = 0;
    requests
        .namespaces()
        .keySet()
        .forEach(
            namespace ->
                Stream.of(WorkloadKind.values())
                    .forEach(kind -> watch(new Source(namespace, kind))));
    List<Workload> open =
        informers.values().stream()
            .flatMap(informer -> informer.getStore().list().stream())
            .map(Workload::new)
            .filter(
                workload ->
                    WorkloadMarks.isHeld(workload)
                        || (!workload.isDeleted() && workload.annotation(Workload.JOB).isEmpty()))
            .filter(
                workload ->
                    workload.object().getMetadata().getOwnerReferences().stream()
                        .noneMatch(owner -> owner.getKind().equals("JobSet")))
            .sorted(
                Comparator.comparing(
                    workload -> workload.object().getMetadata().getCreationTimestamp()))
            .toList();
    List<String> ids =
        open.stream()
            .map(workload -> workload.annotation(Workload.JOB))
            .filter(id -> id.matches("[1-9]\\d{0,17}"))
            .toList();
    Map<String, Job> jobs = new HashMap<>();
    if (!ids.isEmpty()) {
      allot
          .jobs()
          .all(JobSelection.of(ids, JobStates.parse(List.of("all"))))
          .forEach(job -> jobs.put(job.getId(), job));
    }
    for (Workload workload : open) {
      // Whoever made the object can write any id on it.
      Optional<Job> job =
          Optional.ofNullable(jobs.get(workload.annotation(Workload.JOB)))
              .filter(
                  one ->
                      one.getRequestId().equals(uid(workload))
                          && one.getWorkload().equals(workload.reference()));
      guarded(workload.reference(), () -> follow(workload, job));
    }
  }

  private void watch(Source source) {
    if (!informers.containsKey(source) && isDue(source.toString())) {
      try {
        informers.put(
            source,
            source
                .kind()
                .in(kubernetes, source.namespace())
                .withLabel(Workload.PARTITION)
                .inform(new Changes<>(changes::release)));
      } catch (KubernetesClientException e) {
        LOG.atLevel(source.kind() == WorkloadKind.JOB ? Level.WARN : Level.DEBUG)
            .log("Cannot watch {}: {}", source, e.getMessage());
      }
    }
  }

  private void follow(Workload workload, Optional<Job> job) {
    if (workload.isDeleted() && workload.result().isPresent() && job.isPresent()) {
      show(workload, job.get());
    } else if (workload.isDeleted()) {
      job.filter(one -> !one.hasEndTime())
          .ifPresent(
              one -> allot.jobs().cancel(one.getId(), workload.reference() + " was deleted"));
      marks.hold(workload, false);
    } else if (job.isEmpty()) {
      if (isDue("submit " + uid(workload))) {
        submit(workload);
      }
    } else {
      show(workload, job.get());
    }
  }

  private void submit(Workload workload) {
    String namespace = workload.object().getMetadata().getNamespace();
    try {
      if (workload.podLabel().isEmpty()) {
        throw new ClientException(
            "It got its label for Allot after it was made. Delete it, and make it again with the label.");
      }
      SubmitJobRequest.Builder request =
          requests
              .of(workload, namespace)
              .setRequestId(uid(workload))
              .setWorkload(workload.reference())
              .setName(workload.object().getMetadata().getName());
      List<Partition> partitions =
          allot.partitions().getPartitionsList().stream().filter(Partition::hasContainers).toList();
      if (partitions.stream().noneMatch(one -> one.getName().equals(request.getPartition()))) {
        throw new ClientException(
            "Its label %s must name a partition of pods: %s."
                .formatted(
                    Workload.PARTITION,
                    partitions.stream().map(Partition::getName).collect(Collectors.joining(", "))));
      }
      exclude(workload, request);
      Workload held = marks.hold(workload, true);
      show(held, as(requests.payer(namespace).user()).jobs().submit(request.build()));
    } catch (ClientException refusal) {
      if (refusal.isOutage()) {
        waits.remove("submit " + uid(workload));
      }
      marks.show(
          workload,
          refusal.isOutage() ? "Unreachable" : "Refused",
          "",
          String.valueOf(refusal.getMessage()),
          Map.of());
    }
  }

  private void exclude(Workload workload, SubmitJobRequest.Builder request) {
    Set<String> unfit =
        WorkloadRequests.unfit(
                workload,
                kubernetes
                    .nodes()
                    .list(new ListOptionsBuilder().withResourceVersion("0").build())
                    .getItems()
                    .stream()
                    .map(NodeFit::of)
                    .toList())
            .collect(Collectors.toSet());
    if (!unfit.isEmpty()) {
      List<String> known =
          allot
              .all(
                  "/v1/nodes",
                  ListNodesRequest.getDefaultInstance(),
                  ListNodesResponse.getDefaultInstance())
              .getNodesList()
              .stream()
              .map(node -> node.getName())
              .filter(unfit::contains)
              .toList();
      request.getResourcesBuilder().setExcludedNodes(HostList.compress(known));
    }
  }

  private void show(Workload workload, Job job) {
    Map<String, String> more = new HashMap<>(Map.of(Workload.JOB, job.getId()));
    if (job.getState() != JobState.JOB_STATE_PENDING) {
      more.put(WorkloadMarks.LIKELY_START, "");
    } else if (forecasts < FORECASTS_PER_PASS
        && isDue("forecast " + uid(workload) + job.getReason())) {
      forecasts++;
      more.put(WorkloadMarks.LIKELY_START, likelyStart(job));
    }
    String text =
        switch (job.getState()) {
          case JOB_STATE_RUNNING ->
              "It runs on "
                  + HostList.compress(
                      job.getAllocationList().stream().map(NodeShare::getNode).toList())
                  + ".";
          default -> job.getMessage();
        };
    String state = job.getState().name().substring("JOB_STATE_".length());
    Workload shown =
        marks.show(
            workload,
            state,
            job.getReason(),
            "Job %s is %s. %s".formatted(job.getId(), state, text).strip(),
            more);
    if (job.hasEndTime()) {
      marks.hold(shown, false);
    }
  }

  private String likelyStart(Job job) {
    Explanation why =
        allot.get(
            AllotClient.path("/v1/jobs", job.getId()) + ":explain",
            Explanation.getDefaultInstance());
    LikelyStart likely = why.getLikelyStart();
    return why.hasLikelyStart()
        ? "%s (%s to %s)"
            .formatted(
                minute(likely.getTime()),
                minute(likely.getEarlyTime()),
                minute(likely.getLateTime()))
        : "unknown";
  }

  private AllotClient as(String user) {
    UsersClient known = users.get(user);
    if (known == null || Instant.now().isAfter(known.renewal())) {
      Token token =
          allot.post(
              "/v1/tokens",
              CreateTokenRequest.newBuilder()
                  .setSubject(user)
                  .setLifetime(Durations.fromSeconds(TOKEN_LIFETIME.toSeconds()))
                  .build(),
              Token.getDefaultInstance(),
              true);
      known =
          new UsersClient(
              allot.withToken(token.getToken()), Instant.now().plus(TOKEN_LIFETIME.dividedBy(2)));
      users.put(user, known);
    }
    return known.client();
  }

  private boolean isDue(String matter) {
    return waits.putIfAbsent(matter, Instant.now().plus(AGAIN)) == null;
  }

  /** One object's trouble must not hold up the others. */
  private void guarded(String subject, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException failure) {
      if (isDue("warn " + subject)) {
        LOG.warn("Cannot follow {}, and will try again: {}", subject, failure.toString());
      }
    }
  }

  private static String uid(Workload workload) {
    return workload.object().getMetadata().getUid();
  }

  private static Instant minute(Timestamp time) {
    return Instant.ofEpochSecond(time.getSeconds()).truncatedTo(ChronoUnit.MINUTES);
  }
}
