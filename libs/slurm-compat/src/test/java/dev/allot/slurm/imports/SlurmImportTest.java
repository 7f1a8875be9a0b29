package dev.allot.slurm.imports;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.slurm.site.SiteFile;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlurmImportTest {
  /** A search that began again at each heading would take hours. */
  @ParameterizedTest
  @ValueSource(strings = {"RawUsage|", "JobID|"})
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLongLineThatIsNearlyAHeaderIsRefused(String heading) {
    SiteFile file = new SiteFile("f", Path.of("f"), heading.repeat(300_000) + "*");

    assertThatThrownBy(() -> SlurmImport.read(List.of(file)))
        .hasMessageStartingWith("f:1: cannot read");
  }
}
