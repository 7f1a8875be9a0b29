package dev.allot.accounting.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.allot.api.v1.Account;
import dev.allot.platform.database.Columns;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Ranges;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The accounts as one transaction sees them, including its unsaved changes. The first few are read
 * singly, so that a small call is cheap in a large tree. After that the whole table is read.
 */
public final class AccountTable {
  public static final String ROOT = dev.allot.engine.model.accounts.Account.ROOT;
  static final int MAX_ACCOUNTS = 50_000;
  private static final int SINGLE_READS = 40;
  private static final String SELECT = "SELECT record, delegated, deleted FROM accounts";

  /**
   * One stored account.
   *
   * @param delegated whether a coordinator has set any of its terms
   */
  private record Row(Account account, boolean delegated, boolean deleted) {}

  private final JdbcClient jdbc;
  private final Map<String, Row> rows = new HashMap<>();
  private final SetMultimap<String, String> children = HashMultimap.create();
  private final Set<String> changed = new HashSet<>();
  private final Set<String> lookedUp = new HashSet<>(Set.of(""));
  private boolean whole;
  private int size;

  public AccountTable(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  public boolean has(String name) {
    Row row = find(name);
    return row != null && !row.deleted();
  }

  /** Throws NOT_FOUND. */
  public Account get(String name) {
    if (!has(name)) {
      throw ApiErrors.notFound("There is no account " + ApiErrors.quote(name) + ".");
    }
    return row(name).account();
  }

  /** Every account that is not deleted, sorted by name. */
  public List<Account> all() {
    readAll();
    return rows.values().stream()
        .filter(row -> !row.deleted())
        .map(Row::account)
        .sorted(Comparator.comparing(Account::getName))
        .toList();
  }

  /**
   * The account and its ancestors up to the root, including deleted ones. Empty for an unknown
   * name.
   */
  public List<String> pathToRoot(String name) {
    List<String> names = new ArrayList<>();
    for (Row row = find(name); row != null; row = find(row.account().getParent())) {
      names.add(row.account().getName());
    }
    return names;
  }

  /**
   * The account that this one's usage counts for: itself, or its nearest ancestor if it is deleted.
   */
  public Optional<String> nearestLive(String name) {
    return pathToRoot(name).stream().filter(this::has).findFirst();
  }

  /** The account and its descendants, including deleted ones. Each comes after its parent. */
  public List<String> subtree(String name) {
    readAll();
    List<String> names = new ArrayList<>(List.of(name));
    for (int i = 0; i < names.size(); i++) {
      names.addAll(children.get(names.get(i)));
    }
    return names;
  }

  public boolean hasChildren(String name) {
    readAll();
    return children.get(name).stream().anyMatch(this::has);
  }

  public boolean isDelegated(String name) {
    return has(name) && row(name).delegated();
  }

  public void put(Account account, boolean delegated) {
    if (!has(account.getName())) {
      readAll();
    }
    place(new Row(account, delegated, false));
    changed.add(account.getName());
    Ranges.atMost("accounts", size, MAX_ACCOUNTS);
  }

  public void delete(String name) {
    place(
        new Row(
            Account.newBuilder().setName(name).setParent(get(name).getParent()).build(),
            false,
            true));
    changed.add(name);
  }

  public void save() {
    Columns.of(changed.stream().map(this::row).toList())
        .texts(row -> row.account().getName())
        .texts(row -> row.account().getParent())
        .texts(row -> String.join(",", row.account().getCoordinatorsList()))
        .flags(Row::delegated)
        .flags(Row::deleted)
        .bytes(row -> row.account().toByteArray())
        .write(
            jdbc,
            """
            INSERT INTO accounts SELECT a, b, string_to_array(c, ','), d, e, f
            FROM unnest(?::text[], ?::text[], ?::text[], ?::boolean[], ?::boolean[], ?::bytea[])
              AS given (a, b, c, d, e, f)
            ON CONFLICT (name) DO UPDATE
            SET parent = excluded.parent, coordinators = excluded.coordinators,
              delegated = excluded.delegated, deleted = excluded.deleted, record = excluded.record
            """);
  }

  private Row row(String name) {
    return requireNonNull(find(name));
  }

  private @Nullable Row find(String name) {
    if (!whole && name.indexOf(0) < 0 && lookedUp.add(name)) {
      if (lookedUp.size() > SINGLE_READS) {
        readAll();
      } else {
        read(jdbc.sql(SELECT + " WHERE name = ?").param(name));
      }
    }
    return rows.get(name);
  }

  private void readAll() {
    if (!whole) {
      read(jdbc.sql(SELECT));
      whole = true;
    }
  }

  /** Keeps the accounts that are already in memory, since they may have been changed. */
  private void read(JdbcClient.StatementSpec query) {
    query.query(
        (ResultSet row) -> {
          Account account = StoredMessages.parse(Account.parser(), row.getBytes(1));
          if (!rows.containsKey(account.getName())) {
            place(new Row(account, row.getBoolean(2), row.getBoolean(3)));
          }
        });
  }

  private void place(Row row) {
    String name = row.account().getName();
    Row former = rows.put(name, row);
    if (former != null) {
      children.remove(former.account().getParent(), name);
      size -= former.deleted() ? 0 : 1;
    }
    children.put(row.account().getParent(), name);
    size += row.deleted() ? 0 : 1;
  }
}
