package dev.allot.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.OutputQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reading a job's files through its node. */
class OutputTest extends NodeFixture {
  @BeforeEach
  void attach() throws InterruptedException {
    startAgent(true);
  }

  @Test
  void readsALargeFileFromAnOffset() throws IOException {
    byte[] bytes = new byte[3 << 20];
    new Random(1).nextBytes(bytes);
    Files.write(work.resolve("big"), bytes);

    FakeNodeService.Download download = service.read(query("big").setOffset(5).setFollow(true));

    assertThat(download.end()).isEmpty();
    assertThat(download.bytes().toByteArray()).isEqualTo(Arrays.copyOfRange(bytes, 5, 3 << 20));
  }

  @Test
  void followsAFileUntilItsRunEnds() throws IOException {
    service.put(run(1, "echo first\n" + AWAIT_GO + "echo last"));
    service.awaitStart(1);
    FakeNodeService.Download download = service.read(query("slurm-1.out").setFollow(true));
    FakeNodeService.eventually(() -> download.text().equals("first\n"));

    go();

    assertThat(download.end()).isEmpty();
    assertThat(download.text()).isEqualTo("first\nlast\n");
  }

  @Test
  void saysWhyAFileCannotBeRead() {
    assertThat(service.read(query("absent")).end()).contains("absent", "No such file");
    assertThat(service.read(query(".")).end()).contains("not a regular file");
  }

  private OutputQuery.Builder query(String file) {
    return OutputQuery.newBuilder()
        .setRun(FakeNodeService.id(1))
        .setOwner(ME)
        .setPath(work.resolve(file).toString());
  }
}
