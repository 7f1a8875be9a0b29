package dev.allot.scheduler.api.accounts;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.ListSharesRequest;
import dev.allot.api.v1.ListSharesResponse;
import dev.allot.api.v1.ShareServiceGrpc;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.engine.priority.fairshare.ShareRow;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.mapping.ExplanationMessages;
import io.grpc.stub.StreamObserver;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.grpc.server.service.GrpcService;

/** Lists the fair-share ranks from the engine's latest snapshot. */
@GrpcService
class ShareEndpoint extends ShareServiceGrpc.ShareServiceImplBase {
  private final Leader leader;
  private final InstantSource clock;

  ShareEndpoint(Leader leader, InstantSource clock) {
    this.leader = leader;
    this.clock = clock;
  }

  @Override
  public void listShares(ListSharesRequest request, StreamObserver<ListSharesResponse> observer) {
    Snapshot snapshot = leader.snapshot();
    Accounts accounts = snapshot.accounts();
    int size = Pages.size(request.getPageSize());
    List<ShareRow> rows = snapshot.shares().rows(ranking(request));
    int first =
        Pages.lastKey(request.getPageToken(), key -> association(accounts, key).index() + 1)
            .orElse(0);
    List<Association> found =
        accounts.associations().stream()
            .limit(rows.size())
            .skip(first)
            .filter(wanted(request, accounts))
            .limit(size + 1L)
            .toList();
    Pages.Page<Association> page =
        Pages.of(
            found, size, association -> association.account().name() + "/" + association.user());
    ListSharesResponse.Builder answer =
        ListSharesResponse.newBuilder()
            .setNextPageToken(page.nextToken())
            .addAllWarnings(snapshot.shareWarnings(clock.millis()));
    page.items()
        .forEach(
            association ->
                answer.addRows(ExplanationMessages.message(rows.get(association.index()))));
    if (accounts.usageMillis() > 0) {
      answer.setAccountingTime(Timestamps.fromMillis(accounts.usageMillis()));
    }
    Replies.reply(observer, answer.build());
  }

  private static Ranking ranking(ListSharesRequest request) {
    return switch (request.getRanking()) {
      case RANKING_UNSPECIFIED, RANKING_CPU -> Ranking.CPU;
      case RANKING_GPU -> Ranking.GPU;
      case UNRECOGNIZED -> throw ApiErrors.invalid("ranking", "is unknown. Use cpu or gpu.");
    };
  }

  private static Association association(Accounts accounts, String key) {
    String[] names = key.split("/", -1);
    if (names.length != 2) {
      throw new IllegalArgumentException(key);
    }
    Association association =
        names[1].isEmpty() ? accounts.account(names[0]) : accounts.member(names[0], names[1]);
    if (association == null) {
      throw ApiErrors.precondition(
          "The last row of the page before has left the tree. Start the list again.");
    }
    return association;
  }

  private static Predicate<Association> wanted(ListSharesRequest request, Accounts tree) {
    Ranges.atMost("accounts", request.getAccountsCount(), Ranges.MAX_FILTER_VALUES);
    Ranges.atMost("users", request.getUsersCount(), Ranges.MAX_FILTER_VALUES);
    Set<String> accounts =
        request.getAccountsList().stream()
            .map(name -> Names.account("accounts", name))
            .collect(Collectors.toSet());
    Set<String> users = Set.copyOf(request.getUsersList());
    Caller caller = Caller.current();
    return association -> {
      String account = association.account().name();
      if (!accounts.isEmpty() && !accounts.contains(account)) {
        return false;
      }
      return !association.isUser()
          || ((users.isEmpty() || users.contains(association.user()))
              && (caller.readsAll()
                  || tree.member(account, caller.name()) != null
                  || (caller.mayCoordinate() && tree.coordinates(caller.name(), account))));
    };
  }
}
