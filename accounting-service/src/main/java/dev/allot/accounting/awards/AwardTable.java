package dev.allot.accounting.awards;

import dev.allot.accounting.accounts.Visibility;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.ListAwardsRequest;
import dev.allot.mapping.accounts.AccountFields;
import dev.allot.mapping.accounts.AwardFields;
import dev.allot.mapping.accounts.AwardRates;
import dev.allot.platform.database.Columns;
import dev.allot.platform.database.StoredMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Ranges;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Reads and writes the table of awards. */
public record AwardTable(Transaction transaction) {
  private static final int MAX_AWARDS = 200_000;
  private static final RowMapper<Award> AWARD =
      (row, _) -> StoredMessages.parse(Award.parser(), row.getBytes(1));

  public List<Award> all() {
    return where("true");
  }

  /** The awards of these accounts, or all awards for null. */
  List<Award> of(String @Nullable [] accounts) {
    return accounts == null ? all() : where("account = ANY (?::text[])", (Object) accounts);
  }

  /** The awards that are in force on any day from the first to the last. */
  public List<AwardRates> between(LocalDate first, LocalDate last) {
    return withRates(where("end_date >= ? AND start_date <= ?", first, last));
  }

  public List<AwardRates> withRates(List<Award> awards) {
    ZoneId zone = transaction.programme().zone();
    return awards.stream().map(award -> AwardRates.of(award, zone)).toList();
  }

  Optional<Award> find(String name) {
    return where("name = ?", name).stream().findFirst();
  }

  /** Throws unless it exists and the caller may see it. */
  public Award get(String name) {
    Award award =
        find(AwardFields.name("name", name))
            .orElseThrow(
                () -> ApiErrors.notFound("There is no award " + ApiErrors.quote(name) + "."));
    if (!Visibility.of(transaction).sees(award.getAccount())) {
      throw ApiErrors.denied("Only those who are in an account or coordinate it see its awards.");
    }
    return award;
  }

  /** One page of the awards that the caller may see. */
  public Pages.Page<Award> page(ListAwardsRequest request) {
    int size = Pages.size(request.getPageSize());
    List<Award> found =
        transaction
            .sql(
                """
                SELECT record FROM awards
                WHERE name > :after AND coalesce(account = ANY (:accounts::text[]), true)
                  AND (NOT :current OR :today BETWEEN start_date AND end_date)
                ORDER BY name LIMIT :most
                """)
            .param("after", Pages.lastKey(request.getPageToken(), Pages::text).orElse(""))
            .param(
                "accounts",
                Visibility.of(transaction)
                    .among(AccountFields.filter("accounts", request.getAccountsList()), "awards"))
            .param("current", request.getCurrent())
            .param("today", transaction.today())
            .param("most", size + 1)
            .query(AWARD)
            .list();
    return Pages.of(found, size, Award::getName);
  }

  /** Deletes the former awards, remembering their quotas, and inserts the present ones. */
  void replace(List<Award> former, List<Award> present) {
    JdbcClient jdbc = transaction.jdbc();
    Columns.of(former)
        .texts(Award::getName)
        .write(jdbc, "DELETE FROM awards WHERE name = ANY (?::text[])");
    Columns.of(
            former.stream()
                .filter(
                    award -> !LocalDate.parse(award.getStartDate()).isAfter(transaction.today()))
                .flatMap(PastQuota::of)
                .toList())
        .texts(PastQuota::account)
        .texts(PastQuota::fileSystem)
        .write(
            jdbc,
            "INSERT INTO former_quotas SELECT * FROM unnest(?::text[], ?::text[]) ON CONFLICT DO NOTHING");
    Columns.of(present)
        .texts(Award::getName)
        .texts(Award::getAccount)
        .texts(Award::getStartDate)
        .texts(Award::getEndDate)
        .bytes(Award::toByteArray)
        .write(
            jdbc,
            "INSERT INTO awards SELECT * FROM unnest(?::text[], ?::text[], ?::date[], ?::date[], ?::bytea[])");
    Ranges.atMost(
        "awards",
        jdbc.sql("SELECT count(*) FROM awards").query(Integer.class).single(),
        MAX_AWARDS);
  }

  /** The quotas of awards that were changed or deleted after they began. */
  List<PastQuota> pastQuotas() {
    return transaction
        .sql("SELECT account, file_system FROM former_quotas")
        .query((row, _) -> new PastQuota(row.getString(1), row.getString(2)))
        .list();
  }

  private List<Award> where(String condition, Object... values) {
    return transaction
        .sql("SELECT record FROM awards WHERE " + condition + " ORDER BY name")
        .params(values)
        .query(AWARD)
        .list();
  }
}
