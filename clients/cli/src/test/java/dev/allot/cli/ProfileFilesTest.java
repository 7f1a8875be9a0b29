package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.JsonFormat;
import dev.allot.api.v1.ListProfilesResponse;
import dev.allot.api.v1.Profile;
import dev.allot.cli.allot.profiles.ProfileFiles;
import dev.allot.client.apply.YamlWriter;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileFilesTest {
  private static final ZonedDateTime NOW = Instant.EPOCH.atZone(ZoneOffset.UTC);
  private static final String LINES =
      """
      {"prog": "mg-56", "scale": 1, "value": {"time": 90.5, "ipcs": [-1, -1, 0.5, 0.75], "mbws": [-1, -1, 110.25, 100]}}

      {"prog": "mg-56", "scale": 2, "value": {"time": 60, "ipcs": [], "mbws": [-1, -1]}}
      {"prog": "mg-56", "scale": 2, "value": {"time": 1, "ipcs": [], "mbws": []}}
      """;
  private static final String YAML =
      """
      program: mg-56
      tasks: 56
      cpusPerTask: 1
      scales:
        - {scale: 1, nodes: 2, seconds: 90.5, runs: 1, points: [{ways: 2, speed: 0.5, bandwidthMb: 110250}, {ways: 3, speed: 0.75, bandwidthMb: 100000}]}
        - {scale: 2, nodes: 4, seconds: 60, runs: 1}
      """;

  private final List<String> warnings = new ArrayList<>();

  @Test
  void thePrototypesLinesGiveTheSameAsOurOwnForm() {
    assertThat(lines("\uFEFF" + LINES.replace("\n", "\r\n")))
        .isEqualTo(ProfileFiles.own(YAML, "f", NOW));
    assertThat(warnings).singleElement().asString().startsWith("f:4: left out");
  }

  @Test
  void whatIsPrintedIsReadBack() throws IOException {
    List<Profile> profiles = lines(LINES);
    String json =
        JsonFormat.printer()
            .alwaysPrintFieldsWithNoPresence()
            .print(ListProfilesResponse.newBuilder().addAllProfiles(profiles));

    assertThat(ProfileFiles.own(YamlWriter.messages(profiles), "f", NOW)).isEqualTo(profiles);
    assertThat(ProfileFiles.own(json.replace("  ", "\t"), "f", NOW)).isEqualTo(profiles);
  }

  @ParameterizedTest
  @CsvSource({
    "mg-56, mg, --ntasks",
    "90.5, soon, give a number",
    "time, seconds, is missing",
    "}}, }, not JSON"
  })
  void aBadLineIsNamedWithItsFix(String good, String bad, String fix) {
    assertThatThrownBy(() -> lines(LINES.replace(good, bad)))
        .hasMessageStartingWith("f:1: ")
        .hasMessageContaining(fix);
  }

  private List<Profile> lines(String text) {
    return ProfileFiles.prototypes(text, "f", new ProfileFiles.Size(0, 1, 28), warnings::add);
  }
}
