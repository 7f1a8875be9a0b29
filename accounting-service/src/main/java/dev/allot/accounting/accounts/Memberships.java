package dev.allot.accounting.accounts;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import dev.allot.api.v1.Member;
import dev.allot.api.v1.Terms;
import dev.allot.platform.database.Columns;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.rpc.fields.Ranges;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The memberships of the users whom one transaction has read, including its unsaved changes. */
public final class Memberships {
  /** The columns that {@link #member} reads. */
  public static final String SELECT =
      "SELECT account, user_name, is_default, terms, delegated, partitions FROM members ";

  private static final int MAX_MEMBERS = 500_000;

  private record Key(String account, String user) {}

  private final JdbcClient jdbc;

  /** By user, and then by account. */
  private final Table<String, String, Member> members = TreeBasedTable.create();

  private final SetMultimap<String, String> usersByAccount = HashMultimap.create();
  private final Map<String, String> defaults = new HashMap<>();
  private final Set<Key> delegated = new HashSet<>();
  private final Set<String> loadedUsers = new HashSet<>();
  private final Set<Key> changed = new HashSet<>();
  private boolean delegatedAreLoaded;
  private int growth;

  Memberships(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public static Member member(ResultSet row) throws SQLException {
    Member.Builder member =
        StoredMessages.parse(Member.parser(), row.getBytes(6)).toBuilder()
            .setAccount(row.getString(1))
            .setUser(row.getString(2))
            .setIsDefault(row.getBoolean(3));
    byte[] terms = row.getBytes(4);
    return (terms.length == 0
            ? member
            : member.setTerms(StoredMessages.parse(Terms.parser(), terms)))
        .build();
  }

  /** Reads many users in one query, where each would otherwise be read when first needed. */
  void load(Collection<String> users) {
    List<String> unread =
        users.stream().filter(user -> user.indexOf(0) < 0).filter(loadedUsers::add).toList();
    if (!unread.isEmpty()) {
      jdbc.sql(SELECT + "WHERE user_name = ANY (?::text[])")
          .params(Columns.of(unread).texts(user -> user).arrays())
          .query((ResultSet row) -> place(member(row), row.getBoolean(5)));
    }
  }

  @Nullable Member find(String account, String user) {
    load(List.of(user));
    return members.get(user, account);
  }

  @Nullable Member defaultOf(String user) {
    load(List.of(user));
    String account = defaults.get(user);
    return account == null ? null : members.get(user, account);
  }

  /** The user's membership in the account whose name sorts first. */
  Optional<Member> firstOf(String user) {
    return members.row(user).values().stream().findFirst();
  }

  List<Member> in(Collection<String> accounts) {
    load(
        jdbc.sql("SELECT user_name FROM members WHERE account = ANY (?::text[])")
            .params(Columns.of(accounts).texts(name -> name).arrays())
            .query((row, _) -> row.getString(1))
            .list());
    return accounts.stream().flatMap(this::loadedIn).toList();
  }

  /** The account's members whose terms were set by a coordinator. */
  List<Member> delegatedIn(String account) {
    if (!delegatedAreLoaded) {
      load(
          jdbc.sql("SELECT user_name FROM members WHERE delegated")
              .query((row, _) -> row.getString(1))
              .list());
      delegatedAreLoaded = true;
    }
    return loadedIn(account).filter(member -> delegated.contains(key(member))).toList();
  }

  void put(Member member, boolean byCoordinator) {
    growth += members.contains(member.getUser(), member.getAccount()) ? 0 : 1;
    place(member, byCoordinator);
    changed.add(key(member));
  }

  void delete(Member member) {
    growth--;
    members.remove(member.getUser(), member.getAccount());
    usersByAccount.remove(member.getAccount(), member.getUser());
    defaults.remove(member.getUser(), member.getAccount());
    delegated.remove(key(member));
    changed.add(key(member));
  }

  void save() {
    if (growth > 0) {
      int stored = jdbc.sql("SELECT count(*) FROM members").query(Integer.class).single();
      Ranges.atMost("members", stored + growth, MAX_MEMBERS);
    }
    // Changed rows are deleted first, so that no user has two defaults at any moment.

    Columns.of(changed)
        .texts(Key::account)
        .texts(Key::user)
        .write(
            jdbc,
            "DELETE FROM members WHERE (account, user_name) IN (SELECT * FROM unnest(?::text[], ?::text[]))");
    Columns.of(
            changed.stream()
                .flatMap(key -> Stream.ofNullable(members.get(key.user(), key.account())))
                .toList())
        .texts(Member::getAccount)
        .texts(Member::getUser)
        .flags(Member::getIsDefault)
        .flags(member -> delegated.contains(key(member)))
        .bytes(member -> member.getTerms().toByteArray())
        .bytes(
            member ->
                Member.newBuilder()
                    .putAllPartitions(member.getPartitionsMap())
                    .setOnlyThesePartitions(member.getOnlyThesePartitions())
                    .build()
                    .toByteArray())
        .write(
            jdbc,
            "INSERT INTO members SELECT * FROM unnest(?::text[], ?::text[], ?::boolean[], ?::boolean[], ?::bytea[], ?::bytea[])");
  }

  private Stream<Member> loadedIn(String account) {
    return usersByAccount.get(account).stream()
        .sorted()
        .map(user -> requireNonNull(members.get(user, account)));
  }

  private void place(Member member, boolean byCoordinator) {
    members.put(member.getUser(), member.getAccount(), member);
    usersByAccount.put(member.getAccount(), member.getUser());
    if (member.getIsDefault()) {
      defaults.put(member.getUser(), member.getAccount());
    }
    if (byCoordinator) {
      delegated.add(key(member));
    }
  }

  private static Key key(Member member) {
    return new Key(member.getAccount(), member.getUser());
  }
}
