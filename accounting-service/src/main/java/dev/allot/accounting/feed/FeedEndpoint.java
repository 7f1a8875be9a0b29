package dev.allot.accounting.feed;

import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import dev.allot.accounting.accounts.Memberships;
import dev.allot.accounting.awards.AwardTable;
import dev.allot.accounting.awards.Capacity;
import dev.allot.accounting.ledger.BudgetTable;
import dev.allot.accounting.ledger.DecayedUsage;
import dev.allot.accounting.ledger.DecayedUsageTable;
import dev.allot.accounting.ledger.Payer;
import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.Transaction;
import dev.allot.accounting.store.Transactions;
import dev.allot.api.internal.v1.AccountFeedServiceGrpc;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.ReadAccountsRequest;
import dev.allot.api.internal.v1.Spent;
import dev.allot.api.internal.v1.TargetRate;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.RecentUsage;
import dev.allot.api.v1.Terms;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.platform.rpc.ResponseStream;
import io.grpc.stub.StreamObserver;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import javax.sql.DataSource;
import org.springframework.grpc.server.service.GrpcService;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Sends the scheduler the accounts, members, usage and targets. All are read before any is sent, so
 * that a slow reader keeps no transaction open.
 */
@GrpcService
class FeedEndpoint extends AccountFeedServiceGrpc.AccountFeedServiceImplBase {
  private static final int PART_BYTES = 1 << 20;

  private final Transactions transactions;
  private final JdbcClient jdbc;

  FeedEndpoint(Transactions transactions, DataSource database) {
    this.transactions = transactions;
    this.jdbc = JdbcClient.create(database);
  }

  @Override
  public void readAccounts(ReadAccountsRequest request, StreamObserver<AccountTree> observer) {
    Capacity.report(jdbc, request.getCores(), request.getRgus());
    List<AccountTree> parts = transactions.read(FeedEndpoint::parts);
    ResponseStream.serve(
        observer,
        stream -> {
          for (AccountTree part : parts) {
            stream.send(part);
          }
        });
  }

  private static List<AccountTree> parts(Transaction transaction) {
    AccountTable tree = new AccountTable(transaction.jdbc());
    List<AccountTree> parts = new ArrayList<>();
    parts.add(
        AccountTree.newBuilder()
            .setVersion(transaction.programme().version())
            .setTime(Timestamps.fromMillis(transaction.nowMillis()))
            .setProgramme(transaction.programme().filled())
            .build());
    split(tree.all(), AccountTree.Builder::addAccounts, parts);
    List<Member> members =
        transaction
            .sql(Memberships.SELECT + "ORDER BY account, user_name")
            .query((row, _) -> Memberships.member(row))
            .list();
    split(members, AccountTree.Builder::addMembers, parts);
    split(spent(transaction, tree, members), AccountTree.Builder::addSpent, parts);
    split(usage(transaction, tree), AccountTree.Builder::addUsage, parts);
    split(targets(transaction, tree), AccountTree.Builder::addTargets, parts);
    return parts;
  }

  /**
   * A deleted account's usage counts for its parent, so that deleting an account erases no usage.
   */
  private static List<RecentUsage> usage(Transaction transaction, AccountTable tree) {
    Map<List<String>, RankingAmounts> sums = new HashMap<>();
    for (Map.Entry<Payer, DecayedUsage> row : new DecayedUsageTable(transaction).all().entrySet()) {
      Payer payer = row.getKey();
      double seconds = row.getValue().at(transaction.nowMillis(), transaction.programme().decay());
      String account = tree.nearestLive(payer.account()).orElse("");
      boolean fellToRoot = account.equals(AccountTable.ROOT) && !account.equals(payer.account());
      if (seconds > 0 && !account.isEmpty() && !fellToRoot) {
        sums.merge(
            List.of(account, payer.user()),
            RankingAmounts.of(payer.ranking(), seconds),
            RankingAmounts::plus);
      }
    }
    return sums.entrySet().stream()
        .map(
            sum ->
                RecentUsage.newBuilder()
                    .setAccount(sum.getKey().getFirst())
                    .setUser(sum.getKey().getLast())
                    .setCpu(sum.getValue().get(Ranking.CPU))
                    .setGpu(sum.getValue().get(Ranking.GPU))
                    .build())
        .toList();
  }

  /** What a deleted account has spent still counts against the budgets above it. */
  private static List<Spent> spent(
      Transaction transaction, AccountTable tree, List<Member> members) {
    Set<String> accounts = new HashSet<>();
    tree.all().stream()
        .filter(account -> account.getTerms().hasBudget())
        .forEach(account -> accounts.addAll(tree.subtree(account.getName())));
    members.stream()
        .filter(
            member ->
                member.getTerms().hasBudget()
                    || member.getPartitionsMap().values().stream().anyMatch(Terms::hasBudget))
        .forEach(member -> accounts.add(member.getAccount()));
    return new BudgetTable(transaction)
        .spent(accounts).stream()
            .map(
                spent ->
                    !spent.getQos().isEmpty() || tree.has(spent.getAccount())
                        ? spent.build()
                        : spent
                            .setAccount(tree.nearestLive(spent.getAccount()).orElse(""))
                            .clearUser()
                            .build())
            .toList();
  }

  /**
   * Leaves out awards that ended before yesterday, which no scheduler needs even if its clock is
   * off.
   */
  private static List<TargetRate> targets(Transaction transaction, AccountTable tree) {
    return new AwardTable(transaction)
        .between(transaction.today().minusDays(1), LocalDate.MAX).stream()
            .flatMap(award -> award.targets().stream())
            .filter(
                target -> tree.has(target.account()) && !target.rate().equals(RankingAmounts.NONE))
            .map(
                target ->
                    TargetRate.newBuilder()
                        .setAccount(target.account())
                        .setFromTime(Timestamps.fromMillis(target.fromMillis()))
                        .setToTime(Timestamps.fromMillis(target.toMillis()))
                        .setCores(target.rate().cpu())
                        .setRgus(target.rate().gpu())
                        .build())
            .toList();
  }

  private static <M extends Message> void split(
      List<M> items, BiConsumer<AccountTree.Builder, M> add, List<AccountTree> parts) {
    AccountTree.Builder part = AccountTree.newBuilder();
    int bytes = 0;
    for (M item : items) {
      add.accept(part, item);
      bytes += item.getSerializedSize();
      if (bytes >= PART_BYTES) {
        parts.add(part.build());
        part.clear();
        bytes = 0;
      }
    }
    parts.add(part.build());
  }
}
