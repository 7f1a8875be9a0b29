package dev.allot.scheduler.api.accounts;

import com.google.common.base.Ticker;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.BatchChangeAccountsRequest;
import dev.allot.api.v1.CreateAccountRequest;
import dev.allot.api.v1.CreateMemberRequest;
import dev.allot.api.v1.CreateRefundRequest;
import dev.allot.api.v1.DeleteAccountRequest;
import dev.allot.api.v1.ImportAwardsRequest;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Terms;
import dev.allot.api.v1.UpdateAccountRequest;
import dev.allot.api.v1.UpdateMemberRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.model.policy.Qos;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.limits.ConcurrencyLimit;
import dev.allot.scheduler.followers.accounts.AccountSync;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannel;
import dev.allot.scheduler.links.accounting.ChargeSender;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/**
 * Sits in front of the calls that are forwarded to the accounting service. It checks a change
 * against what only the scheduler knows, and makes sure that the engine has the change before the
 * caller gets an answer.
 */
@Component
class AccountingInterceptor implements ServiceChannel.Gate {
  private final Leader leader;
  private final AccountSync keeper;
  private final ChargeSender chargeSender;
  private final ArrayTaskIds tasks;

  /** Leaves some of accounting's connections for charges and administrators. */
  private final ConcurrencyLimit users =
      new ConcurrencyLimit(6, 1, Duration.ofSeconds(10), AccountingTimeBudget.REFUSAL);

  private final AccountingTimeBudget shares =
      new AccountingTimeBudget(Ticker.systemTicker(), Uninterruptibles::sleepUninterruptibly);

  AccountingInterceptor(
      Leader leader, AccountSync keeper, ChargeSender chargeSender, ArrayTaskIds tasks) {
    this.tasks = tasks;
    this.leader = leader;
    this.keeper = keeper;
    this.chargeSender = chargeSender;
  }

  @Override
  public Object pass(Object request, boolean changes, UnaryOperator<Object> call) {
    Caller caller = Caller.current();
    Supplier<Object> work =
        () -> forward(request, changes, () -> call.apply(tasks.addedTo(request)));
    if (caller.isAdministrator()) {
      return work.get();
    }
    shares.await(caller.name());
    return users.pass(() -> shares.spend(caller.name(), work));
  }

  private Object forward(Object request, boolean changes, Supplier<Object> call) {
    if (!changes) {
      return call.get();
    }
    // This also turns changes away from a standby, which could not apply them.
    check(changesIn(request), leader.snapshot());
    keeper.reportCapacity();
    if (request instanceof CreateRefundRequest
        || changesIn(request).stream().anyMatch(AccountChange::hasResetBudget)) {
      chargeSender.drain();
    }
    try {
      Object answer = call.get();
      if (!isDryRun(request)) {
        keeper.refresh();
      }
      return answer;
    } catch (StatusRuntimeException failure) {
      if (Set.of(Status.Code.UNAVAILABLE, Status.Code.CANCELLED)
          .contains(failure.getStatus().getCode())) {
        // It may have been stored all the same.
        keeper.wake();
      }
      throw failure;
    }
  }

  private static boolean isDryRun(Object request) {
    return (request instanceof BatchChangeAccountsRequest batch && batch.getValidateOnly())
        || (request instanceof ImportAwardsRequest awards && awards.getValidateOnly());
  }

  /** Those that {@link #check} has anything to say about. */
  private static List<AccountChange> changesIn(Object request) {
    AccountChange.Builder one = AccountChange.newBuilder();
    return switch (request) {
      case BatchChangeAccountsRequest batch -> batch.getChangesList();
      case CreateAccountRequest create -> List.of(one.setCreateAccount(create).build());
      case UpdateAccountRequest update -> List.of(one.setUpdateAccount(update).build());
      case DeleteAccountRequest delete -> List.of(one.setDeleteAccount(delete).build());
      case CreateMemberRequest create -> List.of(one.setCreateMember(create).build());
      case UpdateMemberRequest update -> List.of(one.setUpdateMember(update).build());
      default -> List.of();
    };
  }

  private static void check(List<AccountChange> changes, Snapshot snapshot) {
    Set<String> known = snapshot.policy().qos().stream().map(Qos::name).collect(Collectors.toSet());
    Set<String> deleted = new HashSet<>();
    for (AccountChange change : changes) {
      switch (change.getChangeCase()) {
        case CREATE_ACCOUNT -> checkQos(change.getCreateAccount().getAccount().getTerms(), known);
        case UPDATE_ACCOUNT -> checkQos(change.getUpdateAccount().getAccount().getTerms(), known);
        case CREATE_MEMBER -> checkMember(change.getCreateMember().getMember(), known);
        case UPDATE_MEMBER -> checkMember(change.getUpdateMember().getMember(), known);
        case DELETE_ACCOUNT ->
            deleted.add(change.getDeleteAccount().getName().toLowerCase(Locale.ROOT));
        case RESET_BUDGET ->
            checkQos(
                Terms.newBuilder().setDefaultQos(change.getResetBudget().getQos()).build(), known);
        case DELETE_MEMBER, SET_RECENT_USAGE, CHANGE_NOT_SET -> {}
      }
    }
    // Accounting refuses the others, who must not cost a look at every job.
    Caller caller = Caller.current();
    deleted.removeIf(
        name -> !caller.isAdministrator() && !snapshot.accounts().coordinates(caller.name(), name));
    if (!deleted.isEmpty()) {
      snapshot
          .jobs()
          .visit(
              0,
              Long.MAX_VALUE,
              false,
              job -> {
                if (deleted.contains(job.spec().account())) {
                  throw ApiErrors.precondition(
                      "The account %s has jobs that have not ended, such as %d. Wait for them, or cancel them."
                          .formatted(job.spec().account(), job.id()));
                }
                return true;
              });
    }
  }

  private static void checkMember(Member member, Set<String> qos) {
    checkQos(member.getTerms(), qos);
    member.getPartitionsMap().values().forEach(terms -> checkQos(terms, qos));
  }

  private static void checkQos(Terms terms, Set<String> known) {
    for (String name : Iterables.concat(terms.getQosList(), List.of(terms.getDefaultQos()))) {
      if (!name.isEmpty() && !known.contains(name)) {
        throw ApiErrors.invalid(
            "terms.qos", "there is no QOS " + ApiErrors.quote(name) + ". Create it first.");
      }
    }
  }
}
