package dev.allot.scheduler.followers.notices;

import dev.allot.api.v1.AwardServiceGrpc;
import dev.allot.api.v1.ListAwardProgressResponse;
import dev.allot.api.v1.ListAwardsRequest;
import dev.allot.engine.Snapshot;
import dev.allot.engine.explain.Budgets;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.accounts.Target;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.commit.Committed;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.ServiceChannels;
import dev.allot.scheduler.settings.SchedulerSettings;
import java.time.Duration;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * While this replica leads, and if the site wants it, queues mail to coordinators about their
 * awards and budgets.
 */
@Component
class InvestigatorMail {
  /** Progress is slow to work out, so it is read this often, and when an award has changed. */
  private static final long AWARDS_MILLIS = Duration.ofHours(6).toMillis();

  private static final int PAGE_SIZE = 200;

  private final NoticeSettings settings;
  private final ServiceChannels peers;
  private final InstantSource clock;
  private final JdbcClient jdbc;
  private final MailQueue queue;
  private final TransactionTemplate transactions;
  private List<Target> targets = List.of();
  private long readMillis;
  private List<InvestigatorNotice> ofAwards = List.of();

  InvestigatorMail(
      NoticeSettings settings,
      SchedulerSettings scheduler,
      Leader leader,
      ServiceChannels peers,
      InstantSource clock,
      DataSource database,
      TaskRunner tasks) {
    this.settings = settings;
    this.peers = peers;
    this.clock = clock;
    jdbc = JdbcClient.create(database);
    queue = new MailQueue(database);
    transactions = new TransactionTemplate(new JdbcTransactionManager(database));
    if (settings.investigators()) {
      tasks.every(
          scheduler.accountsInterval(),
          "Mail to investigators waits",
          () -> leader.committedIfLeading().map(Committed::snapshot).ifPresent(this::write));
    }
  }

  private void write(Snapshot snapshot) {
    Accounts accounts = snapshot.accounts();
    if (!accounts.targets().equals(targets)
        || Math.abs(clock.millis() - readMillis) >= AWARDS_MILLIS) {
      ofAwards = awards();
      targets = accounts.targets();
      readMillis = clock.millis();
    }
    List<InvestigatorNotice> ofBudgets =
        Budgets.of(snapshot).stream()
            .flatMap(budget -> InvestigatorNotice.of(budget).stream())
            .toList();
    // A budget that is reset or fades may be nearly spent again, but is not told of twice in a day.
    jdbc.sql(
            """
        DELETE FROM investigator_notices WHERE written_at < now() - interval '1 year'
          OR subject = ANY (?::text[]) AND written_at < now() - interval '30 days'
          OR subject LIKE 'budget %' AND subject <> ALL (?::text[]) AND written_at < now() - interval '1 day'
        """)
        .params(
            ofAwards.stream()
                .filter(InvestigatorNotice::repeats)
                .map(InvestigatorNotice::subject)
                .toArray(String[]::new),
            ofBudgets.stream().map(InvestigatorNotice::subject).toArray(String[]::new))
        .update();
    Set<String> told =
        jdbc.sql("SELECT subject FROM investigator_notices")
            .query((row, _) -> row.getString(1))
            .set();
    Stream.concat(ofAwards.stream(), ofBudgets.stream())
        .filter(notice -> !told.contains(notice.subject()))
        .forEach(notice -> send(notice, accounts));
  }

  /**
   * It goes to the coordinators of the account or, if it has none, of the nearest above it that
   * has.
   */
  private void send(InvestigatorNotice notice, Accounts accounts) {
    List<String> recipients =
        Stream.iterate(accounts.account(notice.account()), Objects::nonNull, Association::parent)
            .map(association -> association.account().coordinators())
            .filter(names -> !names.isEmpty())
            .findFirst()
            .orElse(Set.of())
            .stream()
            .filter(Recipients::isValid)
            .sorted()
            .flatMap(name -> Recipients.of(name, settings.mailFrom()).stream())
            .toList();
    if (!recipients.isEmpty()) {
      transactions.executeWithoutResult(
          _ -> {
            if (jdbc.sql(
                        "INSERT INTO investigator_notices (subject) VALUES (?) ON CONFLICT DO NOTHING")
                    .param(notice.subject())
                    .update()
                == 1) {
              queue.add(
                  new MailQueue.Letter(
                      jdbc.sql("SELECT nextval('other_letters')").query(Long.class).single(),
                      notice.subject(),
                      notice.account(),
                      recipients,
                      notice.text()));
            }
          });
    }
  }

  private List<InvestigatorNotice> awards() {
    List<InvestigatorNotice> notices = new ArrayList<>();
    ListAwardsRequest.Builder request =
        ListAwardsRequest.newBuilder().setCurrent(true).setPageSize(PAGE_SIZE);
    do {
      ListAwardProgressResponse page =
          peers
              .accounting()
              .call(
                  AwardServiceGrpc::newBlockingStub,
                  peers.administrator("notices"),
                  stub -> stub.listAwardProgress(request.build()));
      page.getAwardsList()
          .forEach(
              progress ->
                  notices.addAll(
                      InvestigatorNotice.of(
                          progress, LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC))));
      request.setPageToken(page.getNextPageToken());
    } while (!request.getPageToken().isEmpty());
    return notices;
  }
}
