package dev.allot.e2e;

import static dev.allot.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.standalone.Ports;
import dev.allot.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The command lines of clients that cannot be installed here, and how those clients read the
 * answers.
 */
@OnSharedCluster
class ClientContractsTest {
  private final Up up = Up.shared();
  @TempDir Path work;

  @Test
  void nextflow() throws IOException {
    script(
        "#SBATCH -J nf-a_1\n#SBATCH -o "
            + work
            + "/.command.log\n#SBATCH --no-requeue\n#SBATCH --signal B:USR2@30\n#SBATCH -c 1\n#SBATCH -t 00:05:00\n#SBATCH --mem 100M\n#SBATCH -p batch",
        Client.untilExists("go"));
    String id = id(run("sbatch job.sh"));
    String poll = "squeue --noheader -o '%i %t' -t all -p batch -u " + Product.USER;
    await()
        .untilAsserted(
            () ->
                assertThat(run(poll).lines())
                    .allMatch(line -> line.matches("\\S+ [A-Z]+"))
                    .contains(id + " R"));
    run("scancel " + id);
    await().untilAsserted(() -> assertThat(run(poll).lines()).contains(id + " CA"));
  }

  @Test
  void openOnDemand() throws IOException {
    script("", "true");
    String parent = run("sbatch --parsable -H job.sh");
    String id =
        run("sbatch -H --requeue -D "
                + work
                + " --mail-user a@example.org --mail-type END -J app -i /dev/null -o o -e e -p batch --priority 5 --begin 2035-01-01T00:00:00"
                + " -t 30:00:00 --qos normal -d after:"
                + parent
                + ",afterany:"
                + parent
                + " --export NONE --parsable -M allot <job.sh 2>/dev/null")
            .split(";", -1)[0];
    String format =
        "aABcCdDeEfFgGhHiIjJkKlLmMnNoOqPQrStTuUvVwWxXyYzZb"
            .chars()
            .mapToObj(letter -> "%" + (char) letter)
            .collect(Collectors.joining("\\037", "\\036", ""))
            .replace("%", "%%");
    String poll =
        "squeue --all --states=all --noconvert -o \"$(printf '" + format + "')\" -M allot -j ";
    List<String> records = List.of(run(poll + id).split("\u001e", -1));
    assertThat(records.getFirst()).isEqualTo("CLUSTER: allot\n");
    assertThat(records.subList(1, records.size()))
        .hasSize(2)
        .allSatisfy(row -> assertThat(row.split("\u001f", -1)).hasSize(49));
    assertThat(records.getLast().split("\u001f", -1))
        .contains("app", "1-06:00:00", "PENDING", "N/A", "(null)", run("id -u"));
    assertThat(
            run(
                "scontrol release "
                    + id
                    + "; scontrol hold "
                    + id
                    + "; scancel "
                    + id
                    + " "
                    + parent))
        .isEmpty();
    assertThat(run("! " + poll + "99999999")).contains("Invalid job id specified");
    assertThat(
            run(
                "! ALLOT_RETRY_SECONDS=0 ALLOT_URL=http://127.0.0.1:"
                    + Ports.free(1).getFirst()
                    + " "
                    + poll
                    + id))
        .startsWith("slurm_load_jobs error: Socket timed out");
  }

  @Test
  void psiJ() throws IOException {
    script(
        "#SBATCH --job-name=\"a b\"\n#SBATCH --chdir=\""
            + work
            + "\"\n#SBATCH --partition=\"batch\"\n#SBATCH --nodes=2\n#SBATCH --ntasks-per-node=1\n#SBATCH --cpus-per-task=1\n#SBATCH --mem=102400K\n#SBATCH --time=1-2:3:4\n"
            + "#SBATCH -e /dev/null\n#SBATCH -o /dev/null\n#SBATCH --export=ALL",
        "scontrol show hostnames >hosts; exit 3");
    String id = id(run("sbatch " + work + "/job.sh"));
    String held = id(run("sbatch -H " + work + "/job.sh"));
    // The variable keeps other tests' jobs out, so that every line is of a job as PSI/J submits it.
    await()
        .untilAsserted(
            () ->
                assertThat(
                        run("SQUEUE_NAMES='a b' squeue -O JobArrayID,StateCompact,Reason -t all --me")
                            .lines()
                            .skip(1)
                            .map(line -> List.of(line.strip().split("\\s+", -1))))
                    .allMatch(words -> words.size() == 3)
                    .contains(
                        List.of(id, "F", "NonZeroExitCode"), List.of(held, "PD", "JobHeldUser")));
    assertThat(Files.readAllLines(work.resolve("hosts")))
        .hasSize(2)
        .allMatch(name -> name.matches("n\\d"));
    assertThat(run("squeue --me -o %i -h -r -t all").lines()).contains(id);
    assertThat(
            run(
                "squeue -ho '%A %a %C %l %j %M %P %t %V %Z %S %u %N' -t all --job "
                    + id
                    + " --user "
                    + Product.USER))
        .startsWith(id + " default 2 1-02:04:00 a b ");
    assertThat(run("scancel -Q " + id + " " + held)).isEmpty();
  }

  /** Submitit takes any failure of this call for the job's. */
  @Test
  void aJobThatRequeuesItselfHearsThatItSucceeded() throws IOException {
    script(
        "#SBATCH --time=5",
        "trap : TERM\n[ -n \"$SLURM_RESTART_COUNT\" ] || { scontrol requeue $SLURM_JOB_ID; echo $? >status; }");
    run("allot wait " + id(run("sbatch job.sh")));
    assertThat(work.resolve("status")).hasContent("0");
  }

  /** A client that misses the row of a throttled array's last task takes the array for finished. */
  @Test
  void everyAnswerCoversEveryTaskOnce() throws IOException {
    script("#SBATCH --array=0-5%1", "true");
    String id = id(run("sbatch job.sh"));
    await()
        .until(
            () -> {
              List<String> rows =
                  run("sacct -nPX --array -o JobID,State -j " + id).lines().toList();
              assertThat(rows)
                  .map(row -> row.split("\\|", -1)[0])
                  .containsExactlyInAnyOrderElementsOf(
                      IntStream.range(0, 6).mapToObj(task -> id + "_" + task).toList());
              return rows.stream().allMatch(row -> row.endsWith("COMPLETED"));
            });
  }

  @Test
  void timesAreInTheCallersZoneAndTheApisAreInstants() throws Exception {
    String id =
        run("TZ=America/Toronto sbatch --parsable --begin=2035-03-11T01:30:00 -t 60 --wrap true");
    assertThat(up.admin.call("GET", "jobs/" + id, "")).contains("2035-03-11T06:30:00Z");
    // The clock there skips an hour at two.
    assertThat(run("TZ=America/Toronto squeue -ho '%S %e' -j " + id))
        .isEqualTo("2035-03-11T01:30:00 2035-03-11T03:30:00");
    assertThat(run("TZ=Asia/Tokyo squeue -ho %S -j " + id + "; scancel " + id))
        .isEqualTo("2035-03-11T15:30:00");
  }

  @Test
  void scontrolChangesJobsNodesPartitionsAndReservations() throws IOException {
    String id = run("sbatch --parsable -H -t 10 --wrap 'echo kept'");
    assertThat(
            run(
                "scontrol update job "
                    + id
                    + " TimeLimit=+5 Name=renamed; scontrol -o show jobid="
                    + id))
        .contains("JobName=renamed", "TimeLimit=00:15:00", "Reason=JobHeld");
    assertThat(run("scontrol write batch_script " + id + " -; scancel " + id))
        .endsWith("echo kept");
    assertThat(run("! scontrol hold 99999999"))
        .isEqualTo(
            "Invalid job id specified for job 99999999\nslurm_suspend error: Invalid job id specified");
    assertThat(run("! scontrol update NodeName=n4 State=DRAIN"))
        .contains("You must specify a reason");
    assertThat(
            run(
                "scontrol update NodeName=n4 State=DRAIN Reason='bad fan'; sinfo -hR -o '%E|%N'; scontrol update NodeName=n4 State=RESUME; sinfo -hR"))
        .isEqualTo("bad fan|n4");
    assertThat(
            run(
                "scontrol create PartitionName=few Nodes=n[1-2] MaxTime=30; scontrol update PartitionName=few State=DOWN; sinfo -hp few -o '%P %a %l %N'; scontrol delete PartitionName=few"))
        .isEqualTo("few down 30:00 n[1-2]");
    assertThat(
            run(
                "scontrol create res ReservationName=later StartTime=2035-01-01T08:00 EndTime=2035-01-01T10:00 Nodes=ALL Users=root Flags=MAINT,IGNORE_JOBS; scontrol show res; sinfo -T; scontrol delete Reservation=later"))
        .contains("Duration=02:00:00", "Flags=MAINT", "INACTIVE");
    assertThat(run("scontrol ping; scontrol show config; ! scontrol nosuch"))
        .contains("is UP", "MinJobAge               = 300 sec", "invalid keyword: nosuch");
  }

  private void script(String directives, String body) throws IOException {
    Files.writeString(work.resolve("job.sh"), "#!/bin/bash\n" + directives + "\n" + body + "\n");
  }

  private static String id(String answer) {
    assertThat(answer).matches("Submitted batch job \\d+");
    return answer.substring(answer.lastIndexOf(' ') + 1);
  }

  private String run(String commands) throws IOException {
    return up.shell(work, commands);
  }
}
