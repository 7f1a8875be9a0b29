package dev.allot.mapping.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.internal.v1.GroupMembers;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.policy.SubmissionRule;
import dev.allot.engine.model.resources.JobSize;
import dev.allot.engine.model.resources.Request;
import dev.allot.mapping.ResourceMessages;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleExpressionsTest {
  private static final GroupBook GROUPS =
      new GroupBook(Map.of("lab", GroupMembers.newBuilder().addUsers("ada").build()));

  private static SubmissionRule rule(dev.allot.api.v1.SubmissionRule.Builder given) {
    return new RuleMessages(Set.of("short", "long"), Set.of("normal"), GROUPS)
        .read(List.of(given.setName("r").build()))
        .getFirst();
  }

  private static SubmissionRule when(String condition) {
    return rule(dev.allot.api.v1.SubmissionRule.newBuilder().setWhen(condition).setRefuse("No."));
  }

  private static SubmissionRule setting(String field, String value) {
    return rule(dev.allot.api.v1.SubmissionRule.newBuilder().putSet(field, value));
  }

  private static SubmissionRule.Facts facts() {
    Request request =
        ResourceMessages.request(
            ResourceRequest.newBuilder()
                .setTasks(4)
                .setConstraint("ib&fast")
                .setGpus(GpuRequest.newBuilder().setCount(2).setType("h100"))
                .putLicences("matlab", 3)
                .build());
    JobSpec spec = JobSpec.of("ada", request).withLimitSeconds(7200);
    return new SubmissionRule.Facts(
        spec, spec, () -> JobSize.least(request), List.of("lab", "root"), 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      inGroup('lab') && !inGroup('other')                     ; true
      job.gpuType == 'h100' && job.gpus == 2 && job.cpus == 4 ; true
      'ib' in job.features && job.licences['matlab'] > 2      ; true
      job.timeLimit > duration('2h')                          ; false
      'timeLimit' in job.stated && !('qos' in job.stated)     ; true
      job.accounts.exists(name, name.startsWith('la'))        ; true
      job.exclusive                                           ; false
      """)
  void aConditionReadsTheJob(String condition, boolean holds) {
    assertThat(when(condition).condition().test(facts())).isEqualTo(holds);
  }

  @Test
  void everyVariableHasAValue() {
    assertThat(RuleVariable.ALL)
        .allSatisfy(
            variable ->
                assertThat(
                        when("job.%s == job.%1$s".formatted(variable.name()))
                            .condition()
                            .test(facts()))
                    .isTrue());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      job.gpu > 0                    ; there is no such field
      job.partition == short         ; Text needs quotes
      job.timeLimit > 60             ; like duration('90m')
      job.timeLimit > duration('7d') ; is not a duration in CEL
      'time' in job.stated           ; is never in job.stated
      job.cpus                       ; must give bool
      inGroup(job.account)           ; takes a name in quotes
      """)
  void aFaultIsNamedWhenTheRuleIsSet(String condition, String cause) {
    assertThatThrownBy(() -> when(condition)).hasMessageContaining(cause);
  }

  @Test
  void aRuleSetsOnlyFieldsAndNamesThatExist() {
    JobSpec spec = facts().given();
    assertThat(
            setting("partition", "job.cpus > 2 ? 'long,short' : 'short'")
                .rewrite()
                .apply(facts(), spec)
                .partitions())
        .containsExactly("long", "short");
    assertThatThrownBy(() -> setting("partition", "job.cpus > 2 ? 'lnog' : 'short'"))
        .hasMessageContaining("lnog");
    assertThatThrownBy(() -> setting("qos", "'high'")).hasMessageContaining("high");
    assertThatThrownBy(() -> setting("owner", "'root'")).hasMessageContaining("cannot be set");
  }

  @Test
  void anExpressionThatLoopsTooOftenOrFailsHasNoAnswer() {
    String digits = "[0,1,2,3,4,5,6,7,8,9]";
    String loops =
        Stream.of("a", "b", "c", "d", "e", "f", "g", "h")
            .reduce("true", (inner, name) -> digits + ".all(" + name + ", " + inner + ")");
    assertThat(List.of(loops, "job.licences['ansys'] > 0"))
        .allSatisfy(
            condition ->
                assertThatThrownBy(() -> when(condition).condition().test(facts()))
                    .isInstanceOf(IllegalArgumentException.class));
  }
}
