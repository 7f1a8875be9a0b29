package dev.allot.platform.rpc.fields;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.FieldMask;
import dev.allot.api.v1.Job;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpdateMasksTest {
  @ParameterizedTest
  @ValueSource(strings = {"name", "time_limit", "resources", "resources.gpus.count"})
  void takesFieldsAndThePartsOfOurMessages(String path) {
    assertThat(paths(path)).containsExactly(path);
  }

  @ParameterizedTest
  @ValueSource(strings = {"time_limit.seconds", "name.", "name.x", "resources.", "owner", ""})
  void refusesAPathThatWouldChangeNothing(String path) {
    assertThatThrownBy(() -> paths(path)).hasMessageContaining("cannot be changed");
  }

  private static List<String> paths(String path) {
    return UpdateMasks.paths(
        FieldMask.newBuilder().addPaths(path).build(),
        Job.getDefaultInstance(),
        "id",
        List.of("name", "time_limit", "resources"));
  }

  @Test
  void aListIsReplacedAndNotAddedTo() {
    Job given = Job.newBuilder().addArgs("new").build();

    assertThat(
            UpdateMasks.merge(List.of("args"), given, Job.newBuilder().addArgs("old"))
                .getArgsList())
        .containsExactly("new");
  }
}
