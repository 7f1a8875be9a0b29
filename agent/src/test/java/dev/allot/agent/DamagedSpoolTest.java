package dev.allot.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Damage costs at most the job whose file it is in, and starts nothing twice. */
class DamagedSpoolTest extends NodeFixture {
  @ParameterizedTest
  @CsvSource({
    "journal, (?s).*, '', lost",
    "journal, exit_code=3, exit_code=x, lost",
    "journal, cause=EXITED, cause=EXITEX, lost",
    "journal, (?s)exit_code=.*, '', lost",
    "journal, ended=\\d, ended=x, kept",
    "journal, ended=, endxd=, kept",
    "journal, started=, started=999999, kept",
    "journal, peak_bytes=, peak_bytes=x, kept",
    "claimed, cache_ways=, cache_ways=x, kept",
    "claimed, (?s).*, '', kept"
  })
  void aJobThatHasEndedKeepsItsResultOrFailsByName(
      String file, String whole, String damaged, String result) throws Exception {
    startAgent(true);
    Run.Builder first = run(1, "echo >>starts; exit 3");
    service.put(first);
    service.put(run(2, "exit 4"));
    service.awaitEnd(1);
    service.awaitEnd(2);
    stopAgent();
    replace("runs/1.1." + file, whole, damaged);

    startAgent(true);
    service.put(first);

    RunEnd end = service.awaitEnd(1);
    assertThat(end.getCause()).isEqualTo(EndCause.END_CAUSE_EXITED);
    if (result.equals("kept")) {
      assertThat(end.getExitCode()).isEqualTo(3);
    } else {
      assertThat(end.hasExitCode()).isFalse();
      assertThat(end.getMessage()).contains("runs/1.1.journal is damaged");
    }
    assertThat(service.awaitEnd(2).getExitCode()).isEqualTo(4);
    service.dropAndAwait(1);
    assertThat(text("starts")).hasLineCount(1);
  }

  @Test
  void aRunningJobOutlivesTheLossOfItsClaimAndABadByteInItsStart() throws Exception {
    startAgent(true);
    Run.Builder run = run(1, "echo >>starts\n" + AWAIT_GO + "exit 3");
    service.put(run);
    service.awaitStart(1);
    stopAgent();
    Files.delete(folder.resolve("spool/runs/1.1.claimed"));
    replace("runs/1.1.journal", "started=\\d", "started=x");

    startAgent(true);
    service.put(run);
    go();

    assertThat(service.awaitEnd(1).getExitCode()).isEqualTo(3);
    assertThat(text("starts")).hasLineCount(1);
  }

  @Test
  void aSpoolWithADamagedStateIsStillTheSameSpool() throws Exception {
    List<Hello> hellos = new ArrayList<>(List.of(startAgent(true)));
    for (String lost : List.of("(?<=node_epoch=)\\d", "(?<=id=)\\w", "(?s).*")) {
      stopAgent();
      replace("state", lost, "?");
      hellos.add(startAgent(true));
    }

    assertThat(hellos).extracting(Hello::getSpoolId).containsOnly(hellos.getFirst().getSpoolId());
  }

  private void replace(String name, String pattern, String replacement) throws IOException {
    Path file = folder.resolve("spool").resolve(name);
    String before = Files.readString(file, ISO_8859_1);
    assertThat(before).containsPattern(pattern);
    Files.writeString(file, before.replaceFirst(pattern, replacement), ISO_8859_1);
  }
}
