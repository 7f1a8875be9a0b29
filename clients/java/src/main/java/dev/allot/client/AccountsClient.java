package dev.allot.client;

import com.google.common.collect.Lists;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountChange;
import dev.allot.api.v1.AuditEntry;
import dev.allot.api.v1.BatchChangeAccountsRequest;
import dev.allot.api.v1.BatchChangeAccountsResponse;
import dev.allot.api.v1.CheckUsersRequest;
import dev.allot.api.v1.CheckUsersResponse;
import dev.allot.api.v1.GetReportRequest;
import dev.allot.api.v1.ListAccountsRequest;
import dev.allot.api.v1.ListAccountsResponse;
import dev.allot.api.v1.ListAuditEntriesRequest;
import dev.allot.api.v1.ListAuditEntriesResponse;
import dev.allot.api.v1.ListMembersRequest;
import dev.allot.api.v1.ListMembersResponse;
import dev.allot.api.v1.ListNodeEventsRequest;
import dev.allot.api.v1.ListNodeEventsResponse;
import dev.allot.api.v1.ListQosResponse;
import dev.allot.api.v1.ListSharesRequest;
import dev.allot.api.v1.ListSharesResponse;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.NodeEvent;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.Report;
import dev.allot.slurm.commands.sacctmgr.AccountSource;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads and changes accounts and their members, and reads fair shares and the audit trail. */
public final class AccountsClient implements AccountSource {
  /** Keeps a URL under the 8 KiB that servers accept. */
  private static final int NAMES_PER_FILTER = 40;

  private static final Pattern PLACE = Pattern.compile("changes\\[(\\d{1,9})]");

  private final AllotClient client;

  AccountsClient(AllotClient client) {
    this.client = client;
  }

  public Account get(String name) {
    return client.get(AllotClient.path("/v1/accounts", name), Account.getDefaultInstance());
  }

  @Override
  public List<Account> accounts() {
    return client
        .all(
            "/v1/accounts",
            ListAccountsRequest.getDefaultInstance(),
            ListAccountsResponse.getDefaultInstance())
        .getAccountsList();
  }

  @Override
  public List<Member> members(List<String> accounts, List<String> users) {
    ListMembersRequest request =
        ListMembersRequest.newBuilder()
            .addAllAccounts(ifFew(accounts))
            .addAllUsers(ifFew(users))
            .build();
    Set<String> inAccounts = Set.copyOf(accounts);
    Set<String> ofUsers = Set.copyOf(users);
    return client
        .all("/v1/members", request, ListMembersResponse.getDefaultInstance())
        .getMembersList()
        .stream()
        .filter(member -> accounts.isEmpty() || inAccounts.contains(member.getAccount()))
        .filter(member -> users.isEmpty() || ofUsers.contains(member.getUser()))
        .toList();
  }

  @Override
  public List<Qos> qos() {
    return client.get("/v1/qos", ListQosResponse.getDefaultInstance()).getQosList();
  }

  @Override
  public List<NodeEvent> events(ListNodeEventsRequest request) {
    return client
        .all("/v1/nodeEvents", request, ListNodeEventsResponse.getDefaultInstance())
        .getEventsList();
  }

  /** The users among these whom the site's directory does not know. */
  public List<String> unknownUsers(List<String> users) {
    return Lists.partition(users, NAMES_PER_FILTER).stream()
        .flatMap(
            some ->
                client
                    .withRetryLimit(Duration.ZERO)
                    .get(
                        "/v1/directory:checkUsers",
                        CheckUsersRequest.newBuilder().addAllNames(some).build(),
                        CheckUsersResponse.getDefaultInstance())
                    .getUnknownList()
                    .stream())
        .toList();
  }

  public Report report(GetReportRequest request) {
    return client.get("/v1/report", request, Report.getDefaultInstance());
  }

  @Override
  public List<AuditEntry> audit(ListAuditEntriesRequest request) {
    return audit(request, Integer.MAX_VALUE).getEntriesList();
  }

  public ListAuditEntriesResponse audit(ListAuditEntriesRequest request, int most) {
    return client.first(most, "/v1/audit", request, ListAuditEntriesResponse.getDefaultInstance());
  }

  public ListSharesResponse shares(ListSharesRequest request) {
    ListSharesResponse pages =
        client.all("/v1/shares", request, ListSharesResponse.getDefaultInstance());
    return pages.toBuilder()
        .clearWarnings()
        .addAllWarnings(new LinkedHashSet<>(pages.getWarningsList()))
        .build();
  }

  /** Makes all of the changes or none. */
  public void change(List<AccountChange> changes) {
    batch(BatchChangeAccountsRequest.newBuilder().addAllChanges(changes));
  }

  /** Fails as {@link #change} would, and changes nothing. */
  public void check(List<AccountChange> changes) {
    batch(BatchChangeAccountsRequest.newBuilder().addAllChanges(changes).setValidateOnly(true));
  }

  private void batch(BatchChangeAccountsRequest.Builder request) {
    if (request.getChangesCount() == 0) {
      return;
    }
    try {
      client.post(
          "/v1/accounts:batchChange",
          request.build(),
          BatchChangeAccountsResponse.getDefaultInstance(),
          request.getValidateOnly());
    } catch (ApiException e) {
      // A change's place in the batch means nothing to whoever typed the command.
      Matcher place = PLACE.matcher(e.getMessage());
      int index = place.lookingAt() ? Integer.parseInt(place.group(1)) : Integer.MAX_VALUE;
      throw index < request.getChangesCount()
          ? e.withMessage(
              subject(request.getChanges(index)) + e.getMessage().substring(place.end()))
          : e;
    }
  }

  private static String subject(AccountChange change) {
    return switch (change.getChangeCase()) {
      case CREATE_ACCOUNT -> subject(change.getCreateAccount().getAccount().getName(), "");
      case UPDATE_ACCOUNT -> subject(change.getUpdateAccount().getAccount().getName(), "");
      case RESET_BUDGET ->
          change.getResetBudget().getQos().isEmpty()
              ? subject(change.getResetBudget().getAccount(), change.getResetBudget().getUser())
              : "QOS " + change.getResetBudget().getQos();
      case DELETE_ACCOUNT -> subject(change.getDeleteAccount().getName(), "");
      case CREATE_MEMBER ->
          subject(
              change.getCreateMember().getMember().getAccount(),
              change.getCreateMember().getMember().getUser());
      case UPDATE_MEMBER ->
          subject(
              change.getUpdateMember().getMember().getAccount(),
              change.getUpdateMember().getMember().getUser());
      case DELETE_MEMBER ->
          subject(change.getDeleteMember().getAccount(), change.getDeleteMember().getUser());
      default ->
          subject(change.getSetRecentUsage().getAccount(), change.getSetRecentUsage().getUser());
    };
  }

  private static String subject(String account, String user) {
    return (user.isEmpty() ? "" : "user " + user + " in ") + "account " + account;
  }

  private static List<String> ifFew(List<String> names) {
    return names.size() > NAMES_PER_FILTER ? List.of() : names;
  }
}
