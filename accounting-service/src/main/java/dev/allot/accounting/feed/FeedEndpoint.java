package dev.allot.accounting.feed;

import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import dev.allot.accounting.accounts.Roster;
import dev.allot.accounting.accounts.Tree;
import dev.allot.accounting.awards.Awards;
import dev.allot.accounting.awards.Capacity;
import dev.allot.accounting.books.Books;
import dev.allot.accounting.books.Sitting;
import dev.allot.accounting.ledger.Decayed;
import dev.allot.accounting.ledger.Payer;
import dev.allot.accounting.ledger.RecentUsages;
import dev.allot.api.internal.v1.AccountFeedServiceGrpc;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.internal.v1.ReadAccountsRequest;
import dev.allot.api.internal.v1.TargetRate;
import dev.allot.api.v1.RecentUsage;
import dev.allot.engine.accounts.Amounts;
import dev.allot.engine.accounts.Ranking;
import dev.allot.platform.calls.ResponseStream;
import io.grpc.stub.StreamObserver;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import javax.sql.DataSource;
import org.springframework.grpc.server.service.GrpcService;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Reads the tree as of one moment, and only then sends it, so that a slow reader holds no
 * transaction.
 */
@GrpcService
class FeedEndpoint extends AccountFeedServiceGrpc.AccountFeedServiceImplBase {
  private static final int PART_BYTES = 1 << 20;

  private final Books books;
  private final JdbcClient jdbc;

  FeedEndpoint(Books books, DataSource database) {
    this.books = books;
    this.jdbc = JdbcClient.create(database);
  }

  @Override
  public void readAccounts(ReadAccountsRequest request, StreamObserver<AccountTree> observer) {
    Capacity.report(jdbc, request.getCores(), request.getRgus());
    List<AccountTree> parts = books.read(FeedEndpoint::parts);
    ResponseStream.serve(
        observer,
        stream -> {
          for (AccountTree part : parts) {
            stream.send(part);
          }
        });
  }

  private static List<AccountTree> parts(Sitting sitting) {
    Tree tree = new Tree(sitting.jdbc());
    List<AccountTree> parts = new ArrayList<>();
    parts.add(
        AccountTree.newBuilder()
            .setVersion(sitting.rules().version())
            .setTime(Timestamps.fromMillis(sitting.nowMillis()))
            .setProgramme(sitting.rules().filled())
            .build());
    split(tree.all(), AccountTree.Builder::addAccounts, parts);
    split(
        sitting
            .jdbc()
            .sql(Roster.SELECT + "ORDER BY account, user_name")
            .query((row, _) -> Roster.member(row))
            .list(),
        AccountTree.Builder::addMembers,
        parts);
    split(usage(sitting, tree), AccountTree.Builder::addUsage, parts);
    split(targets(sitting, tree), AccountTree.Builder::addTargets, parts);
    return parts;
  }

  /** A deleted account's usage counts for the one above, or deleting it would wipe the slate. */
  private static List<RecentUsage> usage(Sitting sitting, Tree tree) {
    Map<List<String>, Amounts> sums = new HashMap<>();
    for (Map.Entry<Payer, Decayed> row : new RecentUsages(sitting).all().entrySet()) {
      Payer payer = row.getKey();
      double seconds = row.getValue().at(sitting.nowMillis(), sitting.rules().fading());
      tree.heir(payer.account())
          .filter(heir -> seconds > 0 && (heir.equals(payer.account()) || !heir.equals(Tree.ROOT)))
          .ifPresent(
              heir ->
                  sums.merge(
                      List.of(heir, payer.user()),
                      Amounts.of(payer.ranking(), seconds),
                      Amounts::plus));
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

  /** Those that ended before yesterday can matter to no scheduler, whatever its clock says. */
  private static List<TargetRate> targets(Sitting sitting, Tree tree) {
    return new Awards(sitting)
        .between(sitting.today().minusDays(1), LocalDate.MAX).stream()
            .flatMap(award -> award.targets().stream())
            .filter(target -> tree.has(target.account()) && !target.rate().equals(Amounts.NONE))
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
