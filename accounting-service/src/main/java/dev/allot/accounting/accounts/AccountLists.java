package dev.allot.accounting.accounts;

import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.ListAccountsRequest;
import dev.allot.api.v1.ListAccountsResponse;
import dev.allot.api.v1.ListMembersRequest;
import dev.allot.api.v1.ListMembersResponse;
import dev.allot.api.v1.Member;
import dev.allot.mapping.accounts.AccountFields;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Ranges;
import java.util.List;

/** Reads accounts and members a page at a time. */
record AccountLists(Transaction transaction) {
  Account get(String name) {
    return new AccountTable(transaction.jdbc()).get(Names.account("name", name));
  }

  ListAccountsResponse accounts(ListAccountsRequest request) {
    int size = Pages.size(request.getPageSize());
    List<String> names = AccountFields.filter("names", request.getNamesList());
    List<Account> found =
        transaction
            .sql(
                "SELECT record FROM accounts WHERE NOT deleted AND name > ? AND (? OR name = ANY (?::text[])) ORDER BY name LIMIT ?")
            .params(
                Pages.lastKey(request.getPageToken(), Pages::text).orElse(""),
                names.isEmpty(),
                names.toArray(String[]::new),
                size + 1)
            .query((row, _) -> StoredMessages.parse(Account.parser(), row.getBytes(1)))
            .list();
    Pages.Page<Account> page = Pages.of(found, size, Account::getName);
    return ListAccountsResponse.newBuilder()
        .addAllAccounts(page.items())
        .setNextPageToken(page.nextToken())
        .build();
  }

  ListMembersResponse members(ListMembersRequest request) {
    int size = Pages.size(request.getPageSize());
    Ranges.atMost("users", request.getUsersCount(), Ranges.MAX_FILTER_VALUES);
    String[] users =
        request.getUsersList().stream()
            .map(user -> Names.name("users", user))
            .toArray(String[]::new);
    List<Member> found =
        transaction
            .sql(
                Memberships.SELECT
                    + """
                WHERE (account, user_name) > (split_part(:after, '/', 1), split_part(:after, '/', 2))
                  AND coalesce(account = ANY (:accounts::text[]), true)
                  AND (:anyUser OR user_name = ANY (:users::text[]))
                ORDER BY account, user_name LIMIT :most
                """)
            .param("after", Pages.lastKey(request.getPageToken(), Pages::text).orElse(""))
            .param(
                "accounts",
                Visibility.of(transaction)
                    .among(AccountFields.filter("accounts", request.getAccountsList()), "members"))
            .param("anyUser", users.length == 0)
            .param("users", users)
            .param("most", size + 1)
            .query((row, _) -> Memberships.member(row))
            .list();
    Pages.Page<Member> page =
        Pages.of(found, size, member -> member.getAccount() + "/" + member.getUser());
    return ListMembersResponse.newBuilder()
        .addAllMembers(page.items())
        .setNextPageToken(page.nextToken())
        .build();
  }
}
