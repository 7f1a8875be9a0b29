package dev.allot.agent.spool;

import com.google.protobuf.Timestamp;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.JobStep;
import dev.allot.api.v1.NodeActivity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Reads and writes what the spool knows of the inside of a run. Any thread may use it. */
public record RunRecords(Path folder) {
  /**
   * What is needed to measure a run that has started.
   *
   * @param script the process of its script, or 0 on a node that has none
   * @param gpus by their indices on the node
   */
  public record Started(
      long supervisor, long script, Instant time, int nodes, List<Integer> gpus) {}

  public Optional<Started> started(RunId run) throws IOException {
    SpoolFields journal = new SpoolFields(FieldRecord.parse(read(run, RunFile.JOURNAL)));
    if (!journal.has("started") || journal.has("ended")) {
      return Optional.empty();
    }
    byte[] record = read(run, RunFile.CLAIMED);
    SpoolFields launch = new SpoolFields(FieldRecord.parse(record));
    return Optional.of(
        new Started(
            journal.count("supervisor"),
            launch.count("holds") == 1 ? 0 : journal.count("pid"),
            Instant.ofEpochMilli(journal.amount("started", SpoolFields.LAST_MILLIS).orElse(0L)),
            Math.max(1, launch.count("node_count")),
            LaunchRecord.numbers(record, "gpu_indices").boxed().toList()));
  }

  /** A spool of format 1 has them in the journal. */
  public List<JobStep> steps(RunId run, Optional<Timestamp> runEnded) throws IOException {
    byte[] own = read(run, RunFile.STEPS);
    return StepJournal.steps(
        new SpoolFields(FieldRecord.parse(own.length > 0 ? own : read(run, RunFile.JOURNAL))),
        runEnded);
  }

  /**
   * The file is not synced, so a power failure may leave it unreadable, which loses only the
   * samples.
   */
  public Optional<NodeActivity> activity(RunId run) {
    try {
      return Optional.of(NodeActivity.parseFrom(read(run, RunFile.ACTIVITY)))
          .filter(activity -> activity.getSeriesCount() > 0);
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  public void keep(RunId run, NodeActivity activity) throws IOException {
    Files.write(folder.resolve(RunFile.ACTIVITY.fileName(run)), activity.toByteArray());
  }

  private byte[] read(RunId run, RunFile file) throws IOException {
    return FileSpool.read(folder.resolve(file.fileName(run)));
  }
}
