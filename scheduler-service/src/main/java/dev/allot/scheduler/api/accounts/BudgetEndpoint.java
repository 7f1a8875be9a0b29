package dev.allot.scheduler.api.accounts;

import dev.allot.api.v1.Budget;
import dev.allot.api.v1.BudgetServiceGrpc;
import dev.allot.api.v1.ListBudgetsRequest;
import dev.allot.api.v1.ListBudgetsResponse;
import dev.allot.engine.Snapshot;
import dev.allot.engine.explain.Budgets;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Holder;
import dev.allot.mapping.LimitMessages;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.scheduler.leader.Leader;
import io.grpc.stub.StreamObserver;
import java.util.List;
import org.springframework.grpc.server.service.GrpcService;

/** Says how much is left of budgets, as the engine counts it. */
@GrpcService
class BudgetEndpoint extends BudgetServiceGrpc.BudgetServiceImplBase {
  private final Leader leader;

  BudgetEndpoint(Leader leader) {
    this.leader = leader;
  }

  @Override
  public void listBudgets(
      ListBudgetsRequest request, StreamObserver<ListBudgetsResponse> observer) {
    Snapshot snapshot = leader.snapshot();
    Accounts accounts = snapshot.accounts();
    String top =
        request.getAccount().isEmpty() ? "" : Names.account("account", request.getAccount());
    if (!top.isEmpty() && accounts.account(top) == null) {
      throw ApiErrors.notFound("There is no account " + ApiErrors.quote(top) + ".");
    }
    List<Budget> budgets =
        Budgets.of(snapshot).stream()
            .filter(
                one ->
                    top.isEmpty() || accounts.lineage(one.limit().holder().account()).contains(top))
            .filter(one -> sees(Caller.current(), one.limit().holder(), accounts))
            .map(BudgetEndpoint::message)
            .toList();
    Replies.reply(observer, ListBudgetsResponse.newBuilder().addAllBudgets(budgets).build());
  }

  private static boolean sees(Caller caller, Holder holder, Accounts accounts) {
    if (holder.isQos()
        || caller.readsAll()
        || (caller.mayCoordinate() && accounts.coordinates(caller.name(), holder.account()))) {
      return true;
    }
    return holder.user().isEmpty()
        ? accounts.associationsOf(caller.name()).stream()
            .anyMatch(own -> accounts.lineage(own.account().name()).contains(holder.account()))
        : holder.user().equals(caller.name());
  }

  private static Budget message(Budgets.Standing standing) {
    Holder holder = standing.limit().holder();
    return Budget.newBuilder()
        .setQos(holder.qos())
        .setAccount(holder.account())
        .setUser(holder.user())
        .setPartition(holder.partition())
        .setResource(LimitMessages.nameOf(standing.limit().resource()))
        .setMinutes((double) standing.limit().amount() / 60)
        .setSpentMinutes((double) standing.spent() / 60)
        .setPromisedMinutes((double) standing.promised() / 60)
        .setDecays(standing.limit().decays())
        .build();
  }
}
