package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.ListProfilesRequest;
import dev.allot.api.v1.ListProfilesResponse;
import dev.allot.api.v1.Profile;
import dev.allot.api.v1.ProfileScale;
import dev.allot.api.v1.ProfileServiceGrpc;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.SetProfileRequest;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two nodes of four CPUs, in a partition that spreads. */
@Tag("clusters")
class ProfilesTest {
  private static final String BANDWIDTH_BOUND =
      """
      program: %s
      tasks: 4
      scales:
        - {scale: 1, nodes: 1, seconds: 100, points: [{ways: 2, speed: 0.8, bandwidthMb: 900}, {ways: 20, speed: 1, bandwidthMb: 800}]}
        - {scale: 2, nodes: 2, seconds: 60}
      """;

  @TempDir static Path work;
  private static Path folder;
  private static String database;
  private static Up cluster;

  @BeforeAll
  static void startAndSpread() throws IOException, SQLException {
    folder = Scratch.folder("profiles");
    database = TestDatabases.create();
    start();
    run(
        "echo '{kind: Partition, name: sns, nodes: ALL, isDefault: true, defaultTime: 5m, placement: spread-n-share, tolerance: 0.85}' | allot apply -f -");
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  /** Needs Debian's MPICH. */
  @Test
  @Tag("tools")
  void anMpiJobIsSpreadAndSharesItsNodesWithAComputeBoundOne() throws IOException {
    Files.writeString(work.resolve("sum.c"), MpiTest.PROGRAM);
    Files.writeString(
        work.resolve("mpi.sh"),
        "#!/bin/sh\n"
            + Client.untilExists("computing")
            + "\nUCX_TLS=self,sm srun sh -c 'echo $SLURMD_NODENAME $(./sum)'\n");
    Files.writeString(
        work.resolve("compute.sh"),
        "#!/bin/sh\ntouch computing\nwhile [ ! -e enough ]; do :; done\n");
    run("mpicc.mpich -o sum sum.c");
    importProfile("sum");

    String mpi = run("sbatch --parsable -J sum -n 4 -o mpi.out mpi.sh");
    String compute = run("sbatch --parsable -J compute -n 4 compute.sh");
    Job spread = cluster.admin.awaitEnd(mpi);
    Job neighbour = cluster.admin.job(compute);
    run("touch enough; allot wait " + compute);

    assertThat(Files.readAllLines(work.resolve("mpi.out")))
        .containsExactlyInAnyOrder(
            "n1 0 of 4: 10", "n1 1 of 4: 10", "n2 2 of 4: 10", "n2 3 of 4: 10");
    assertThat(neighbour.getState()).isEqualTo(JobState.JOB_STATE_RUNNING);
    assertThat(tasks(neighbour)).isEqualTo(tasks(spread)).containsExactly("n1:2", "n2:2");
    assertThat(run("allot show " + mpi))
        .containsPattern(
            "Placement +It is spread over 2 nodes, where its tasks compete less for memory bandwidth");
    assertThat(run("allot show " + compute)).doesNotContain("Placement");
    assertThat(scales("sum"))
        .as("a run that shared its nodes teaches nothing")
        .map(ProfileScale::getRuns)
        .containsOnly(0);
  }

  @Test
  void profilingRunsTeachAProfileAndOrdinaryOnesRefineIt() throws IOException {
    Files.writeString(
        work.resolve("layout.sh"),
        "#!/bin/sh\n#SBATCH -n 4\necho $1 $SLURM_TASKS_PER_NODE >> layouts\n");

    assertThat(run("allot profile run layout.sh --wait -- input"))
        .contains(
            "for scale 1 on 1 node",
            "for scale 2 on 2 nodes",
            "scale 4 is left out",
            "Seconds by scale");
    assertThat(Files.readAllLines(work.resolve("layouts")))
        .containsExactly("input 4", "input 2(x2)");

    run(
        "sbatch -W --exclusive layout.sh; sbatch -W -N 1 layout.sh; ! sbatch -W -J layout.sh -n 4 --exclusive --wrap false");
    assertThat(scales("layout.sh")).map(ProfileScale::getRuns).containsExactly(3, 1);

    run("sbatch -W --exclusive --wrap true; allot profile delete layout.sh");
    assertThat(run("allot profile show")).doesNotContain("wrap", "layout.sh");
  }

  @Test
  void profilesAndTheJobsThatHaveThemOutliveTheScheduler() throws IOException {
    importProfile("kept");
    importProfile("gone");
    assertThat(run("sbatch --test-only -J gone -n 4 --wrap true")).contains("n[1-2]");
    String id = run("sbatch --parsable --hold -J gone -n 4 --wrap true");
    run("allot profile delete gone; sbatch -W -J once --exclusive --wrap true");
    String before = run("allot profile show --json");

    cluster.close();
    start();

    run("allot release " + id);
    assertThat(tasks(cluster.admin.awaitEnd(id))).containsExactly("n1:2", "n2:2");
    assertThat(run("allot profile show --json")).isEqualTo(before).contains("once");
    assertThat(run("allot profile show kept"))
        .contains("Speed in % of its best by cache ways", "Memory bandwidth in GB/s");
    assertThat(run("allot partitions --yaml"))
        .contains("PLACEMENT_SPREAD_N_SHARE", "tolerance: 0.85");
  }

  @Test
  void calibratedNodesBookBandwidthAndAJobIsToldThatItWaitsForIt() throws IOException {
    for (String node : List.of("n1", "n2")) {
      Path spool = folder.resolve("data/spool/" + node);
      assertThat(run("allot node calibrate --seconds 1 --spool " + spool))
          .contains("Memory bandwidth:");
      // What is measured differs from run to run.
      assertThat(Files.readString(spool.resolve("bandwidth"))).matches("[1-9]\\d*\\n");
      Files.writeString(spool.resolve("bandwidth"), "10000\n");
    }
    cluster.close();
    start();
    Files.writeString(
        work.resolve("stream.yaml"),
        """
        program: stream
        tasks: 2
        scales:
          - {scale: 1, nodes: 1, seconds: 100, points: [{ways: 1, speed: 1, bandwidthMb: 9000}, {ways: 2, speed: 1, bandwidthMb: 9000}]}
          - {scale: 2, nodes: 2, seconds: 60, points: [{ways: 1, speed: 1, bandwidthMb: 7000}, {ways: 2, speed: 1, bandwidthMb: 7000}]}
        """);
    Files.writeString(work.resolve("stay.sh"), "#!/bin/sh\n" + Client.untilExists("leave") + "\n");
    run("allot profile import stream.yaml");

    String spread = run("sbatch --parsable -J stream -n 2 stay.sh");
    String neighbour = run("sbatch --parsable stay.sh");
    String third = run("sbatch --parsable -J stream -n 2 --wrap true");

    assertThat(tasks(cluster.admin.job(spread))).containsExactly("n1:1", "n2:1");
    assertThat(tasks(cluster.admin.job(neighbour))).hasSize(1);
    assertThat(run("allot nodes")).contains("cache not enforced");
    assertThat(run("allot show " + spread)).contains("7.0 GB/s of memory bandwidth");
    assertThat(run("allot why " + third))
        .contains("needs 9,000 MB/s of memory bandwidth", "16500 MB/s held by 2 jobs");
    run("touch leave; allot wait %s; allot wait %s".formatted(spread, neighbour));
    assertThat(tasks(cluster.admin.awaitEnd(third))).containsExactly("n1:1", "n2:1");
  }

  @Test
  void aProfileIsItsOwnersAlone() throws Exception {
    Client alice = cluster.admin.as("alice", Role.ROLE_USER);
    Client bob = cluster.admin.as("bob", Role.ROLE_USER);
    String profile =
        "{'program': 'a b', 'tasks': %d, 'scales': [{'scale': 1, 'nodes': 1, 'seconds': 5}]}";
    alice.call("PUT", "profiles", profile.formatted(10));
    alice.call("PUT", "profiles", profile.formatted(9));

    assertThat(bob.call("GET", "profiles", "")).doesNotContain("a b");
    assertThat(bob.http("GET", "/v1/profiles?owner=alice", "").statusCode()).isEqualTo(403);
    assertThat(bob.http("DELETE", "/v1/profiles?owner=alice&program=a%20b", "").statusCode())
        .isEqualTo(403);
    assertThat(bob.http("PUT", "/v1/profiles", "{\"owner\": \"alice\"}").statusCode())
        .isEqualTo(403);
    ListProfilesRequest.Builder page =
        ListProfilesRequest.newBuilder().setOwner("alice").setPageSize(1);
    ListProfilesResponse first = list(page);
    assertThat(first.getProfilesList()).map(Profile::getTasks).containsExactly(9);
    assertThat(list(page.setPageToken(first.getNextPageToken())).getProfilesList())
        .map(Profile::getTasks)
        .containsExactly(10);
  }

  @Test
  void profilesFromOrdinaryRunsGiveWayAtTheLimit() throws IOException {
    run("sbatch -W -J incidental --exclusive --wrap true");
    ProfileServiceGrpc.ProfileServiceBlockingStub api =
        cluster.admin.stub(ProfileServiceGrpc::newBlockingStub);
    Profile.Builder filler =
        Profile.newBuilder()
            .setProgram("filler")
            .addScales(ProfileScale.newBuilder().setScale(1).setNodes(1).setSeconds(1));
    assertThat(scales("incidental")).hasSize(1);

    assertThatThrownBy(
            () -> {
              for (int tasks = 1; tasks <= 1001; tasks++) {
                api.setProfile(
                    SetProfileRequest.newBuilder().setProfile(filler.setTasks(tasks)).build());
              }
            })
        .hasMessageContaining("1,000 profiles");

    assertThat(list(ListProfilesRequest.newBuilder().setPageSize(2000)).getProfilesList())
        .hasSize(1000)
        .map(Profile::getProgram)
        .doesNotContain("incidental");
    run("allot profile delete filler");
  }

  @ParameterizedTest
  @CsvSource({
    "'scale: 2,', 'scale: 3,', 'Give 1, 2, 4 or 8'",
    "'nodes: 2', 'nodes: 4', 2 times the nodes",
    "'seconds: 60', 'seconds: 0', seconds",
    "'ways: 20', 'ways: 2', given twice",
    "bad, wrap, default name"
  })
  void aProfileThatMakesNoSenseIsRefused(String good, String bad, String named) throws IOException {
    Files.writeString(
        work.resolve("bad.yaml"), BANDWIDTH_BOUND.formatted("bad").replace(good, bad));
    assertThat(run("! allot profile import bad.yaml")).contains("is not imported", named);
  }

  private static void start() throws IOException {
    cluster =
        new Up(
            Product.HOME.resolve("allot"),
            folder,
            "--nodes=2",
            "--cpus=4",
            "--database-url=" + database);
  }

  private static String run(String commands) throws IOException {
    return cluster.shell(work, commands);
  }

  private static void importProfile(String program) throws IOException {
    Files.writeString(work.resolve("profile.yaml"), BANDWIDTH_BOUND.formatted(program));
    run("allot profile import profile.yaml");
  }

  private static ListProfilesResponse list(ListProfilesRequest.Builder request) {
    return cluster.admin.stub(ProfileServiceGrpc::newBlockingStub).listProfiles(request.build());
  }

  private static List<ProfileScale> scales(String program) {
    return list(ListProfilesRequest.newBuilder().setProgram(program))
        .getProfiles(0)
        .getScalesList();
  }

  private static List<String> tasks(Job job) {
    return job.getAllocationList().stream()
        .map(share -> share.getNode() + ":" + share.getTasks())
        .toList();
  }
}
