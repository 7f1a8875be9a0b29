package dev.allot.slurm.submit.sbatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.Recorded;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForeignDirectivesTest {
  private static Sbatch.Submission submit(String lines, String... options) {
    return Recorded.submit(
        "#!/bin/sh\n" + lines.replace(";", "\n") + "\n", List.of(options), Map.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PBS -N a -A b -q c@server -h -r n                | -J a -A b -p c -H --no-requeue
          PBS -lnodes=2:ppn=4:gpus=1:ib,mem=2gb            | -N2 --ntasks-per-node=4 --gres=gpu:1 -C ib --mem=2G
          PBS -l nodes=n1:ppn=2+n2:ppn=2                   | -N2 --ntasks-per-node=2 -w n1,n2
          PBS -l select=2:ncpus=8:mpiprocs=4:mem=500mb     | -N2 --ntasks-per-node=4 -c2 --mem=500
          PBS -l procs=12,pmem=1GB -l walltime=1:02:03:00  | -n12 --mem-per-cpu=1G -t 1-2:3
          PBS -o host:/a/$PBS_JOBID.log -e logs/           | -o /a/%j.log -e logs/%x.e%j
          PBS -e err -j oe -d sub                          | -D sub
          PBS -o out -e err -j eo                          | -o err
          PBS -q @server -N a                              | -J a
          PBS -l ncpus=8,mpiprocs=4                        | --ntasks-per-node=4 -c2
          PBS -l nodes=1:ppn=8;#PBS -l ncpus=8             | -N1 --ntasks-per-node=8 -c1
          PBS -l ncpus=8                                   | -c8
          PBS -t 1-9%2 -m abe -M a@b -p -5                 | -a 1-9%2 --mail-type=BEGIN,END,FAIL --mail-user=a@b --nice=5
          PBS -W depend=afterok:12.head.org:13[2] -V       | -d afterok:12:13_2
          PBS -a 203001201230.45                           | -b 2030-01-20T12:30:45
          MSUB -l walltime=2:00:00 -l feature=a:b          | -t 120 -C a&b
          BSUB -J a[1-3] -n 4 -W 1:30 -o out.%I -x         | -J a -a 1-3 -n4 -t 90 -o out.%a --exclusive
          """)
  void aLineMeansWhatTheseOptionsDo(String line, String options) {
    Sbatch.Submission foreign = submit("#" + line);
    assertThat(foreign.warnings()).isEmpty();
    assertThat(foreign.request().toBuilder().clearScript().clearEnvironment().build())
        .isEqualTo(submit("", options.split(" ", -1)).request().toBuilder().clearScript().build());
  }

  @Test
  void theyBeatSbatchLinesAndYieldToTheCommandLine() {
    String lines = "#PBS -N pbs;#SBATCH -J slurm";
    assertThat(submit(lines).request().getName()).isEqualTo("pbs");
    assertThat(submit(lines, "-Jtyped").request().getName()).isEqualTo("typed");
    SubmitJobRequest ignored = submit(lines + ";#PBS -l walltime=junk", "--ignore-pbs").request();
    assertThat(Directives.apply(ignored, Recorded.NOW).request()).isEqualTo(ignored);
    assertThat(ignored.getName()).isEqualTo("slurm");
    assertThat(ignored.getEnvironmentMap()).isEmpty();
  }

  @Test
  void whatIsDoubtfulOrUnknownIsTold() {
    assertThat(submit("#PBS -l walltime=1000,software=x;ls;#PBS -N late").warnings())
        .satisfiesExactly(
            warning -> assertThat(warning).contains("line 2", "seconds"),
            warning -> assertThat(warning).contains("line 2", "software=x"),
            warning -> assertThat(warning).contains("line 4", "follows a command"));
    assertThatThrownBy(() -> submit("#PBS -l mem=1.5gb")).hasMessageStartingWith("line 2: ");
  }

  @Test
  void aJobPassesOnNoneOfItsPbsVariables() {
    Map<String, String> caller =
        Map.of("PBS_ENVIRONMENT", "PBS_BATCH", "PBS_ARRAYID", "3", "A", "1");
    assertThat(Recorded.submit("#!/bin/sh\n", List.of(), caller).request().getEnvironmentMap())
        .containsOnlyKeys("A");
  }

  @Test
  void scriptsFromTheWildAskForTimeAndNodesUnlessTheyAreUnfinished() throws IOException {
    Path samples = Path.of(System.getProperty("allot.root"), "../shared/samples/pbs");
    assumeTrue(Files.isDirectory(samples), "no sample scripts at " + samples);
    try (Stream<Path> files = Files.list(samples)) {
      for (Path file : files.toList()) {
        String text = Files.readString(file);
        if (!text.startsWith("#!") || text.contains("=<")) {
          assertThatThrownBy(() -> Recorded.submit(text, List.of(), Map.of()))
              .hasMessageStartingWith("line ");
        } else {
          SubmitJobRequest request = Recorded.submit(text, List.of(), Map.of()).request();
          assertThat(request.getTimeLimit().getSeconds()).as("%s", file).isPositive();
          assertThat(request.getResources().getNodes()).as("%s", file).isPositive();
        }
      }
    }
  }
}
