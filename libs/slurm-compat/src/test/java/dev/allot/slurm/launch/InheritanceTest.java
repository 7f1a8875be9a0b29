package dev.allot.slurm.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What a job or a step has from the command that starts it. */
class InheritanceTest {
  @Test
  void anyBytesComeBackAsTheyWere() {
    Random random = new Random(1);
    for (int round = 0; round < 10_000; round++) {
      byte[] bytes = new byte[random.nextInt(8)];
      random.nextBytes(bytes);

      assertThat(RawText.encode(RawText.decode(bytes))).isEqualTo(bytes);
    }
  }

  @Test
  void aCharacterWhoseSecondHalfLooksLikeAByteIsText() {
    String text = Character.toString(0x1f4a9) + "\ufffd";

    assertThat(RawText.decode(text.getBytes(UTF_8))).isEqualTo(text).matches(RawText::isText);
  }

  @Test
  void aShellReadsAWordAsItsBytes() throws IOException {
    byte[] bytes = {'a', (byte) 0xe9, '\'', '$', '\n', (byte) 0xc3, (byte) 0xa9, (byte) 0xff};
    Process shell = new ProcessBuilder("sh").start();

    try (OutputStream script = shell.getOutputStream()) {
      script.write(("printf %s " + RawText.shellWord(RawText.decode(bytes))).getBytes(UTF_8));
    }

    assertThat(shell.getInputStream()).hasBinaryContent(bytes);
  }

  @Test
  void lockedMemoryGoesAlongOnlyFromAJobOrWhenAskedFor() {
    Map<String, Long> own =
        ResourceLimit.soft(
            """
            Limit                     Soft Limit           Hard Limit           Units
            Max file size             unlimited            unlimited            bytes
            Max core file size        0                    unlimited            bytes
            Max locked memory         8388608              8388608              bytes
            """);

    assertThat(ResourceLimit.carried(own, Optional.empty(), Map.of()))
        .isEqualTo(Map.of("FSIZE", -1L, "CORE", 0L));
    assertThat(ResourceLimit.carried(own, Optional.empty(), Map.of("ALLOT_SCRIPT_DIR", "/x")))
        .isEqualTo(own);
    assertThat(ResourceLimit.carried(own, Optional.of("memlock,STACK"), Map.of()))
        .isEqualTo(Map.of("MEMLOCK", 8L << 20));
    assertThat(ResourceLimit.carried(own, Optional.of("NONE"), Map.of())).isEmpty();
    assertThatThrownBy(() -> ResourceLimit.parse("FILES"))
        .hasMessageContainingAll("FILES", "NOFILE");
  }
}
