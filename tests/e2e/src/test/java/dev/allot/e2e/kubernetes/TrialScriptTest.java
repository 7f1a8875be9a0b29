package dev.allot.e2e.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Images;
import dev.allot.e2e.rig.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * helm/try, with programs in place of Docker, kind, kubectl and Helm that only print their calls.
 */
class TrialScriptTest {
  @TempDir Path folder;

  @Test
  void eachImageThatIsBuiltIsLoadedUnderTheTagThatIsInstalled() throws IOException {
    Child trial = tryIn("kind-lab");
    assertThat(trial.awaitExit()).as(trial.output()).isZero();
    String tag = trial.output().replaceFirst("(?s).*image\\.tag=(\\S+).*", "$1");
    for (String image : Images.NAMES) {
      assertThat(trial.output())
          .containsSubsequence(
              "docker build",
              "--target " + image,
              "kind load docker-image --name lab localhost/allot-" + image + ":" + tag,
              "helm upgrade --install",
              "helm test");
    }
  }

  @Test
  void aClusterOfAnotherKindIsLeftAlone() throws IOException {
    Child trial = tryIn("production");
    assertThat(trial.awaitExit()).isOne();
    assertThat(trial.output())
        .contains("not a cluster of kind or minikube")
        .doesNotContain("helm upgrade");
  }

  private Child tryIn(String context) throws IOException {
    Map<String, String> programs =
        Map.of(
            "kubectl",
            "echo " + context,
            "minikube",
            "false",
            "docker",
            "echo docker $*",
            "kind",
            "echo kind $*",
            "helm",
            "echo helm $*");
    for (Map.Entry<String, String> program : programs.entrySet()) {
      Files.setPosixFilePermissions(
          Files.writeString(
              folder.resolve(program.getKey()), "#!/bin/sh\n" + program.getValue() + "\n"),
          PosixFilePermissions.fromString("rwx------"));
    }
    return new Child(
        folder,
        Map.of("PATH", folder + ":" + System.getenv("PATH")),
        List.of(Product.ROOT.resolve("helm/try").toString()));
  }
}
