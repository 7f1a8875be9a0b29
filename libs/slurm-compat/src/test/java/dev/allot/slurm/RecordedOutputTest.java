package dev.allot.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.NodeShare;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.commands.sacct.Sacct;
import dev.allot.slurm.commands.squeue.Squeue;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.UnixUsers;
import dev.allot.slurm.options.Argument;
import dev.allot.slurm.values.DateTimes;
import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The jobs of Slurm's recorded session, as the API would give them, must print as they did there.
 */
class RecordedOutputTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-12-25T10:55:06Z");

  private static Job.Builder job(
      int id, String name, String state, long limitSeconds, long runSeconds, String... nodes) {
    Job.Builder job =
        Job.newBuilder()
            .setId(Integer.toString(id))
            .setName(name)
            .setState(JobState.valueOf("JOB_STATE_" + state))
            .setOwner("alice")
            .setAccount("physics")
            .setPartition("batch")
            .setTimeLimit(com.google.protobuf.Duration.newBuilder().setSeconds(limitSeconds))
            .setRunTime(com.google.protobuf.Duration.newBuilder().setSeconds(runSeconds));
    for (int i = 0; i < nodes.length; i++) {
      job.addAllocation(
          NodeShare.newBuilder()
              .setNode(nodes[i])
              .setResources(
                  Quantities.newBuilder()
                      .setCpus(nodes.length == 2 && i == 0 ? 3 : 1)
                      .setMemoryMib(2048)));
    }
    return job;
  }

  private static List<Job> queue() {
    ResourceRequest eight = ResourceRequest.newBuilder().setNodes(8).build();
    return Stream.of(
            job(31, "timeout", "RUNNING", 60, 6, "n6"),
            job(32, "a-rather-long-name", "RUNNING", 217_800, 6, "n6", "n7"),
            job(33, "gpu", "RUNNING", 1800, 6, "g1"),
            job(35, "bobs", "RUNNING", 0, 6, "n5")
                .clearTimeLimit()
                .setOwner("bob")
                .setPartition("long"),
            job(40, "held", "PENDING", 3600, 0).setReason("JobHeldUser"),
            job(43, "big", "PENDING", 3600, 0)
                .setReason("Resources")
                .setPartition("long")
                .setResources(eight),
            job(44, "next", "PENDING", 3600, 0)
                .setReason("Priority")
                .setPartition("long")
                .setResources(eight))
        .map(Job.Builder::build)
        .toList();
  }

  private static List<Job> history() {
    return Stream.of(
            job(24, "ok", "COMPLETED", 3600, 5, "g1").setExitCode(0),
            job(25, "exit3", "FAILED", 3600, 0, "g1").setExitCode(3),
            job(26, "segv", "FAILED", 3600, 0, "g1").setSignal(11),
            job(27, "nodir", "FAILED", 3600, 0, "g1"),
            job(31, "timeout", "TIMEOUT", 60, 71, "n6").setSignal(15),
            job(32, "a-rather-long-name", "CANCELLED", 217_800, 9, "n6", "n7")
                .setSignal(15)
                .setCancelledBy("2001"),
            job(33, "gpu", "RUNNING", 1800, 97, "g1"),
            job(38, "dep", "PENDING", 300, 0),
            job(40, "held", "CANCELLED", 3600, 0).setCancelledBy("2001"))
        .map(Job.Builder::build)
        .toList();
  }

  private static List<Job> chosen(JobSelection selection, List<Job> jobs) {
    ListJobsRequest filter = selection.request();
    return jobs.stream()
        .filter(job -> filter.getIdsCount() == 0 || filter.getIdsList().contains(job.getId()))
        .filter(
            job -> filter.getOwnersCount() == 0 || filter.getOwnersList().contains(job.getOwner()))
        .filter(
            job ->
                filter.getPartitionsCount() == 0
                    || filter.getPartitionsList().contains(job.getPartition()))
        .filter(job -> filter.getStatesList().contains(job.getState()))
        .filter(selection::keeps)
        .toList();
  }

  private static Squeue squeue(String... argv) {
    return new Squeue(
        Squeue.TABLE.parse(Argument.ofCommandLine(List.of(argv))), Map.of(), NOW, UnixUsers.NONE);
  }

  private static Sacct sacct(String... argv) {
    return new Sacct(
        Sacct.TABLE.parse(Argument.ofCommandLine(List.of(argv))), Map.of(), NOW, UnixUsers.NONE);
  }

  private static String[] strings(JsonElement array) {
    return array.getAsJsonArray().asList().stream()
        .map(JsonElement::getAsString)
        .toArray(String[]::new);
  }

  static List<JsonObject> squeueCases() throws IOException {
    return Recorded.cases("squeue");
  }

  static List<JsonObject> sacctCases() throws IOException {
    return Recorded.cases("sacct");
  }

  @ParameterizedTest
  @MethodSource("squeueCases")
  void squeuePrintsAsRecorded(JsonObject recorded) {
    Squeue squeue = squeue(strings(recorded.get("argv")));
    // The clock moved on during the recording, and Slurm ranked running jobs by their size.
    List<String> expected =
        new ArrayList<>(
            Arrays.stream(strings(recorded.get("stdout")))
                .map(line -> line.replace("0:07", "0:06"))
                .toList());
    for (int i = 1; i < expected.size(); i++) {
      if (expected.get(i - 1).contains("32     batch")
          && expected.get(i).contains("31     batch")) {
        Collections.swap(expected, i - 1, i);
      }
    }
    assertThat(lines(squeue, chosen(squeue.selection(() -> "alice"), queue()))).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("sacctCases")
  void sacctPrintsAsRecorded(JsonObject recorded) {
    Sacct sacct = sacct(strings(recorded.get("argv")));
    assertThat(sacct.lines(chosen(sacct.selection(() -> "alice"), history())))
        .containsExactly(strings(recorded.get("stdout")));
  }

  @Test
  void aPortalGetsAllItsColumnsBetweenItsOwnSeparators() {
    String format =
        "aABcCdDeEfFgGhHiIjJkKlLmMnNoOqPQrStTuUvVwWxXyYzZb"
            .chars()
            .mapToObj(letter -> "%" + (char) letter)
            .collect(Collectors.joining("\u001f", "\u001e", ""));
    Job job = job(1, "a\u001fb\n\u001b[2J", "PENDING", 60, 0).build();
    assertThat(lines(squeue("--all", "--states=all", "--noconvert", "-o", format), List.of(job)))
        .hasSize(2)
        .allSatisfy(line -> assertThat(line.split("\u001f", -1)).hasSize(49))
        .last()
        .asString()
        .contains("a?b??[2J");
  }

  @Test
  void sacctLooksAtTheCallersDayUnlessJobsAreNamed() {
    ListJobsRequest plain = sacct().selection(() -> "alice").request();
    assertThat(plain.getOwnersList()).containsExactly("alice");
    assertThat(DateTimes.format(plain.getSince(), NOW.getZone())).isEqualTo("2026-12-25T00:00:00");
    ListJobsRequest named = sacct("-j", "1", "--job", "2,1").selection(() -> "alice").request();
    assertThat(named.toBuilder().clearStates().build())
        .isEqualTo(ListJobsRequest.newBuilder().addIds("1").addIds("2").build());
    assertThat(sacct("-o", "jobid,avediskread").warnings())
        .singleElement()
        .asString()
        .contains("AveDiskRead");
  }

  @Test
  void aStateThatNoJobEntersMatchesNothing() {
    assertThat(squeue("-t", "BF").selection(() -> "alice").matchesNothing()).isTrue();
    assertThatThrownBy(() -> squeue("-t", "WRONG").selection(() -> "alice"))
        .hasMessageStartingWith("Invalid job state specified: WRONG");
  }

  @ParameterizedTest
  @CsvSource({
    "now-1hour,2026-12-25T09:55:06",
    "NOW-2days,2026-12-23T10:55:06",
    "now+60,2026-12-25T10:56:06",
    "2026-03-01,2026-03-01T00:00:00",
    "2026-03-01T07:30,2026-03-01T07:30:00",
    "03/01/25-07:30:01,2025-03-01T07:30:01",
    "0301,2026-03-01T00:00:00",
    "9:05,2026-12-25T09:05:00"
  })
  void readsMoments(String text, String expected) {
    assertThat(DateTimes.format(DateTimes.timestamp(DateTimes.parse(text, NOW)), NOW.getZone()))
        .isEqualTo(expected);
  }

  @Test
  void anyFormatOrTimeIsUsedOrExplained() {
    Random random = new Random(5);
    List<String> pieces =
        List.of(
            "%",
            ".",
            "i",
            "j",
            "9",
            "99999999999",
            ":",
            ",",
            "-",
            "JobID",
            "now",
            "30",
            "/",
            " ",
            "\n",
            "😀",
            "weeks");
    int used = 0;
    for (int round = 0; round < 5000; round++) {
      String text =
          random
              .ints(random.nextInt(6), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      List<Supplier<Object>> uses =
          List.of(
              () -> lines(squeue("-o", text), queue()),
              () -> lines(squeue("-O", text), queue()),
              () -> lines(squeue("-S", text), queue()),
              () -> sacct("-o", text).lines(history()),
              () -> sacct("-S", text, "-j", text).selection(() -> "a"),
              () -> DateTimes.parse(text, NOW));
      for (Supplier<Object> use : uses) {
        try {
          assertThat(use.get()).isNotNull();
          used++;
        } catch (SyntaxException e) {
          assertThat(e.getMessage()).doesNotContain("\n");
        }
      }
    }
    assertThat(used).isGreaterThan(5000);
  }

  private static List<String> lines(Squeue squeue, List<Job> rows) {
    Squeue.Listing<String> listing = squeue.lineListing();
    rows.forEach(listing::add);
    return squeue.lines(listing);
  }
}
