package dev.allot.e2e.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.api.v1.Preemption;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.Rank;
import dev.allot.engine.Decisions;
import dev.allot.engine.accounts.Accounts;
import dev.allot.engine.jobs.Job;
import dev.allot.scheduler.commit.Contents;
import dev.allot.scheduler.commit.Store;
import dev.allot.scheduler.messages.ChargeMessages;
import dev.allot.scheduler.messages.StoredJobs;
import dev.allot.scheduler.policy.Policies;
import dev.allot.scheduler.usage.Outbox;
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
      Policies.FIRST.toBuilder()
          .addQos(
              Qos.newBuilder()
                  .setName("low")
                  .setRank(Rank.newBuilder().setPreemption(Preemption.PREEMPTION_REQUEUE)))
          .addQos(Qos.newBuilder().setName("high").setRank(Rank.newBuilder().setTier(1)))
          .build();

  final Schema schema;
  private final SortedMap<Long, byte[]> records = new TreeMap<>();
  private final Map<String, ByteString> contents = new HashMap<>();
  private final List<Letter> letters = new ArrayList<>();
  private long lastLetter;
  private long lastChange;

  SchedulerTables(World world) {
    schema = new Schema(world);
  }

  List<Job> jobs() {
    return records.values().stream().map(StoredJobs::decode).toList();
  }

  @Override
  public State load() {
    return new State(
        Policies.read(POLICY),
        Accounts.NONE,
        select(job -> !job.state().hasEnded()),
        records.isEmpty() ? 0 : records.lastKey(),
        lastChange);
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
          assertThat(commit.firstChange()).isEqualTo(lastChange + 1);
          lastChange += commit.decisions().changes().size();
          commit.contents().forEach(content -> contents.put(content.hash(), content.data()));
          commit.decisions().jobs().forEach(job -> records.put(job.id(), StoredJobs.encode(job)));
          for (Decisions.Charge charge : commit.decisions().charges()) {
            letters.add(new Letter(++lastLetter, ChargeMessages.message(charge)));
          }
        });
  }

  @Override
  public ByteString read(String hash) {
    return contents.get(hash);
  }

  @Override
  public List<Letter> oldest(int most) {
    return schema.transact(() -> letters.stream().limit(most).toList());
  }

  @Override
  public void remove(List<Letter> delivered) {
    schema.transact(() -> letters.removeAll(delivered));
  }

  private List<Job> select(Predicate<Job> condition) {
    return schema.transact(() -> jobs().stream().filter(condition).toList());
  }
}
