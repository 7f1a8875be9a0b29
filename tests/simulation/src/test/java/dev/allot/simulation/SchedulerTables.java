package dev.allot.simulation;

import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.Rank;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.Event;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.jobs.Job;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.commit.Outbox;
import dev.allot.scheduler.commit.Store;
import dev.allot.scheduler.mapping.ChargeMessages;
import dev.allot.scheduler.mapping.StoredJobs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The scheduler's schema in memory. Jobs pass through their stored form. */
final class SchedulerTables implements Store, Contents, Outbox {
  private static final StoredPolicy POLICY =
      PolicyMessages.FIRST.toBuilder()
          .addQos(
              Qos.newBuilder()
                  .setName("low")
                  .setRank(Rank.newBuilder().setPreemption(Preemption.PREEMPTION_REQUEUE)))
          .addQos(Qos.newBuilder().setName("high").setRank(Rank.newBuilder().setTier(1)))
          .build();

  final Schema schema;
  private static final int KEPT_COMMITS = 8;

  private record Logged(Mark mark, List<Long> ids) {}

  private final List<Logged> log = new ArrayList<>(List.of(new Logged(new Mark(0, 0), List.of())));
  private long writes;
  private final SortedMap<Long, Job> records = new TreeMap<>();
  private final Map<String, ByteString> contents = new HashMap<>();
  private final List<Entry> entries = new ArrayList<>();
  private long lastLetter;
  private long lastChange;

  SchedulerTables(World world) {
    schema = new Schema(world);
  }

  List<Job> jobs() {
    return List.copyOf(records.values());
  }

  List<Job> active() {
    return records.values().stream().filter(job -> !job.state().hasEnded()).toList();
  }

  Job job(long id) {
    return records.get(id);
  }

  long writes() {
    return writes;
  }

  boolean hasLetters() {
    return !entries.isEmpty();
  }

  @Override
  public State load() {
    return schema.transact(
        () ->
            new State(
                PolicyMessages.read(POLICY),
                new Event.SetAccounts(Accounts.NONE),
                records.isEmpty() ? 0 : records.lastKey(),
                lastChange,
                false));
  }

  @Override
  public Difference since(Mark mark) {
    return schema.transact(
        () -> {
          int known = log.stream().map(Logged::mark).toList().indexOf(mark);
          if (known < 0) {
            return new Difference(log.getLast().mark(), true, List.of(), active());
          }
          List<Long> touched =
              log.stream().skip(known + 1).flatMap(one -> one.ids().stream()).toList();
          return new Difference(
              log.getLast().mark(),
              false,
              touched,
              touched.stream().map(this::job).filter(job -> !job.state().hasEnded()).toList());
        });
  }

  @Override
  public List<Job> findByRequest(List<RequestKey> keys) {
    return select(job -> keys.contains(RequestKey.of(job.spec())));
  }

  @Override
  public List<Job> findById(List<Long> ids) {
    return select(job -> ids.contains(job.id()));
  }

  @Override
  public void commit(Commit commit) {
    schema.commit(
        commit.epoch(),
        () -> {
          writes++;
          log.add(
              new Logged(commit.mark(), commit.decisions().jobs().stream().map(Job::id).toList()));
          if (log.size() > KEPT_COMMITS) {
            log.removeFirst();
          }
          lastChange += commit.decisions().changes().size();
          commit.contents().forEach(content -> contents.put(content.hash(), content.data()));
          commit.decisions().jobs().forEach(this::save);
          for (Decisions.Charge charge : commit.decisions().charges()) {
            entries.add(new Entry(++lastLetter, ChargeMessages.message(charge)));
          }
        });
  }

  @Override
  public ByteString read(String hash) {
    return contents.get(hash);
  }

  @Override
  public List<Entry> oldest(int most) {
    return schema.transact(() -> entries.stream().limit(most).toList());
  }

  @Override
  public void remove(List<Entry> delivered) {
    schema.transact(() -> entries.removeAll(delivered));
  }

  /** No client of the simulation requeues a job. */
  private void save(Job job) {
    Job before = records.put(job.id(), StoredJobs.decode(StoredJobs.encode(job)));
    if (before != null
        && (before.attempt() > job.attempt()
            || (before.state().hasEnded() && before.state() != job.state()))) {
      throw new AssertionError("a job goes back from %s to %s".formatted(before, job));
    }
  }

  private List<Job> select(Predicate<Job> condition) {
    return schema.transact(() -> records.values().stream().filter(condition).toList());
  }
}
