package dev.allot.slurm.submit.sbatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.Recorded;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.Option;
import dev.allot.slurm.values.DateTimes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectivesTest {
  private static Directives.Applied applied(SubmitJobRequest request) {
    return Directives.apply(request, Recorded.NOW);
  }

  private static SubmitJobRequest.Builder script(String lines) {
    return SubmitJobRequest.newBuilder().setScript("#!/bin/sh\n" + lines + "\n");
  }

  private static Directives.Applied apply(String lines) {
    return applied(script(lines).build());
  }

  @Test
  void typedFieldsWinOneByOne() {
    GpuRequest gpus = GpuRequest.newBuilder().setCount(1).build();
    SubmitJobRequest request =
        applied(
                script("#SBATCH -J a -t 5 -c 2 -N 1-2 --mem=1G --gres=gpu:a100:2 --export=A=1,B=2")
                    .setName("b")
                    .putEnvironment("A", "0")
                    .setTimeLimit(com.google.protobuf.Duration.getDefaultInstance())
                    .setResources(
                        ResourceRequest.newBuilder()
                            .setNodes(3)
                            .setMemoryPerCpuMib(5)
                            .setGpus(gpus))
                    .build())
            .request();
    assertThat(request.getName()).isEqualTo("b");
    assertThat(request.getTimeLimit().getSeconds()).isZero();
    assertThat(request.getEnvironmentMap()).isEqualTo(Map.of("A", "0", "B", "2"));
    assertThat(request.getResources())
        .isEqualTo(
            ResourceRequest.newBuilder()
                .setNodes(3)
                .setCpusPerTask(2)
                .setMemoryPerCpuMib(5)
                .setGpus(gpus)
                .build());
  }

  @ParameterizedTest
  @CsvSource({
    "--gres=gpu,1,'',GPU_SCOPE_NODE",
    "--gres=gpu:a100,1,a100,GPU_SCOPE_NODE",
    "-G 2080ti:3,3,2080ti,GPU_SCOPE_JOB",
    "-n2 --gpus-per-task=2,2,'',GPU_SCOPE_TASK",
    "-N2 -G8 --gres=gpu:4,4,'',GPU_SCOPE_NODE"
  })
  void readsGpus(String options, int count, String type, GpuScope scope) {
    assertThat(apply("#SBATCH " + options).request().getResources().getGpus())
        .isEqualTo(GpuRequest.newBuilder().setCount(count).setType(type).setPer(scope).build());
  }

  @Test
  void resolvesTheDirectory() {
    assertThat(apply("#SBATCH -D sub").request().getWorkDir()).isEqualTo("sub");
    assertThat(applied(script("#SBATCH -D sub").setSubmitDir("/a").build()).request().getWorkDir())
        .isEqualTo("/a/sub");
    assertThat(applied(script("#SBATCH -D sub").setWorkDir("/b").build()).request().getWorkDir())
        .isEqualTo("/b");
  }

  @Test
  void aFileSavedOnWindowsGivesTheSameJob() {
    assertThat(
            applied(
                SubmitJobRequest.newBuilder()
                    .setScript("\uFEFF#!/bin/sh\r\n#SBATCH -J a\r\nls\r\n")
                    .build()))
        .isEqualTo(apply("#SBATCH -J a\nls"));
  }

  @Test
  void aStrongerSourceReplacesAnOptionWhole() {
    SubmitJobRequest request =
        Recorded.submit(
                "#!/bin/sh\n#SBATCH -N 2-4 -L a:1 --switches=2@5 -d 7 -b tomorrow -p a,b\n",
                List.of("-N3", "-Lb", "--dependency=", "--begin=now"),
                Map.of("SBATCH_REQ_SWITCH", "1"))
            .request();
    assertThat(request.getResources())
        .isEqualTo(
            ResourceRequest.newBuilder().setNodes(3).putLicences("b", 1).setSwitches(1).build());
    assertThat(request.getDependency()).isEmpty();
    assertThat(request.getPartition()).isEqualTo("a,b");
    assertThat(request.getBeginTime()).isEqualTo(DateTimes.timestamp(Recorded.NOW));
    assertThat(applied(request).request()).isEqualTo(request);
  }

  @Test
  void aScriptThatAsksForATestIsNeverRun() {
    assertThatThrownBy(() -> apply("#SBATCH --test-only"))
        .hasMessageContainingAll("line 2", "/v1/jobs:test");
  }

  @Test
  void namesEveryUnsupportedOptionWithItsLine() {
    assertThatThrownBy(() -> apply("#SBATCH --reboot\n#SBATCH --bb=a --container=b"))
        .hasMessageContaining("--reboot (line 2), --bb (line 3), --container (line 3)");
  }

  @Test
  void aBadDirectiveIsToldBesideAMissingInterpreter() {
    SubmitJobRequest request =
        SubmitJobRequest.newBuilder().setScript("# Notice\n#!/bin/sh\n#SBATCH -t <TIME>\n").build();
    assertThatThrownBy(() -> applied(request))
        .hasMessageStartingWith("line 3: ")
        .hasMessageContainingAll("<TIME>", "line 1: ", "#!");
  }

  @Test
  void warnsOfWhatHasNoEffect() {
    assertThat(
            apply("#SBATCH --tmp=1 -N4 -n2\n #SBATCH -c2\n#PBS -k oe\nls\n#SBATCH -c3\n#SBATCH -c4")
                .warnings())
        .satisfiesExactly(
            warning -> assertThat(warning).startsWith("line 4: '-k' has no effect"),
            warning -> assertThat(warning).startsWith("line 2: --tmp"),
            warning -> assertThat(warning).startsWith("line 3: an indented"),
            warning -> assertThat(warning).startsWith("line 6: #SBATCH lines after"),
            warning -> assertThat(warning).endsWith("lowered to 2"));
  }

  @Test
  void whatTheCommandLineOverrodeDoesNotComeBack() {
    SubmitJobRequest request =
        Recorded.submit(
                "#!/bin/sh\n#SBATCH --export=A=1 --gres=gpu:2\n",
                List.of("--export=ALL,B='x,y'", "--gres=none"),
                Map.of("ALLOT_TOKEN", "t", "SLURM_NTASKS", "4"))
            .request();
    assertThat(request.getEnvironmentMap())
        .containsOnlyKeys("B", ExportOption.VARIABLE)
        .containsEntry("B", "x,y");
    assertThat(applied(request).request()).isEqualTo(request);
  }

  @Test
  @Timeout(20)
  void anyDirectiveIsAppliedForGoodOrExplained() {
    Random random = new Random(2);
    List<Option> options = SbatchOptions.TABLE.options();
    List<String> pieces =
        List.of(
            "1",
            "0",
            "99999999999",
            "-",
            ":",
            ",",
            "=",
            "gpu",
            "G",
            "\"",
            "\\",
            " ",
            "#",
            "[",
            "%",
            "\r",
            "\r\n");
    for (int round = 0; round < 10_000; round++) {
      String line =
          "#SBATCH --"
              + options.get(random.nextInt(options.size())).name()
              + "="
              + random
                  .ints(random.nextInt(5), 0, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(Collectors.joining());
      try {
        SubmitJobRequest request = apply(line).request();
        assertThat(applied(request).request()).isEqualTo(request);
      } catch (SyntaxException e) {
        assertThat(e).as(line).hasMessageContaining("line ");
      }
    }
    assertThat(apply("\r".repeat(2_000_000) + "x" + "\n#SBATCH".repeat(200_000)).warnings())
        .hasSize(1);
  }

  @Test
  void scriptsFromTheWildParseUnlessTheyHoldPlaceholders() throws IOException {
    Path samples = Path.of(System.getProperty("allot.root"), "../shared/samples/sbatch");
    assumeTrue(Files.isDirectory(samples), "no sample scripts at " + samples);
    try (Stream<Path> files = Files.list(samples)) {
      for (Path file : files.toList()) {
        String text = Files.readString(file);
        try {
          assertThat(
                  applied(SubmitJobRequest.newBuilder().setScript(text).build())
                      .request()
                      .getScript())
              .startsWith("#!");
        } catch (SyntaxException e) {
          boolean unfilled = Pattern.compile("(?m)^#SBATCH.*(FIXME|<[A-Z]+>)").matcher(text).find();
          assertThat(unfilled).as("%s: %s", file, e.getMessage()).isTrue();
          assertThat(e.getMessage()).as("%s", file).containsPattern("^line \\d+: ");
        }
      }
    }
  }
}
