package dev.allot.testing;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.AccountFeedServiceGrpc;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.Charge;
import dev.allot.api.internal.v1.LedgerServiceGrpc;
import dev.allot.api.internal.v1.ReadAccountsRequest;
import dev.allot.api.internal.v1.RecordChargesRequest;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.v1.Ranking;
import dev.allot.api.v1.RecentUsage;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Calls the accounting service as the scheduler does. The client has a service's token. */
public record LedgerClient(Client service) {
  private static final AtomicLong LAST_JOB = new AtomicLong(1_000_000);

  /** The first interval of a job that the scheduler never had. */
  public static Charge charge(
      String account, String user, long fromMillis, long toMillis, double cores) {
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

  /** The decayed CPU usage of an account's own members. */
  public static double recent(AccountTree tree, String account) {
    return tree.getUsageList().stream()
        .filter(usage -> usage.getAccount().equals(account))
        .mapToDouble(RecentUsage::getCpu)
        .sum();
  }

  /** Delivers charges, and says how many were new. */
  public int record(Charge... charges) {
    return service
        .stub(LedgerServiceGrpc::newBlockingStub)
        .recordCharges(RecordChargesRequest.newBuilder().addAllCharges(List.of(charges)).build())
        .getRecorded();
  }

  public AccountTree tree() {
    return tree(ReadAccountsRequest.getDefaultInstance());
  }

  public AccountTree tree(ReadAccountsRequest request) {
    AccountTree.Builder tree = AccountTree.newBuilder();
    service
        .stub(AccountFeedServiceGrpc::newBlockingStub)
        .readAccounts(request)
        .forEachRemaining(tree::mergeFrom);
    return tree.build();
  }
}
