package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobPriority;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsResponse;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.ListPartitionsResponse;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.PriorityFactor;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.cli.warm.WarmTraining;
import dev.allot.slurm.values.TimeSpans;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * Runs the usual commands against canned answers, so that the JVM can record the classes that they
 * need in an ahead-of-time cache, from which later commands start. A JVM loads all of a cache, so
 * there are two: the argument is "allot" for that command, and "slurm" for the others.
 */
public final class AotTrainingRun {
  private static final List<String> COMMANDS =
      List.of(
          "sbatch --parsable -J name -t 1:00:00 -N 1 -n 1 -c 1 --mem=1G --gres=gpu:1 -a 1-2 -d afterok:1 -o %j.out --export=ALL --signal=USR1@60",
          "sbatch --wrap true",
          "squeue",
          "squeue --me -h -t all -j 1 -o %i|%T|%V|%l|%U",
          "squeue -O JobID,State",
          "sacct",
          "sacct -X -P -n -S now-1hour -E now -o JobID,State,Start,Elapsed",
          "sinfo",
          "sinfo -N -l",
          "scontrol show job 1",
          "scontrol show node",
          "scontrol show hostnames n[1-2]",
          "scontrol hold 1",
          "scancel 1",
          "scancel --me",
          "sprio",
          "sshare",
          "sacctmgr -n show account",
          "sdiag",
          "srun --help",
          "allot jobs",
          "allot show 1");
  private static final String SCRIPT = "#!/bin/sh\n#SBATCH --time=5 --job-name=\"a b\"\ntrue\n";

  private AotTrainingRun() {}

  public static void main(String[] args) throws IOException {
    try (ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      Thread.ofPlatform().daemon().start(() -> serve(server));
      Map<String, String> environment =
          Map.of(
              "ALLOT_URL",
              "http://localhost:" + server.getLocalPort(),
              "ALLOT_RETRY_SECONDS",
              "0",
              "ALLOT_TOKEN",
              "e30."
                  + Base64.getUrlEncoder().encodeToString("{\"sub\":\"a\"}".getBytes(UTF_8))
                  + ".x");
      for (String command :
          COMMANDS.stream()
              .filter(line -> line.startsWith("allot ") == args[0].equals("allot"))
              .toList()) {
        Main.run(
            List.of(command.split(" ", -1)),
            environment,
            Path.of(""),
            new ByteArrayInputStream(SCRIPT.getBytes(UTF_8)),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream());
      }
      if (!args[0].equals("allot")) {
        Main.prepareSubmission();
        WarmTraining.run(environment, Main.COMMANDS);
      }
    }
  }

  private static void serve(ServerSocket server) {
    while (!server.isClosed()) {
      try (Socket client = server.accept()) {
        BufferedReader in =
            new BufferedReader(
                new InputStreamReader(client.getInputStream(), StandardCharsets.ISO_8859_1));
        byte[] body = answer(String.valueOf(in.readLine())).toByteArray();
        client
            .getOutputStream()
            .write(
                ("HTTP/1.1 200 OK\r\nKeep-Alive: timeout=5\r\nContent-Type: application/x-protobuf\r\nContent-Length: "
                        + body.length
                        + "\r\n\r\n")
                    .getBytes(UTF_8));
        client.getOutputStream().write(body);
        client.shutdownOutput();
        in.transferTo(Writer.nullWriter());
      } catch (IOException _) {
        // The command that called fails, and the next is tried.
      }
    }
  }

  private static Message answer(String request) {
    Quantities amounts = Quantities.newBuilder().setCpus(1).setMemoryMib(1).build();
    Job job =
        Job.newBuilder()
            .setId("1")
            .setOwner("a")
            .setState(JobState.JOB_STATE_RUNNING)
            .setResources(ResourceRequest.newBuilder().setNodes(1))
            .setTimeLimit(TimeSpans.message(Duration.ofHours(1)))
            .addAllocation(NodeShare.newBuilder().setNode("n1").setResources(amounts))
            .build();
    if (request.startsWith("GET /v1/jobs?")) {
      return ListJobsResponse.newBuilder()
          .addJobs(job)
          .addJobs(
              job.toBuilder()
                  .setId("2")
                  .setState(JobState.JOB_STATE_PENDING)
                  .addPriorities(
                      JobPriority.newBuilder().addFactors(PriorityFactor.getDefaultInstance())))
          .build();
    }
    if (request.contains(" /v1/nodes")) {
      return ListNodesResponse.newBuilder()
          .addNodes(Node.newBuilder().setName("n1").setCapacity(amounts).addPartitions("p"))
          .build();
    }
    if (request.contains(" /v1/partitions")) {
      return ListPartitionsResponse.newBuilder()
          .addPartitions(Partition.newBuilder().setName("p"))
          .build();
    }
    return request.contains(" /v1/jobs") ? job : Empty.getDefaultInstance();
  }
}
