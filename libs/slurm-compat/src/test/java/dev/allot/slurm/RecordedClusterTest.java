package dev.allot.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.protobuf.Timestamp;
import dev.allot.api.v1.Drain;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.NodeState;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.Rank;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.commands.scontrol.Assignments;
import dev.allot.slurm.commands.scontrol.ClusterDescriptions;
import dev.allot.slurm.commands.scontrol.JobDescription;
import dev.allot.slurm.commands.scontrol.JobUpdateParser;
import dev.allot.slurm.commands.scontrol.KeyValueRecord;
import dev.allot.slurm.commands.sinfo.Sinfo;
import dev.allot.slurm.commands.squeue.SqueueField;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.TimeFormat;
import dev.allot.slurm.values.TimeSpans;
import java.io.IOException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Slurm's standard cluster, as the API would give it, must print in sinfo and scontrol as it did
 * there.
 */
class RecordedClusterTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-12-25T10:55:07Z");

  /** What only slurmd or slurmctld knew, and a priority, which Allot has only while a job waits. */
  private static final Pattern THEIRS =
      Pattern.compile(
          "(Arch|CPULoad|NodeAddr|NodeHostName|Port|Version|FreeMem|BootTime|SlurmdStartTime|LastBusyTime|AllocNode:Sid|LastSchedEval|Priority)=\\S* ?|OS=.*");

  private static final List<Partition> PARTITIONS =
      List.of(
          Partition.newBuilder()
              .setName("batch")
              .setIsDefault(true)
              .setMaxTime(TimeSpans.message(Duration.ofDays(7)))
              .build(),
          Partition.newBuilder()
              .setName("debug")
              .setMaxTime(TimeSpans.message(Duration.ofMinutes(30)))
              .setRank(Rank.newBuilder().setTier(1).setPriority(1))
              .build(),
          Partition.newBuilder().setName("long").build());

  private static Timestamp at(String time) {
    return DateTimes.timestamp(ZonedDateTime.parse("2026-12-25T" + time + "Z"));
  }

  private static List<Node> nodes() {
    Map<String, Integer> held = Map.of("g1", 1, "n5", 16, "n6", 6, "n7", 1);
    List<Node> nodes = new ArrayList<>();
    for (String name : HostList.expand("n[1-8],g[1-2]")) {
      int gpus = name.startsWith("g") ? 4 : 0;
      int cpus = held.getOrDefault(name, 0);
      Node.Builder node =
          Node.newBuilder()
              .setName(name)
              .setSockets(2)
              .setCoresPerSocket(8)
              .setThreadsPerCore(1)
              .addPartitions("batch")
              .setCapacity(Quantities.newBuilder().setCpus(16).setMemoryMib(64_000).setGpus(gpus))
              .setAllocated(
                  Quantities.newBuilder()
                      .setCpus(cpus)
                      .setMemoryMib(1000L * cpus)
                      .setGpus(name.equals("g1") ? 2 : 0))
              .addAllGpuTypes(Collections.nCopies(gpus, name.equals("g1") ? "a100" : "v100"))
              .addFeatures(name.matches("n[1-4]|g2") ? "intel" : "amd");
      if (gpus == 0) {
        node.addFeatures("ib")
            .addAllPartitions(name.matches("n[12]") ? List.of("debug", "long") : List.of("long"));
      }
      if (name.equals("g2")) {
        node.setReason("bad fan")
            .setDrain(Drain.newBuilder().setUser("root").setTime(at("10:55:02")));
      }
      nodes.add(node.build());
    }
    return nodes;
  }

  private static Job job(String id) {
    Job.Builder job =
        Job.newBuilder()
            .setId(id)
            .setOwner("alice")
            .setAccount("physics")
            .setQos("normal")
            .setPartition("batch")
            .setWorkDir("$DIR/work")
            .setStdoutPath("slurm-%j.out")
            .setState(JobState.JOB_STATE_RUNNING)
            .setSubmitTime(at("10:55:00"))
            .setEligibleTime(at("10:55:00"))
            .setStartTime(at("10:55:00"))
            .setRunTime(TimeSpans.message(Duration.ofSeconds(8)))
            .setTimeLimit(TimeSpans.message(Duration.ofHours(1)))
            .setResources(ResourceRequest.newBuilder().setMemoryPerCpuMib(1000));
    NodeShare.Builder share =
        NodeShare.newBuilder()
            .setNode("g1")
            .setResources(Quantities.newBuilder().setCpus(1).setMemoryMib(1000));
    switch (id) {
      case "32" ->
          job.setName("a-rather-long-name")
              .setComment("two words")
              .setTimeLimit(TimeSpans.message(Duration.ofMinutes(3630)))
              .setResources(
                  ResourceRequest.newBuilder().setNodes(2).setTasks(4).setMemoryPerNodeMib(2048))
              .addAllocation(
                  share
                      .setNode("n6")
                      .setResources(Quantities.newBuilder().setCpus(3).setMemoryMib(2048))
                      .build())
              .addAllocation(
                  share
                      .setNode("n7")
                      .setResources(Quantities.newBuilder().setCpus(1).setMemoryMib(2048))
                      .build());
      case "33" -> {
        share
            .addGpuIndices(0)
            .addGpuIndices(1)
            .getResourcesBuilder()
            .setGpus(2)
            .putOthers("gpu:a100", 2);
        job.setName("gpu")
            .setTimeLimit(TimeSpans.message(Duration.ofMinutes(30)))
            .addAllocation(share)
            .getResourcesBuilder()
            .getGpusBuilder()
            .setCount(2)
            .setType("a100");
      }
      case "25" ->
          job.setName("exit3")
              .setState(JobState.JOB_STATE_FAILED)
              .setReason("NonZeroExitCode")
              .setExitCode(3)
              .clearRunTime()
              .addAllocation(share)
              .setSubmitTime(at("10:54:55"))
              .setEligibleTime(at("10:54:55"))
              .setStartTime(at("10:54:55"))
              .setEndTime(at("10:54:55"));
      case "38" ->
          job.setName("dep")
              .setState(JobState.JOB_STATE_PENDING)
              .setReason("Dependency")
              .setUnmetDependency("afterok:32(unfulfilled)")
              .setSubmitTime(at("10:55:02"))
              .clearEligibleTime()
              .clearStartTime()
              .clearRunTime();
      default -> throw new IllegalArgumentException(id);
    }
    return job.build();
  }

  private static List<String> strings(JsonObject recorded, String key) {
    return recorded.getAsJsonArray(key).asList().stream().map(JsonElement::getAsString).toList();
  }

  private static List<String> sinfo(List<String> argv, List<Node> nodes) {
    return new Sinfo(Sinfo.TABLE.parse(Argument.ofCommandLine(argv)), Map.of())
        .lines(PARTITIONS, nodes, () -> List.of(job("33")), NOW);
  }

  static List<JsonObject> sinfoCases() throws IOException {
    return Recorded.cases("sinfo");
  }

  static Stream<JsonObject> scontrolCases() throws IOException {
    return Recorded.cases("scontrol").stream()
        .filter(one -> !strings(one, "argv").contains("34_7"));
  }

  @ParameterizedTest
  @MethodSource("sinfoCases")
  void sinfoPrintsAsRecorded(JsonObject recorded) {
    assertThat(sinfo(strings(recorded, "argv"), nodes())).isEqualTo(strings(recorded, "stdout"));
  }

  @ParameterizedTest
  @MethodSource("scontrolCases")
  void scontrolShowsAsRecorded(JsonObject recorded) {
    List<String> argv = strings(recorded, "argv");
    String name = argv.getLast();
    SqueueField.Style style =
        new SqueueField.Style(
            TimeFormat.of(Map.of(), NOW),
            true,
            false,
            _ -> Optional.of(new UnixUsers.Entry("alice", "2001", "alice", "2001")));
    List<KeyValueRecord> sheets =
        switch (argv.get(argv.indexOf("show") + 1)) {
          case "job" ->
              List.of(new JobDescription(job(name), style, argv.contains("-d")).description());
          case "node" ->
              nodes().stream()
                  .filter(node -> node.getName().equals(name))
                  .map(node -> ClusterDescriptions.of(node, style.times(), Optional.empty()))
                  .toList();
          case "partition" -> List.of(ClusterDescriptions.of(PARTITIONS.get(1), nodes()));
          default ->
              List.of(
                  ClusterDescriptions.ofLicence("ansys", 2, List.of()),
                  ClusterDescriptions.ofLicence("matlab", 10, List.of()));
        };
    assertThat(
            comparable(
                sheets.stream()
                    .flatMap(description -> description.text(argv.contains("-o")).lines())))
        .isEqualTo(comparable(strings(recorded, "stdout").stream()));
  }

  @Test
  void unlikeNodesShareALineUnlessAskedAndAnEmptyPartitionStillShows() {
    List<Node> nodes = new ArrayList<>(nodes().subList(2, 4));
    nodes.set(
        1,
        nodes.get(1).toBuilder()
            .setState(NodeState.NODE_STATE_NOT_RESPONDING)
            .setCapacity(Quantities.newBuilder().setCpus(32))
            .build());
    assertThat(sinfo(List.of("-ho", "%R %D %c"), nodes))
        .containsExactly("batch 2 16+", "debug 0 0", "long 2 16+");
    assertThat(sinfo(List.of("-hep", "long", "-o", "%c %t %N"), nodes))
        .containsExactly("32 idle* n4", "16 idle n3");
    assertThat(sinfo(List.of("-h", "-t", "idle&no_respond", "-o", "%n"), nodes))
        .containsExactly("n4");
  }

  @Test
  void anUpdateTakesShortKeysAndRelativeLimitsAndRefusesWhatItCannotDo() {
    Assignments words = new Assignments(List.of("timel=+30", "Part=long", "Features="));
    Job job = JobUpdateParser.job("32", words, () -> job("33"), NOW);
    assertThat(job.getTimeLimit().getSeconds()).isEqualTo(3600);
    assertThat(words.finish()).containsExactly("time_limit", "partition", "resources.constraint");

    Assignments other = new Assignments(List.of("Priority=5"));
    JobUpdateParser.job("32", other, () -> job("33"), NOW);
    assertThatThrownBy(other::finish)
        .hasMessageContaining("not supported: priority")
        .hasMessageContaining("Nice");
  }

  private static List<String> comparable(Stream<String> lines) {
    return lines
        .map(line -> THEIRS.matcher(line).replaceAll("").stripTrailing())
        // The recorded site did not account for types of GPU, which Allot always lists.
        .map(line -> line.replaceAll(",gres/gpu:\\w+=\\d+", ""))
        .filter(line -> !line.isEmpty())
        .toList();
  }
}
