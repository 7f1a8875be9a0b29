package dev.allot.accounting.accounts;

import com.google.common.base.Stopwatch;
import com.google.protobuf.Empty;
import dev.allot.accounting.store.Transaction;
import dev.allot.accounting.store.Transactions;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.AccountServiceGrpc;
import dev.allot.api.v1.BatchChangeAccountsRequest;
import dev.allot.api.v1.BatchChangeAccountsResponse;
import dev.allot.api.v1.CreateAccountRequest;
import dev.allot.api.v1.CreateMemberRequest;
import dev.allot.api.v1.DeleteAccountRequest;
import dev.allot.api.v1.DeleteMemberRequest;
import dev.allot.api.v1.GetAccountRequest;
import dev.allot.api.v1.ListAccountsRequest;
import dev.allot.api.v1.ListAccountsResponse;
import dev.allot.api.v1.ListAuditEntriesRequest;
import dev.allot.api.v1.ListAuditEntriesResponse;
import dev.allot.api.v1.ListMembersRequest;
import dev.allot.api.v1.ListMembersResponse;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.UpdateAccountRequest;
import dev.allot.api.v1.UpdateMemberRequest;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.Times;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.springframework.data.domain.Limit;
import org.springframework.grpc.server.service.GrpcService;

/** The account methods of the public API. */
@GrpcService
class AccountEndpoint extends AccountServiceGrpc.AccountServiceImplBase {
  private static final int MAX_CHANGES = 200_000;

  /** A batch blocks all other changes and charges, so only an administrator may send a long one. */
  private static final int MAX_DELEGATED_CHANGES = 2000;

  private static final Duration LONGEST_DELEGATED_BATCH = Duration.ofSeconds(3);

  private final Transactions transactions;
  private final AuditRows audit;

  AccountEndpoint(Transactions transactions, AuditRows audit) {
    this.transactions = transactions;
    this.audit = audit;
  }

  @Override
  public void getAccount(GetAccountRequest request, StreamObserver<Account> observer) {
    read(observer, lists -> lists.get(request.getName()));
  }

  @Override
  public void listAccounts(
      ListAccountsRequest request, StreamObserver<ListAccountsResponse> observer) {
    read(observer, lists -> lists.accounts(request));
  }

  @Override
  public void createAccount(CreateAccountRequest request, StreamObserver<Account> observer) {
    Replies.reply(observer, edit(editor -> editor.create(request.getAccount())));
  }

  @Override
  public void updateAccount(UpdateAccountRequest request, StreamObserver<Account> observer) {
    Replies.reply(
        observer, edit(editor -> editor.update(request.getAccount(), request.getUpdateMask())));
  }

  @Override
  public void deleteAccount(DeleteAccountRequest request, StreamObserver<Empty> observer) {
    Replies.reply(observer, apply(AccountChange.newBuilder().setDeleteAccount(request).build()));
  }

  @Override
  public void listMembers(
      ListMembersRequest request, StreamObserver<ListMembersResponse> observer) {
    read(observer, lists -> lists.members(request));
  }

  @Override
  public void createMember(CreateMemberRequest request, StreamObserver<Member> observer) {
    Replies.reply(observer, edit(editor -> editor.members().create(request.getMember())));
  }

  @Override
  public void updateMember(UpdateMemberRequest request, StreamObserver<Member> observer) {
    Replies.reply(
        observer,
        edit(editor -> editor.members().update(request.getMember(), request.getUpdateMask())));
  }

  @Override
  public void deleteMember(DeleteMemberRequest request, StreamObserver<Empty> observer) {
    Replies.reply(observer, apply(AccountChange.newBuilder().setDeleteMember(request).build()));
  }

  @Override
  public void batchChangeAccounts(
      BatchChangeAccountsRequest request, StreamObserver<BatchChangeAccountsResponse> observer) {
    Ranges.atMost(
        "changes",
        request.getChangesCount(),
        Caller.current().isAdministrator() ? MAX_CHANGES : MAX_DELEGATED_CHANGES);
    int changed =
        transactions.change(
            request.getValidateOnly(),
            transaction -> applyAll(transaction, request.getChangesList()));
    Replies.reply(observer, BatchChangeAccountsResponse.newBuilder().setChanged(changed).build());
  }

  @Override
  public void listAuditEntries(
      ListAuditEntriesRequest request, StreamObserver<ListAuditEntriesResponse> observer) {
    Visibility visibility = transactions.read(Visibility::of);
    String account =
        request.getAccount().isEmpty() ? "" : Names.account("account", request.getAccount());
    boolean seesAll = visibility.caller().isAdministrator();
    if (!seesAll
        && (account.isEmpty()
            ? visibility.coordinated().isEmpty()
            : !visibility.coordinated().contains(account))) {
      throw ApiErrors.denied(
          "Only an administrator or an account's coordinator sees its audit trail.");
    }
    int size = Pages.size(request.getPageSize());
    List<AuditRow> found =
        audit.latest(
            Pages.lastKey(request.getPageToken(), Long::parseLong).orElse(Long.MAX_VALUE),
            request.hasSince() ? Times.millis("since", request.getSince()) : 0,
            request.getActor().isEmpty() ? "" : Names.name("actor", request.getActor()),
            account.isEmpty() && seesAll,
            account.isEmpty() ? visibility.coordinated() : Set.of(account),
            Limit.of(size + 1));
    Pages.Page<AuditRow> page = Pages.of(found, size, row -> Long.toString(row.id));
    Replies.reply(
        observer,
        ListAuditEntriesResponse.newBuilder()
            .addAllEntries(page.items().stream().map(AuditRow::message).toList())
            .setNextPageToken(page.nextToken())
            .build());
  }

  private static int applyAll(Transaction transaction, List<AccountChange> changes) {
    AccountEditor editor = new AccountEditor(transaction);
    editor.preload(changes.stream().map(AccountEndpoint::userOf).toList());
    Stopwatch held = Stopwatch.createStarted();
    int changed = 0;
    for (int i = 0; i < changes.size(); i++) {
      if (!Caller.current().isAdministrator()
          && held.elapsed().compareTo(LONGEST_DELEGATED_BATCH) > 0) {
        throw ApiErrors.invalid(
            "changes",
            "take over %d s, and none is made. Send at most %,d at a time."
                .formatted(LONGEST_DELEGATED_BATCH.toSeconds(), Math.max(1, i / 2)));
      }
      int before = transaction.changes();
      try {
        editor.apply(changes.get(i));
      } catch (StatusRuntimeException refusal) {
        throw ApiErrors.within("changes[" + i + "]", refusal);
      }
      changed += transaction.changes() > before ? 1 : 0;
    }
    editor.save();
    return changed;
  }

  private static String userOf(AccountChange change) {
    return switch (change.getChangeCase()) {
      case CREATE_MEMBER -> change.getCreateMember().getMember().getUser();
      case UPDATE_MEMBER -> change.getUpdateMember().getMember().getUser();
      case DELETE_MEMBER -> change.getDeleteMember().getUser();
      case SET_RECENT_USAGE -> change.getSetRecentUsage().getUser();
      case CREATE_ACCOUNT, UPDATE_ACCOUNT, DELETE_ACCOUNT, RESET_BUDGET, CHANGE_NOT_SET -> "";
    };
  }

  private <A> void read(StreamObserver<A> observer, Function<AccountLists, A> read) {
    Replies.reply(observer, transactions.read(read.compose(AccountLists::new)));
  }

  private Empty apply(AccountChange change) {
    return edit(
        editor -> {
          editor.apply(change);
          return Empty.getDefaultInstance();
        });
  }

  private <A> A edit(Function<AccountEditor, A> edit) {
    return transactions.change(
        transaction -> {
          AccountEditor editor = new AccountEditor(transaction);
          A answer = edit.apply(editor);
          editor.save();
          return answer;
        });
  }
}
