package dev.allot.scheduler.auth.audit;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.api.v1.Identity;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.background.Task;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.errors.ApiErrors;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;

/**
 * Writes the audit log, on one thread and so over one connection. A change is recorded before it is
 * made and gets its outcome afterwards, so no crash can hide one.
 */
@Component
public class AuditLog implements DisposableBean {

  private static final int MAX_WAITING = 20_000;
  private static final int WRITES_PER_BATCH = 1000;
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);
  private static final Duration NAP = Duration.ofSeconds(1);

  /** After one of these, the change may have been made all the same. */
  private static final Set<Status.Code> UNSURE =
      EnumSet.of(
          Status.Code.UNKNOWN,
          Status.Code.INTERNAL,
          Status.Code.UNAVAILABLE,
          Status.Code.CANCELLED,
          Status.Code.DEADLINE_EXCEEDED,
          Status.Code.RESOURCE_EXHAUSTED);

  /** With no entry, it only tells when all before it are written. */
  private record Write(@Nullable CallRecord entry, boolean keep, CountDownLatch done) {}

  private final AuditTable table;
  private final InstantSource clock;
  private final RefusalBudget budget = new RefusalBudget();
  private final BlockingQueue<Write> waiting = new LinkedBlockingQueue<>(MAX_WAITING);

  private final Task writer;

  /** The writes that have been taken from the queue and are not yet stored. */
  private final List<Write> batch = new ArrayList<>();

  AuditLog(AuditTable table, AuditSettings settings, InstantSource clock, TaskRunner tasks) {
    this.table = table;
    this.clock = clock;
    writer =
        tasks.repeat(
            NAP, NAP, "Changes are refused until the audit log can be written", this::store);
    tasks.every(Duration.ofMinutes(1), "Refusals are not counted", this::countRefusals);
    tasks.every(
        Duration.ofHours(1),
        "Old audit records are not yet removed",
        () -> table.removeBefore(clock.millis() - settings.retention().toMillis()));
  }

  public CallRecord entry(Caller caller, String action, String target, String detail) {
    return new CallRecord(
        UUID.randomUUID().toString(),
        clock.millis(),
        caller.identity(),
        action,
        target,
        detail,
        Status.Code.UNKNOWN);
  }

  /** Records a refusal of a call that was not begun. It never waits. */
  public void refused(CallRecord entry, Status.Code code) {
    if (budget.admits(entry.sender())) {
      post(entry.ended(entry.target(), code), true);
    }
  }

  /** Returns once the entry is on disk. If it throws, the change must not be made. */
  void begin(CallRecord entry) {
    if (writer.isFailing()) {
      throw unwritable();
    }
    if (!await(post(entry, true), LONGEST_WAIT)) {
      post(entry, false);
      throw unwritable();
    }
  }

  void end(CallRecord ended) {
    post(
        ended,
        ended.outcome() == Status.Code.OK
            || UNSURE.contains(ended.outcome())
            || budget.admits(ended.sender()));
  }

  /** Waits until all that has happened so far can be read. */
  public void flush() {
    if (writer.isFailing() || !await(post(null, true), LONGEST_WAIT)) {
      throw unwritable();
    }
  }

  @Override
  public void destroy() {
    countRefusals();
    for (boolean more = !writer.isFailing(); more; ) {
      more = store();
    }
  }

  private void countRefusals() {
    budget
        .renew()
        .forEach(
            (sender, count) ->
                post(
                    new CallRecord(
                        UUID.randomUUID().toString(),
                        clock.millis(),
                        Identity.newBuilder().setName(sender).build(),
                        "Refusals",
                        "",
                        count + " more were refused within a minute",
                        Status.Code.RESOURCE_EXHAUSTED),
                    true));
  }

  /** When the queue is full, the latch never opens. */
  private CountDownLatch post(@Nullable CallRecord entry, boolean keep) {
    Write write = new Write(entry, keep, new CountDownLatch(1));
    boolean _ = waiting.offer(write);
    writer.wake();
    return write.done();
  }

  private static boolean await(CountDownLatch done, Duration longest) {
    return Uninterruptibles.awaitUninterruptibly(done, longest);
  }

  private static StatusRuntimeException unwritable() {
    return ApiErrors.unavailable(
        "The database is not taking the audit log, so nothing was changed. Try again shortly.");
  }

  /** Stores one batch, and returns whether more writes wait. */
  private synchronized boolean store() {
    waiting.drainTo(batch, WRITES_PER_BATCH - batch.size());
    Map<String, CallRecord> kept = new LinkedHashMap<>();
    List<CallRecord> dropped = new ArrayList<>();
    for (Write write : batch) {
      CallRecord entry = write.entry();
      if (entry != null && write.keep()) {
        kept.put(entry.call(), entry);
      } else if (entry != null) {
        dropped.add(entry);
      }
    }
    table.put(kept.values());
    table.remove(dropped);
    batch.forEach(write -> write.done().countDown());
    batch.clear();
    return !waiting.isEmpty();
  }
}
