package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sentences with which "award status" and "shares" begin. */
class GroupSummaryTest {
  private static final String PROGRAMME = "{'halfLife': '604800s'}";

  /** Physics has four times the usage of chem, and the same share. */
  private static final String OVER =
      rows(
          row("root", 0, "SET", 0, 0, 5000, 1),
          row("chem", 1, "AWARD", 50, 0.5, 1000, 0.2),
          row("physics", 1, "AWARD", 50, 0.5, 4000, 0.8),
          row("lab", 2, "SET", 1, 0.5, 0, 0));

  @TempDir Path directory;
  private FakeCluster cluster;

  @BeforeEach
  void start() throws IOException {
    cluster = new FakeCluster(directory);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  private static String row(
      String account,
      int depth,
      String source,
      double shares,
      double part,
      double raw,
      double used) {
    return "{'account': '%s', 'depth': %d, 'source': 'SHARE_SOURCE_%s', 'shares': %s, 'normalShares': %s, 'rawUsage': %s, 'effectiveUsage': %s, 'level': '%s'}"
        .formatted(account, depth, source, shares, part, raw, used, part / used);
  }

  private static String rows(String... rows) {
    return "{'rows': [" + String.join(", ", rows) + "]}";
  }

  private static String award(String account, double elapsed, double used, double projected) {
    return "{'award': {'name': '%s-2027', 'account': '%<s', 'startDate': '2027-01-01', 'endDate': '2027-12-31'}, 'elapsed': %s, 'cpu': {'awarded': 100, 'targetToDate': %s, 'used': %s, 'projected': %s}}"
        .formatted(account, elapsed, 100 * elapsed, used, projected);
  }

  @Test
  void aGroupOverItsTargetLearnsWhatIsLeftAndWhenItsRankReturns() {
    cluster.answer(award("physics", 0.5, 60, 140)).answer(OVER).answer(PROGRAMME);

    assertThat(cluster.run("allot award status physics-2027").out())
        .startsWith("physics-2027 has 40 of its 100 core-years left, to use by 2027-12-31.\n")
        .contains(
            "ahead of a steady pace",
            "used all by about 2027-10-01",
            "over its target, with 80.0% of the usage against a share of 50.0%",
            "wait longer",
            "back on target in about 14 days");
  }

  @Test
  void theRankFollowsRecentUsageEvenIfTheYearsTotalIsAhead() {
    cluster.answer(award("chem", 0.5, 60, 70)).answer(OVER);

    assertThat(cluster.run("allot award status chem-2027").out())
        .contains("ahead of a steady pace", "leave 30 unused", "under its target", "passes 50.0%");
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, begins on 2027-01-01",
    "1, 80, with 80 of its 100 core-years used",
    "0.5, 99.99999999999999, nothing left",
    "0.5, 9.23e-19, it has used <0.000001"
  })
  void everyStageOfAnAwardHasItsWords(double elapsed, double used, String words) {
    cluster.answer(award("chem", elapsed, used, used));

    FakeCluster.Result result = cluster.run("allot award status chem-2027");

    assertThat(result.out()).contains(words).doesNotContain("0.0000000");
    assertThat(result.status()).isZero();
  }

  @Test
  void aPartOfAGroupIsToldOfTheGroupsAwardAndRank() {
    cluster
        .answer(rows(row("lab", 2, "SET", 1, 0.5, 0, 0)))
        .answer(OVER)
        .answer("{'awards': [" + award("physics", 0.5, 60, 140) + "]}")
        .answer(PROGRAMME);

    assertThat(cluster.run("allot shares -A lab").out())
        .startsWith("physics-2027 has 40 of its 100")
        .contains("physics, of which lab is a part, has been over its target");
  }

  @Test
  void theRanksAreExplainedWhileAccountingIsDown() {
    cluster.answer(rows(row("physics", 1, "AWARD", 50, 0.5, 4000, 0.8))).answer(OVER);
    cluster.refuse(503, "Accounting is down.").refuse(503, "Accounting is down.");

    assertThat(cluster.run("allot shares -A physics").out())
        .startsWith("Lately physics has been over its target")
        .contains("as its usage fades");
    assertThat(cluster.requests).hasSize(4);
  }

  @Test
  void idleAccountsShowNoShareButExportTheOneThatTheyWouldGet() {
    String rows =
        rows(
            row("root", 0, "SET", 0, 0, 5000, 1),
            row("root", 1, "RAPID_ACCESS", 25, 0.25, 0, 0).replace("{", "{'user': 'admin', "),
            row("physics", 1, "AWARD", 75, 1, 1e-7, 5e-11),
            row("rapid", 1, "RAPID_ACCESS", 25, 0.25, 5000, 1),
            row("one", 2, "RAPID_ACCESS", 25, 1, 5000, 1),
            row("two", 2, "RAPID_ACCESS", 25, 1, 0, 0));
    cluster.answer(rows).answer(rows);

    assertThat(cluster.run("allot shares").out())
        .containsPattern("physics +award +75 +100.0% +0.0% +>100 ")
        .containsPattern("rapid +rapid access +- +idle")
        .containsPattern("admin +rapid access +- +idle")
        .containsPattern("one +rapid access +- +idle")
        .containsPattern("two +rapid access +- +idle");
    assertThat(cluster.run("allot shares --csv").out())
        .startsWith("ACCOUNT,")
        .contains("rapid,,rapid access,25,25,", ",20000000000,");
  }

  @Test
  void manyAwardsGetOneSummary() {
    cluster.answer(
        "{'awards': [%s, %s, %s, %s]}"
            .formatted(
                award("a", 0.5, 60, 0),
                award("b", 0.5, 10, 0),
                award("c", 0.5, 50, 0),
                award("d", 0.5, 120, 0)));

    assertThat(cluster.run("allot award status").out())
        .startsWith("Of 4 awards of compute: 1 ahead of a steady pace, 1 behind it, and 1 used up.")
        .contains("LEFT");
  }
}
