package dev.allot.slurm.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.allot.slurm.Recorded;
import dev.allot.slurm.SyntaxException;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HostListTest {
  /** Slurm's answer to these is a defect, or a limit that does not apply here. */
  private static final Set<String> DIFFERENT =
      Set.of(
          "a[1-2]b[1-2]c[1-2]",
          "n[1-2]-ib",
          "n[1-2].example.org",
          "r[1-2]n[1-2]x",
          "n[1-",
          "n1-3]",
          "n[1, 2]",
          "n[1-100000]");

  @Test
  void agreesWithSlurm() throws IOException {
    for (JsonObject recorded : Recorded.cases("hostlist")) {
      String input = recorded.get("input").getAsString();
      if (DIFFERENT.contains(input)) {
        continue;
      }
      if (!recorded.get("stderr").getAsString().isEmpty()) {
        assertThatThrownBy(() -> HostList.expand(input), input).isInstanceOf(SyntaxException.class);
        continue;
      }
      List<String> names = HostList.expand(input);
      String answer =
          switch (recorded.get("op").getAsString()) {
            case "hostnames" -> String.join("\n", names);
            case "hostlist" -> HostList.compress(names);
            default -> HostList.compress(names.stream().sorted(HostList.ORDER).toList());
          };
      assertThat(answer).as(input).isEqualTo(recorded.get("stdout").getAsString().strip());
    }
  }

  @Test
  void takesSuffixesAndRefusesUnbalancedOrHugeLists() {
    assertThat(HostList.expand("n[1-2]-ib")).containsExactly("n1-ib", "n2-ib");
    assertThatThrownBy(() -> HostList.expand("n[1-")).hasMessageContaining("never closed");
    assertThatThrownBy(() -> HostList.expand("a[0-999999999999]b[0-999999999999]"))
        .hasMessageContaining("1,000,000");
    assertThatThrownBy(() -> HostList.expand("a[1]".repeat(50_000)))
        .hasMessageContaining("longer than");
  }

  @Test
  void compressingLosesNothingAndTheOrderIsTotal() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      List<String> names =
          Stream.generate(
                  () ->
                      random
                          .ints(1 + random.nextInt(4), 0, 6)
                          .mapToObj(i -> "n-0129".substring(i, i + 1))
                          .collect(Collectors.joining()))
              .limit(20)
              .sorted(HostList.ORDER)
              .toList();
      assertThat(HostList.expand(HostList.compress(names))).isEqualTo(names);
      for (String later : names) {
        assertThat(Integer.signum(HostList.ORDER.compare(later, names.getFirst())))
            .isEqualTo(later.equals(names.getFirst()) ? 0 : 1);
      }
    }
  }
}
