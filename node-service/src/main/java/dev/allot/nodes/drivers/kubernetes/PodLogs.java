package dev.allot.nodes.drivers.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import com.google.protobuf.ByteString;
import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.api.internal.v1.RunId;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.ResponseStream;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A run's output: the logs of its pods one after the other, from their kubelets while it runs and
 * from the database afterwards.
 */
final class PodLogs {
  static final String PATH = "pods:";
  private static final Logger LOG = LoggerFactory.getLogger(PodLogs.class);

  /** A kubelet rotates a log at this size by default. */
  private static final int MOST_KEPT_BYTES = 10 << 20;

  private static final int LEAST_FOR_A_POD = 4 << 10;
  private static final int CHUNK_BYTES = 64 << 10;
  private static final int RUNS_AT_ONCE = 4;

  private final JobNamespace space;
  private final JdbcClient jdbc;
  private final Duration retention;
  private final Semaphore room = new Semaphore(RUNS_AT_ONCE, true);

  PodLogs(JobNamespace space, JdbcClient jdbc, Duration retention) {
    this.space = space;
    this.jdbc = jdbc;
    this.retention = retention;
  }

  /**
   * Stores the logs of the pods that can still be read. A log that cannot must not hold up the job.
   */
  void keep(RunId run, int size, List<PodFacts> readable) {
    room.acquireUninterruptibly();
    try {
      ByteArrayOutputStream all = new ByteArrayOutputStream();
      int most = Math.max(LEAST_FOR_A_POD, MOST_KEPT_BYTES / size);
      for (PodFacts pod : readable) {
        all.writeBytes(heading(size, pod.rank(), pod.node()));
        all.writeBytes(fetch(JobNamespace.name(run, pod.rank()), most));
      }
      if (readable.size() < size) {
        all.writeBytes(
            note(
                "the logs of %d of its %d pods went with them"
                    .formatted(size - readable.size(), size)));
      }
      jdbc.sql("INSERT INTO pod_log VALUES (?, ?, now(), ?) ON CONFLICT DO NOTHING")
          .params(run.getJob(), run.getAttempt(), all.toByteArray())
          .update();
      jdbc.sql("DELETE FROM pod_log WHERE saved_at < now() - ? * interval '1 second'")
          .param(retention.toSeconds())
          .update();
    } finally {
      room.release();
    }
  }

  boolean has(RunId run) {
    return jdbc.sql("SELECT EXISTS (SELECT FROM pod_log WHERE job = ? AND attempt = ?)")
        .params(run.getJob(), run.getAttempt())
        .query(Boolean.class)
        .single();
  }

  void read(OutputQuery query, ResponseStream<ReadOutputResponse> reader)
      throws InterruptedException {
    Copy copy = new Copy(reader, query.getOffset());
    try {
      if (!copyKept(query.getRun(), copy)) {
        copyLive(query, copy);
      }
    } catch (IOException | KubernetesClientException failure) {
      // The run may have ended meanwhile, and its pods be gone.
      if (!copyKept(query.getRun(), new Copy(reader, Math.max(query.getOffset(), copy.position)))) {
        throw ApiErrors.unavailable(
            "The logs of its pods cannot be read now: " + failure.getMessage());
      }
    }
  }

  private boolean copyKept(RunId run, Copy copy) throws InterruptedException {
    Optional<byte[]> kept =
        jdbc.sql("SELECT data FROM pod_log WHERE job = ? AND attempt = ?")
            .params(run.getJob(), run.getAttempt())
            .query((row, _) -> row.getBytes(1))
            .optional();
    if (kept.isPresent()) {
      copy.write(kept.get(), kept.get().length);
    }
    return kept.isPresent();
  }

  private void copyLive(OutputQuery query, Copy copy) throws IOException, InterruptedException {
    List<Pod> pods =
        space.podsOf(query.getRun()).stream()
            // Under a supervisor, all output is in the files that the first pod shows.
            .filter(pod -> query.getPath().startsWith(PATH) || PodFacts.rank(pod) == 0)
            .sorted(Comparator.comparingInt(PodFacts::rank))
            .toList();
    if (pods.isEmpty() && !copyKept(query.getRun(), copy)) {
      throw ApiErrors.precondition(
          "Its pods are gone, and no log of theirs is kept. Logs are kept for %d days."
              .formatted(retention.toDays()));
    }
    for (Pod pod : pods) {
      byte[] heading = heading(pods.size(), PodFacts.rank(pod), pod.getSpec().getNodeName());
      copy.write(heading, heading.length);
      try (InputStream log = space.log(pod.getMetadata().getName(), query.getFollow())) {
        byte[] chunk = new byte[CHUNK_BYTES];
        for (int length = log.read(chunk); length >= 0; length = log.read(chunk)) {
          copy.write(chunk, length);
        }
      }
    }
  }

  private byte[] fetch(String pod, int most) {
    try (InputStream log = space.log(pod, false)) {
      byte[] start = log.readNBytes(most);
      return log.read() < 0
          ? start
          : Bytes.concat(start, note("only the first %,d bytes are kept".formatted(most)));
    } catch (IOException | KubernetesClientException failure) {
      LOG.warn("The log of {} cannot be read: {}", pod, failure.toString());
      return note("the log of " + pod + " could not be read");
    }
  }

  private static byte[] heading(int size, int rank, String node) {
    return (size == 1 ? "" : "==> rank %d on %s <==\n".formatted(rank, node)).getBytes(UTF_8);
  }

  private static byte[] note(String text) {
    return ("\n[allot: " + text + "]\n").getBytes(UTF_8);
  }

  /** Sends what comes after an offset. */
  private static final class Copy {
    private final ResponseStream<ReadOutputResponse> reader;
    private final long offset;
    private long position;

    Copy(ResponseStream<ReadOutputResponse> reader, long offset) {
      this.reader = reader;
      this.offset = offset;
    }

    void write(byte[] bytes, int length) throws InterruptedException {
      for (int from = Math.clamp(offset - position, 0, length);
          from < length;
          from += CHUNK_BYTES) {
        reader.send(
            ReadOutputResponse.newBuilder()
                .setData(ByteString.copyFrom(bytes, from, Math.min(CHUNK_BYTES, length - from)))
                .build());
      }
      position += length;
    }
  }
}
