package dev.allot.e2e.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AccountFeedServiceGrpc;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.LedgerServiceGrpc;
import dev.allot.api.internal.v1.ReadAccountsRequest;
import dev.allot.api.internal.v1.RecordChargesRequest;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.AwardServiceGrpc;
import dev.allot.api.v1.GetProgrammeRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListJobsRequest;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.RecentUsage;
import dev.allot.e2e.rig.Client;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.testing.Waiting;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** For tests on the cluster that has accounts. Each makes accounts of its own. */
abstract class AccountsFixture {
  static final ZoneId ZONE = ZoneId.of("America/Toronto");
  static final long HOUR = 3_600_000;
  static final long WEEK = 7 * 24 * HOUR;
  private static final AtomicLong LAST_JOB = new AtomicLong(1_000_000);

  final SeparateCluster cluster = SeparateCluster.withAccounts();
  final Client api = cluster.admin;
  @TempDir Path work;

  @BeforeEach
  void useTheSitesZone() throws Exception {
    cluster.whenReachable(
        () ->
            api.stub(AwardServiceGrpc::newBlockingStub)
                .getProgramme(GetProgrammeRequest.getDefaultInstance()));
    api.call(
        "PATCH", "programme?updateMask=timeZone,halfLife,cores", "{'timeZone': '" + ZONE + "'}");
  }

  @AfterEach
  void endJobs() throws Exception {
    api.call("POST", "jobs:batchControl", "{'action': 'JOB_ACTION_CANCEL', 'all': true}");
    Waiting.await()
        .until(() -> api.list(ListJobsRequest.newBuilder()).stream().allMatch(Job::hasEndTime));
  }

  /** A call such as "GET accounts/a" that must succeed. */
  static JsonNode call(Client client, String call, String body) throws Exception {
    String[] words = call.split(" ", 2);
    return JsonMapper.shared().readTree(client.call(words[0], words[1], body));
  }

  JsonNode call(String call, String body) throws Exception {
    return call(api, call, body);
  }

  JsonNode get(String route) throws Exception {
    return call("GET " + route, "");
  }

  /** Makes a call that must be refused with this status, and returns the message. */
  static String refusal(int status, Client client, String call, String body) throws Exception {
    String[] words = call.split(" ", 2);
    HttpResponse<String> answer = client.http(words[0], "/v1/" + words[1], body.replace('\'', '"'));
    assertThat(answer.statusCode()).as(call + " " + body + ": " + answer.body()).isEqualTo(status);
    return JsonMapper.shared().readTree(answer.body()).at("/error/message").asString();
  }

  void account(String name, String fields, String... users) throws Exception {
    call(
        "POST accounts", "{'name': '" + name + "'" + (fields.isEmpty() ? "" : ", " + fields) + "}");
    for (String user : users) {
      call("POST accounts/" + name + "/members", "{'user': '" + user + "'}");
    }
  }

  /** The first interval of a job that the scheduler never had. */
  static Charge charge(String account, String user, long fromMillis, long toMillis, double cores) {
    return Charge.newBuilder()
        .setRun(RunId.newBuilder().setJob(LAST_JOB.incrementAndGet()).setAttempt(1))
        .setInterval(1)
        .setAccount(account)
        .setUser(user)
        .setFromTime(Timestamps.fromMillis(fromMillis))
        .setToTime(Timestamps.fromMillis(toMillis))
        .setRanking(Ranking.RANKING_CPU)
        .setEquivalents(cores)
        .setUsageFactor(1)
        .build();
  }

  int record(Charge... charges) {
    return cluster
        .accounting
        .stub(LedgerServiceGrpc::newBlockingStub)
        .recordCharges(RecordChargesRequest.newBuilder().addAllCharges(List.of(charges)).build())
        .getRecorded();
  }

  /** Accounting's tree, as the scheduler reads it. */
  AccountTree tree() {
    AccountTree.Builder tree = AccountTree.newBuilder();
    cluster
        .accounting
        .stub(AccountFeedServiceGrpc::newBlockingStub)
        .readAccounts(ReadAccountsRequest.getDefaultInstance())
        .forEachRemaining(tree::mergeFrom);
    return tree.build();
  }

  static double recent(AccountTree tree, String account) {
    return tree.getUsageList().stream()
        .filter(usage -> usage.getAccount().equals(account))
        .mapToDouble(RecentUsage::getCpu)
        .sum();
  }

  /** These jobs are often cancelled as they start, which must not cut a login profile short. */
  String submit(String account, String body, String options) {
    String line = "#SBATCH " + (account.isEmpty() ? "" : "-A " + account) + " " + options + "\n";
    return api.submit(
        Client.script(work, line + body)
            .setLoginEnvironment(false)
            .putEnvironment("PATH", "/usr/bin:/bin"));
  }

  static List<String> column(JsonNode rows, String field) {
    return rows.valueStream().map(row -> row.get(field).asString()).toList();
  }
}
