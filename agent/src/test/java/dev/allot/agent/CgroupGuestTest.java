package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The cgroup path against a real kernel, in a QEMU guest. CONTRIBUTING.md says what it needs. */
@EnabledIfSystemProperty(named = "allot.kernel", matches = ".+")
class CgroupGuestTest {
  @TempDir Path folder;

  @Test
  void theKernelHoldsJobsToTheirLimits() throws Exception {
    Path log = folder.resolve("console");
    Process guest =
        new ProcessBuilder(
                "sh",
                "src/test/guest/boot.sh",
                System.getProperty("allot.kernel"),
                folder.toString(),
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dallot.home=" + Path.of("../standalone/target/allot").toRealPath(),
                "-cp",
                System.getProperty("java.class.path"),
                CgroupGuest.class.getName(),
                "/sys/fs/cgroup/allot")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(guest.waitFor(15, TimeUnit.MINUTES)).as("the guest has ended").isTrue();
    } finally {
      guest.destroyForcibly();
    }

    assertThat(log).content().contains(CgroupGuest.PASSED);
  }
}
