package dev.allot.scheduler.followers.accounts;

import com.google.common.collect.MapDifference;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.allot.api.internal.v1.AccountTree;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.AccountServiceGrpc;
import dev.allot.api.v1.BatchChangeAccountsRequest;
import dev.allot.api.v1.SyncDirectoryResponse;
import dev.allot.platform.background.Task;
import dev.allot.platform.background.TaskRunner;
import dev.allot.platform.database.Columns;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannels;
import dev.allot.scheduler.links.directory.Directory;
import dev.allot.scheduler.links.directory.DirectorySettings;
import dev.allot.scheduler.store.StoredAccounts;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** While this replica leads, makes the accounts that name a group follow the site's directory. */
@Component
public class DirectorySync {
  private static final Logger LOG = LoggerFactory.getLogger(DirectorySync.class);

  /** Who the audit trail says made the changes. */
  private static final String ACTOR = "directory";

  private final Directory directory;
  private final DirectorySettings settings;
  private final AccountSync accounts;
  private final StoredAccounts copy;
  private final ServiceChannels peers;
  private final JdbcClient jdbc;
  private final AtomicInteger warnings = new AtomicInteger();
  private List<String> logged = List.of();

  DirectorySync(
      Directory directory,
      DirectorySettings settings,
      Leader leader,
      AccountSync accounts,
      StoredAccounts copy,
      ServiceChannels peers,
      DataSource database,
      TaskRunner tasks,
      MeterRegistry meters) {
    this.directory = directory;
    this.settings = settings;
    this.accounts = accounts;
    this.copy = copy;
    this.peers = peers;
    this.jdbc = JdbcClient.create(database);
    Task task =
        tasks.every(
            settings.interval(),
            "Accounts keep the members that they have",
            () -> leader.epochIfLeading().ifPresent(_ -> log(sync(false, false))));
    Gauge.builder("allot.directory.failing", () -> task.isFailing() ? 1 : 0)
        .description("1 while accounts cannot follow the directory")
        .register(meters);
    Gauge.builder("allot.directory.warnings", warnings::get)
        .description("Groups and removals that the last synchronisation held back")
        .register(meters);
  }

  /** All the changes are made, or none. */
  public synchronized SyncDirectoryResponse sync(boolean dryRun, boolean force) {
    AccountTree tree = copy.read().orElse(AccountTree.getDefaultInstance());
    Set<String> named =
        tree.getAccountsList().stream()
            .map(Account::getGroup)
            .filter(group -> !group.isEmpty())
            .collect(Collectors.toSet());
    if (named.isEmpty() && settings.accounts() == null) {
      return SyncDirectoryResponse.getDefaultInstance();
    }
    Map<String, Set<Directory.Person>> groups =
        directory.members(named, Optional.ofNullable(settings.accounts()));
    Map<String, String> formerNames = new HashMap<>();
    jdbc.sql("SELECT id, name FROM directory_people")
        .query(
            (ResultSet row) -> {
              formerNames.put(row.getString(1), row.getString(2));
            });
    Map<String, String> names = new HashMap<>();
    groups
        .values()
        .forEach(
            people ->
                people.stream()
                    .filter(person -> person.name().indexOf(0) < 0)
                    .forEach(person -> names.put(person.id(), person.name())));
    MembershipPlan plan =
        new MembershipPlan(tree, groups, givenUp(formerNames, names), settings, force);
    if (!plan.changes.isEmpty()) {
      BatchChangeAccountsRequest batch =
          BatchChangeAccountsRequest.newBuilder()
              .addAllChanges(plan.changes)
              .setValidateOnly(dryRun)
              .build();
      peers
          .accounting()
          .call(
              AccountServiceGrpc::newBlockingStub,
              peers.administrator(ACTOR),
              stub -> stub.batchChangeAccounts(batch));
      accounts.refresh();
    }
    if (!dryRun) {
      if (directory.reusesIds()) {
        jdbc.sql("DELETE FROM directory_people WHERE id = ANY (?::text[])")
            .param(Sets.difference(formerNames.keySet(), names.keySet()).toArray(String[]::new))
            .update();
      }
      Columns.of(Sets.difference(names.entrySet(), formerNames.entrySet()))
          .texts(Map.Entry::getKey)
          .texts(Map.Entry::getValue)
          .write(
              jdbc,
              "INSERT INTO directory_people SELECT * FROM unnest(?::text[], ?::text[]) ON CONFLICT (id) DO UPDATE SET name = excluded.name");
      warnings.set(plan.report.getWarningsCount());
    }
    return plan.report.build();
  }

  /** By id, the former names of those who have another now, unless a user still has that name. */
  private Map<String, String> givenUp(Map<String, String> former, Map<String, String> present) {
    Map<String, String> changed =
        Maps.transformValues(
            Maps.difference(former, present).entriesDiffering(),
            MapDifference.ValueDifference::leftValue);
    Set<String> taken =
        changed.isEmpty() ? Set.of() : directory.known(Set.copyOf(changed.values()));
    return Maps.filterValues(changed, name -> !taken.contains(name));
  }

  private void log(SyncDirectoryResponse done) {
    done.getWarningsList().stream().filter(warning -> !logged.contains(warning)).forEach(LOG::warn);
    logged = done.getWarningsList();
  }
}
