package dev.allot.scheduler.followers.profiles;

import dev.allot.api.v1.CachePoint;
import dev.allot.api.v1.Profile;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.ResourceMessages;
import dev.allot.platform.background.Task;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.store.history.ChangeFeed;
import dev.allot.scheduler.store.history.History;
import dev.allot.scheduler.store.history.StoredCursor;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/**
 * While this replica leads, learns profiles from the jobs that complete. It follows the feed of
 * changes, so no job waits for it and an outage loses nothing.
 */
@Component
public class ProfileLearner {
  private static final Logger LOG = LoggerFactory.getLogger(ProfileLearner.class);
  private static final Duration NAP = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);
  private static final int JOBS_PER_STEP = 500;
  private static final ChangeFeed.Filter COMPLETED =
      new ChangeFeed.Filter(Set.of(), Set.of(), Set.of("COMPLETED"));

  private final ProfileTable profiles;
  private final Contents contents;
  private final ChangeFeed feed;
  private final History history;
  private final StoredCursor cursor;
  private final Task task;

  ProfileLearner(
      Leader leader,
      ProfileTable profiles,
      Contents contents,
      ChangeFeed feed,
      History history,
      DataSource database,
      TaskRunner tasks) {

    this.profiles = profiles;
    this.contents = contents;
    this.feed = feed;
    this.history = history;
    this.cursor = new StoredCursor("profiles_learnt", "true", database);
    this.task =
        tasks.repeat(
            NAP,
            NAP,
            "Profiles are not brought up to date",
            () -> leader.committedIfLeading().map(this::follow).orElse(false));
  }

  /** Learns from every job that has completed by now, unless that fails or takes long. */
  public void catchUp() {
    task.runAndWait(LONGEST_WAIT);
  }

  /** The cursor commits together with what is learnt, so no run counts twice. */
  private boolean follow(Committed committed) {
    Snapshot snapshot = committed.snapshot();
    // A new leader does not know the sizes of the nodes at once.
    if (snapshot.nodes().isEmpty()) {
      return false;
    }
    ChangeFeed.Page page = cursor.next(feed, committed.lastChange(), COMPLETED, JOBS_PER_STEP);
    if (page.cursor() == page.after()) {
      return false;
    }
    List<Long> ids = page.jobIds();
    List<Job> jobs =
        history.jobs(ids).stream()
            .sorted(Comparator.comparingInt(job -> ids.indexOf(job.id())))
            .toList();
    Map<String, Long> cpus =
        jobs.isEmpty()
            ? Map.of()
            : snapshot.nodes().stream()
                .collect(Collectors.toMap(Node::name, node -> node.capacity().get(Resources.CPU)));
    profiles.changing(
        () -> {
          if (cursor.advance(page)) {
            jobs.forEach(job -> learnOrSkip(job, snapshot.policy(), cpus));
          }
        });
    return page.events().size() == JOBS_PER_STEP;
  }

  private void learnOrSkip(Job job, Policy policy, Map<String, Long> cpus) {
    try {
      ProfileKey.of(job.spec()).ifPresent(key -> learn(key, job, policy, cpus));
    } catch (DataAccessException outage) {
      throw outage;
    } catch (RuntimeException failure) {
      LOG.warn("Nothing is learnt from job {}: {}", job.label(), failure.toString());
    }
  }

  private void learn(ProfileKey key, Job job, Policy policy, Map<String, Long> cpus) {
    Run run = job.run();
    JobEnd ending = job.ending();
    // A later attempt may have gone on from a checkpoint.
    if (run == null
        || ending == null
        || !run.isConfirmed()
        || job.attempt() != 1
        || run.suspendedMillis() > 0) {
      return;
    }
    boolean exclusive = job.spec().request().exclusive();
    int stated = exclusive ? contents.invocation(job).getProfileScale() : 0;
    if (stated == 0
        && policy.partition(run.partition()).filter(one -> one.sharing().spreads()).isEmpty()) {
      return;
    }
    List<NodeAllocation> parts = run.parts();
    boolean whole =
        exclusive
            || parts.stream()
                .allMatch(
                    part ->
                        part.held().get(Resources.CPU)
                            >= cpus.getOrDefault(part.node(), Long.MAX_VALUE));
    if (!whole || parts.stream().mapToLong(NodeAllocation::tasks).sum() != key.tasks()) {
      return;
    }
    Profile known = profiles.find(key).orElseGet(key::emptyProfile);
    int scale = stated > 0 ? stated : scale(known, parts);
    boolean even =
        parts.stream().allMatch(part -> part.tasks() <= Math.ceilDiv(key.tasks(), parts.size()));
    if (!ProfileChecks.SCALES.contains(scale)
        || parts.size() % scale != 0
        || (scale > 1 && !even)) {
      return;
    }
    List<CachePoint> points =
        ending.consumption() == null
            ? List.of()
            : ProfileChecks.points(
                "cachePoints", ResourceMessages.message(ending.consumption()).getCachePointsList());
    RunMeasurement measured =
        new RunMeasurement(
            scale,
            parts.size(),
            stated > 0,
            (double) run.runMillis(ending.millis()) / 1000,
            points);
    if (!profiles.save(ProfileChecks.checked(measured.appliedTo(known)), measured.deliberate())
        && measured.deliberate()) {
      LOG.warn("Nothing is learnt from job {}: {} has too many profiles", job.label(), key.owner());
    }
  }

  /**
   * That of a run on these whole nodes, or 0 if they are no multiple of the fewest that would do.
   */
  private static int scale(Profile known, List<NodeAllocation> parts) {
    long perNode = Math.max(1, parts.getFirst().held().get(Resources.CPU) / known.getCpusPerTask());
    long compact =
        known.getScalesCount() > 0
            ? ProfileChecks.compactNodes(known.getScales(0))
            : Math.ceilDiv(known.getTasks(), perNode);
    return parts.size() % compact == 0 ? (int) (parts.size() / compact) : 0;
  }
}
