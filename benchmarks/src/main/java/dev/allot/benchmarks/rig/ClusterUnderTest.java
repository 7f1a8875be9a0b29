package dev.allot.benchmarks.rig;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** A running cluster, of Allot or of Slurm, that a suite can submit jobs to. */
public interface ClusterUnderTest {
  /** What the names of its figures begin with. */
  String name();

  RawHttpConnection connect();

  /** The HTTP request that submits the job. */
  byte[] submission(JobShape shape);

  /** Runs one of its Slurm-named commands, and returns the output. */
  String command(String... words) throws IOException, InterruptedException;

  /** Runs a script of bash in which the Slurm-named commands are this cluster's. */
  String shell(String script) throws IOException, InterruptedException;

  /** How many jobs have completed, counting an array's tasks. */
  long completed() throws IOException, InterruptedException;

  CpuStopwatch stopwatch();

  /** Sends so many submissions in all, from some clients that each wait for their answer. */
  default void submit(int clients, int count, List<JobShape> shapes)
      throws InterruptedException, ExecutionException {
    List<byte[]> requests = shapes.stream().map(this::submission).toList();
    AtomicInteger sent = new AtomicInteger();
    Harness.together(
        clients,
        _ -> {
          try (RawHttpConnection http = connect()) {
            for (int next = sent.getAndIncrement(); next < count; next = sent.getAndIncrement()) {
              http.send(requests.get(next % requests.size()));
            }
          }
        });
  }
}
