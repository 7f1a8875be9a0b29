package dev.allot.scheduler.store;

import com.google.common.hash.BloomFilter;
import dev.allot.api.internal.v1.StoredJob;
import dev.allot.api.internal.v1.StoredSpec;
import dev.allot.platform.database.Columns;
import dev.allot.platform.database.StoredMessages;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import javax.sql.DataSource;

/**
 * Deletes the scripts and environments that no job uses any more. Their hashes are inside the jobs'
 * records, so it has to read every job, and runs rarely. No job may be deleted while it runs.
 */
public final class ContentSweep {
  private static final int JOBS_PER_READ = 1000;
  private static final int CONTENTS_PER_STEP = 200;
  private static final long LEAST_MARKS = 100_000;
  private static final long MOST_MARKS = 20_000_000;
  private static final double WRONGLY_KEPT = 0.01;

  private record Use(long job, String script, String invocation) {}

  private final FencedTransactions fenced;
  private final KnownContents known;

  public ContentSweep(DataSource database, KnownContents known) {
    this.fenced = new FencedTransactions(database);
    this.known = known;
  }

  /**
   * Returns how many contents it removed.
   *
   * @param awaitWriter returns once the batch that the writer is at has been committed
   */
  public long run(long epoch, Runnable awaitWriter) {
    BloomFilter<String> inUse = emptyMarks();
    known.markInto(inUse);
    try {
      // A batch may have read a job before it was removed, and be about to store it again.
      awaitWriter.run();
      mark(inUse);
      return sweep(epoch, inUse);
    } finally {
      known.markInto(null);
    }
  }

  /** The filter errs only by keeping a content, and with another salt errs on others. */
  private BloomFilter<String> emptyMarks() {
    long contents = fenced.jdbc.sql("SELECT count(*) FROM contents").query(Long.class).single();
    long salt = ThreadLocalRandom.current().nextLong();
    return BloomFilter.create(
        (hash, sink) -> sink.putLong(salt).putUnencodedChars(hash),
        Math.clamp(contents, LEAST_MARKS, MOST_MARKS),
        WRONGLY_KEPT);
  }

  private void mark(BloomFilter<String> inUse) {
    for (List<Use> uses = usesAfter(0); !uses.isEmpty(); uses = usesAfter(uses.getLast().job())) {
      for (Use use : uses) {
        inUse.put(use.script());
        inUse.put(use.invocation());
      }
    }
  }

  private List<Use> usesAfter(long id) {
    return fenced
        .jdbc
        .sql("SELECT id, record FROM jobs WHERE id > ? ORDER BY id LIMIT ?")
        .params(id, JOBS_PER_READ)
        .query(
            (row, _) -> {
              StoredSpec spec = StoredMessages.parse(StoredJob.parser(), row.getBytes(2)).getSpec();
              return new Use(row.getLong(1), spec.getScriptHash(), spec.getInvocationHash());
            })
        .list();
  }

  private long sweep(long epoch, BloomFilter<String> inUse) {
    long removed = 0;
    String done = "";
    for (List<String> hashes = hashesAfter(done); !hashes.isEmpty(); hashes = hashesAfter(done)) {
      List<String> unused = hashes.stream().filter(hash -> !inUse.mightContain(hash)).toList();
      if (unused.isEmpty() || remove(epoch, unused, inUse)) {
        removed += unused.size();
        done = hashes.getLast();
      }
    }
    return removed;
  }

  private List<String> hashesAfter(String hash) {
    return fenced
        .jdbc
        .sql("SELECT hash FROM contents WHERE hash > ? ORDER BY hash LIMIT ?")
        .params(hash, CONTENTS_PER_STEP)
        .query((row, _) -> row.getString(1))
        .list();
  }

  private boolean remove(long epoch, List<String> hashes, BloomFilter<String> inUse) {
    return fenced.run(
        epoch,
        transaction -> {
          fenced
              .jdbc
              .sql("DELETE FROM contents WHERE hash = ANY (?::text[])")
              .params(Columns.of(hashes).texts(hash -> hash).arrays())
              .update();
          boolean unused = known.giveUp(hashes, inUse);
          if (!unused) {
            transaction.setRollbackOnly();
          }
          return unused;
        });
  }
}
