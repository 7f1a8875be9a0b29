package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.FakeCluster.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class AwardCommandsTest {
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

  private Result run(String command, String input) {
    return cluster.run(command, input.getBytes(UTF_8));
  }

  @Test
  void anImportListsEveryFaultAndSendsNothing() {
    Result result = run("allot award import - --year 2027", "account,core-years\na,x\nb,-1\n");
    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("line 2", "line 3", "nothing was imported");
    assertThat(run("allot award import -", "account,core-years\na,1\n").err())
        .contains("has no start");
    assertThat(cluster.requests).isEmpty();
  }

  @Test
  void aDryRunShowsWhatWasRead() {
    cluster.answer("{'createdAwards': ['a-2027'], 'warnings': ['more than the cluster has']}");
    Result result =
        run(
            "allot award import - --year 2027 --dry-run",
            "account;core-years;project TB\na;1 200;2,5\n");
    assertThat(result.out())
        .contains("2027-04-01", "1200", "project=2.5TB", "1: a-2027", "dry run");
    assertThat(result.err()).contains("more than the cluster has");
    assertThat(cluster.requests.getFirst().body()).contains("\"validateOnly\":true");
  }

  @Test
  void exportedAwardsImportAsTheyWere() {
    cluster
        .answer(
            "{'awards': [{'name': 'a-2027', 'account': 'a', 'startDate': '2027-04-01', 'coreYears': 1.234, 'note': '=1+1', 'storage': {'lustre': {'bytes': '1099511627776'}}}]}")
        .answer("{}");
    String sheet = cluster.run("allot award list --csv").out();
    assertThat(sheet).contains(",'=1+1,");
    assertThat(run("allot award import -", sheet).err()).isEmpty();
    assertThat(cluster.requests.getLast().body())
        .contains("\"coreYears\":1.234", "\"lustre\":{\"bytes\":\"1099511627776\"}");
  }

  @Test
  void anAccountsStatusHasItsFiguresAndAChart() {
    cluster
        .refuse(404, "no such award")
        .answer("{'awards': [{'name': 'a-2027'}]}")
        .answer(
            """
            {'award': {'name': 'a-2027'}, 'elapsed': 0.5, 'cpu': {'awarded': 100, 'targetToDate': 50, 'used': 40, 'projected': 80, 'neededRate': 120,
             'members': [{'user': 'alice', 'used': 40}],
             'days': [{'date': '2027-04-01', 'rate': 50, 'targetRate': 100}, {'date': '2027-04-02', 'rate': 200, 'targetRate': 100}]}}
            """);
    assertThat(cluster.run("allot award status a").out())
        .contains(
            "40 of a target to date of 50 (80.0%)",
            "120 cores on average", "200 |   ###", "100 |---===");
  }

  @Test
  void whyEndsWithTheCommandToRun() {
    cluster.answer(
        """
        {'job': {'id': '7'}, 'summary': 'Job 7 waits for CPUs.', 'outlook': 'OUTLOOK_EXPECTED', 'outlookReason': 'It is large.',
         'blockers': [{'message': 'It needs 8 CPUs.', 'resource': 'cpu', 'holders': [{'jobs': 2, 'amount': 6}, {'account': 'a', 'user': 'bob', 'jobs': 1, 'amount': 1}]}],
         'suggestions': [{'message': 'With --time 2:50:00 it starts now.', 'job': {'id': '7'}, 'options': ['--time=2:50:00', '--constraint=a|b']}]}
        """);
    assertThat(cluster.run("allot why 7").out())
        .isEqualTo(
            """
            Job 7 waits for CPUs.

            Wait     Expected. It is large.
            Blocked  It needs 8 CPUs.
                       6 CPUs held by 2 jobs of others
                       1 CPU held by 1 job of bob in a
            Try      With --time 2:50:00 it starts now.
                       allot update 7 --time=2:50:00 '--constraint=a|b'
            """);
  }

  @Test
  void holdersHoldCpusWhereALimitOrNodesAreInTheWay() {
    cluster.answer(
        """
        {'blockers': [{'message': 'A limit.', 'holders': [{'jobs': 1, 'amount': 4}]},
          {'message': 'Nodes.', 'resource': 'nodes', 'holders': [{'jobs': 1, 'amount': 64}]},
          {'message': 'GPUs.', 'resource': 'gpu:h100', 'holders': [{'jobs': 1, 'amount': 2}]}]}
        """);
    assertThat(cluster.run("allot why 7").out())
        .contains("4 CPUs held", "64 CPUs held", "2 GPUs held");
  }

  @Test
  void whyPrintsNamesOfTasksFiguresOfOneBasisAndCommandsWhole() {
    cluster.answer(
        """
        {'outlook': 'OUTLOOK_NEVER', 'outlookReason': 'To release it, run: allot release 7',
         'likelyStart': {'time': '2020-01-01T10:00:00Z', 'earlyTime': '2020-01-01T09:00:00Z',
          'lateTime': '2020-01-01T11:00:00Z', 'rough': true},
         'blockers': [{'message': 'Busy.', 'jobIds': [5], 'jobNames': ['4_1']}],
         'shareLevels': [{'due': 1, 'used': 1,
          'row': {'account': 'a', 'depth': 1, 'normalShares': 0.5, 'effectiveUsage': 1}}],
         'story': [{'time': '2020-01-01T08:00:00Z', 'message': 'It was requeued by ada.'}]}
        """);

    assertThat(cluster.run("allot why 7").out())
        .contains(
            "  allot release 7\n",
            "job 4_1",
            "target 100.0%",
            "a rough guess",
            "It was requeued by ada.")
        .doesNotContain("50.0%", "4 in 5", "Likely   now");
  }

  @Test
  void droppingAConditionHasACommandForTheJobOnWhichItWasTried() {
    cluster.answer(
        """
        {'job': {'id': '7_5', 'resources': {'exclusive': true, 'constraint': 'ib'}},
         'suggestions': [{'message': 'One.', 'job': {'id': '7', 'resources': {'constraint': 'ib'}}},
          {'message': 'Two.', 'job': {'id': '7', 'resources': {'exclusive': true}}}]}
        """);
    assertThat(cluster.run("allot why 7_5").out())
        .contains("allot update 7 --no-exclusive\n", "allot update 7 --constraint=\n");
  }

  @Test
  void updateTakesEachWayOfCountingGpusThatIsSuggested() {
    cluster.answer("{'id': '7'}").answer("{'id': '7'}");
    assertThat(cluster.run("allot update 7 --gpus=h100:2").status()).isZero();
    assertThat(cluster.requests.getLast().body()).contains("GPU_SCOPE_JOB", "h100");
    assertThat(cluster.run("allot update 7 --gpus-per-task=1").status()).isZero();
    assertThat(cluster.requests.getLast().body()).contains("GPU_SCOPE_TASK");
    assertThat(cluster.run("allot update 7 --gpus=2 --gpus-per-node=1").err())
        .contains("mutually exclusive");
  }

  @Test
  void theStatusOfAnAccountWithNoCurrentAwardShowsItsOthers() {
    cluster.refuse(404, "There is no such award.");
    cluster.answer("{}").answer("{'awards': [{'name': 'a-2027'}]}");
    cluster.answer("{'award': {'name': 'a-2027'}, 'cpu': {'awarded': 9, 'neededRate': 9}}");
    assertThat(cluster.run("allot award status a").out()).contains("a-2027", "once it begins");
  }

  @Test
  void planTakesOptionsAfterTheScript() throws IOException {
    Files.writeString(directory.resolve("job.sh"), "#!/bin/sh\n#SBATCH -t 10\n");
    cluster.answer("{'summary': 'It would start now.'}");
    assertThat(cluster.run("allot plan job.sh -t 20").out()).isEqualTo("It would start now.\n");
    assertThat(cluster.lines()).containsExactly("POST /v1/jobs:plan");
    assertThat(cluster.requests.getFirst().submission().getTimeLimit().getSeconds())
        .isEqualTo(1200);
  }

  @Test
  void sacctmgrChangesNothingUnlessItIsToldYes() {
    cluster.answer("{}").answer("{}");
    assertThat(run("sacctmgr add account a", "").status()).isEqualTo(1);
    assertThat(cluster.requests.getLast().body()).contains("validateOnly");
    cluster.answer("{}").answer("{}").answer("{}");
    assertThat(run("sacctmgr add account a", "y\n").status()).isZero();
    assertThat(cluster.requests.getLast().body())
        .contains("createAccount")
        .doesNotContain("validateOnly");
  }

  @Test
  void aRefusedChangeIsNamedByItsUser() {
    cluster.refuse(409, "changes[1]: already there");
    assertThat(cluster.run("allot account members add a alice bob").err())
        .contains("user bob in account a: already there");
  }

  @Test
  void anAppliedAwardKeepsItsAccount() {
    cluster
        .answer("{'account': 'a', 'startDate': '2027-04-01', 'coreYears': 5}")
        .answer("{}")
        .answer("{'account': 'b'}");
    String award = "{kind: Award, name: one, account: a, startDate: 2027-04-01, coreYears: 5}";
    assertThat(run("allot apply -f -", award).out()).isEqualTo("Set Award one\n");
    assertThat(cluster.lines().getLast()).contains("coreYears").doesNotContain("account");
    assertThat(run("allot apply -f -", award).err()).contains("belongs to the account b");
  }

  @Test
  void appliedAccountsAreOneBatchWithParentsFirst() {
    cluster
        .answer("{'accounts': [{'name': 'c', 'parent': 'root'}], 'nextPageToken': 'more'}")
        .answer("{}")
        .answer("{'members': [{'account': 'c', 'user': 'old'}]}")
        .answer("{}");
    Result result =
        run(
            "allot apply -f -",
            """
            - {kind: Account, name: a, parent: b, members: [alice, {user: bob, terms: {shares: 2}}]}
            - {kind: Account, name: b}
            - {kind: Account, name: c, members: []}
            """);
    assertThat(result.out())
        .isEqualTo(
            "Created Account b\nSet Account c\n  members[old]: present -> absent\nCreated Account a\n");
    assertThat(cluster.requests.getLast().body())
        .containsSubsequence("deleteMember", "old", "alice", "bob");
  }

  @Test
  void aDryRunShowsWhatAnAwardWasAndWouldBe() {
    cluster.answer("{'changedAwards': ['a-2027'], 'changes': ['coreYears: 1 -> 2']}");

    assertThat(
            run("allot award import - --year 2027 --dry-run --replace", "account,core-years\na,2\n")
                .out())
        .contains("a-2027: coreYears: 1 -> 2");
    assertThat(cluster.requests.getFirst().body()).contains("\"replace\":true");
  }

  @Test
  void anOptionChangesOnlyThePartsThatItNames() {
    cluster
        .answer(
            "{'storage': {'project': {'bytes': 1, 'files': 7}, 'home': {'bytes': 2}, 'old': {'bytes': 3}}}")
        .answer("{}");
    cluster.run("allot award set a-2027 --storage project=5,old=");
    assertThat(cluster.requests.getLast().body())
        .contains("\"bytes\":\"5\",\"files\":\"7\"", "home")
        .doesNotContain("old");

    cluster.answer("{'terms': {'perUser': {'cpus': 4, 'nodes': 2}}}").answer("{}");
    cluster.run("allot account set a --per-user runningJobs=9,nodes=");
    assertThat(cluster.requests.getLast().body())
        .contains("\"cpus\":\"4\"", "\"runningJobs\":\"9\"")
        .doesNotContain("nodes");
  }

  @Test
  void whatIsNotKnownIsNeverShownAsZero() {
    cluster.answer("{}");
    assertThat(cluster.run("allot usage --job 7").err()).contains("has no charges");

    cluster.answer("{'rows': [{'user': 'ada', 'gpuSeconds': 60, 'unpricedGpuSeconds': 60}]}");
    assertThat(cluster.run("allot usage --csv").out()).endsWith(",unknown\n");

    cluster.answer("{'awards': [{'award': {'name': 'a-2027'}, 'unpricedGpuTypes': ['l40s']}]}");
    Result status = cluster.run("allot award status");
    assertThat(status.err()).contains("a-2027", "l40s", "--rgus");
    assertThat(status.status()).isEqualTo(1);
  }
}
