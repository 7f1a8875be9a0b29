package dev.allot.accounting.awards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.accounting.Texts;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.QuotaFormat;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuotaExportsTest {
  private static final String NOW = "startDate: '2026-04-01', endDate: '2027-03-31', ";
  private static final List<Award> AWARDS =
      List.of(
          award(
              NOW
                  + "account: rrg_ada, storage: {project: {bytes: 1025, files: 7}}, cloud: {vcpus: 8}"),
          award(NOW + "account: rrg_ada, storage: {project: {bytes: 1024}}, cloud: {gpus: 1}"),
          award(
              "account: ended, startDate: '2025-04-01', endDate: '2026-03-31', storage: {project: {bytes: 9999}}, cloud: {vcpus: 8}"),
          award(
              "account: later, startDate: '2027-04-01', endDate: '2028-03-31', storage: {project: {bytes: 9999}}"));

  @Test
  void storageThatHasEndedOrWasWithdrawnGetsTheLeastQuota() {
    assertThat(export(AWARDS, QuotaFormat.QUOTA_FORMAT_SETQUOTA, "Project"))
        .isEqualTo("ended 1 1 1 1\nrrg_ada 3 3 7 7\nwithdrawn 1 1 1 1\n");
    assertThat(export(AWARDS, QuotaFormat.QUOTA_FORMAT_CSV, "").lines())
        .containsExactly(
            "account,file_system,bytes,files,state",
            "ended,project,1,1,ended",
            "rrg_ada,project,2049,7,active",
            "withdrawn,project,1,1,ended");
  }

  @Test
  void aCloudThatHasEndedAllowsNothing() {
    String[] documents = export(AWARDS, QuotaFormat.QUOTA_FORMAT_KUBERNETES, "").split("---\n", -1);

    assertThat(documents).hasSize(3);
    assertThat(documents[1]).contains("namespace: \"ended\"", "requests.cpu: \"0\"", "pods: \"0\"");
    assertThat(documents[2])
        .contains("namespace: \"rrg-ada\"")
        .endsWith("  hard:\n    requests.cpu: \"8\"\n    requests.nvidia.com/gpu: \"1\"\n");
  }

  @ParameterizedTest
  @CsvSource({
    "rrg-ada, QUOTA_FORMAT_KUBERNETES, '', also that of",
    "_x, QUOTA_FORMAT_KUBERNETES, '', not a valid name",
    "1000, QUOTA_FORMAT_SETQUOTA, project, number",
    "x, QUOTA_FORMAT_SETQUOTA, projects, names the file system",
    "x, QUOTA_FORMAT_SETQUOTA, '', fileSystem"
  })
  void whatTheOtherSystemWouldMisreadIsRefused(
      String account, QuotaFormat format, String system, String cause) {
    List<Award> awards = new ArrayList<>(AWARDS);
    awards.add(AWARDS.getFirst().toBuilder().setAccount(account).build());

    assertThatThrownBy(() -> export(awards, format, system)).hasMessageContaining(cause);
  }

  private static String export(List<Award> awards, QuotaFormat format, String system) {
    Quotas quotas =
        Quotas.on(
            LocalDate.parse("2026-04-01"), awards, List.of(new PastQuota("withdrawn", "project")));
    return new QuotaExports(quotas).export(format, system).getData().toStringUtf8();
  }

  private static Award award(String fields) {
    return Texts.parse(Award.newBuilder(), fields).build();
  }
}
