package dev.allot.accounting.awards;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.protobuf.util.FieldMaskUtil;
import dev.allot.accounting.accounts.AccountEditor;
import dev.allot.accounting.store.AuditDiff;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.Account;
import dev.allot.api.v1.Amendment;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.ImportAwardsRequest;
import dev.allot.api.v1.ImportAwardsResponse;
import dev.allot.api.v1.ImportedAward;
import dev.allot.api.v1.PriorUsage;
import dev.allot.mapping.accounts.AccountFields;
import dev.allot.mapping.accounts.AwardFields;
import dev.allot.mapping.accounts.Dates;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Imports many awards, and creates their accounts and members. It tries every row before it
 * refuses, so that all errors are reported at once.
 */
final class AwardImport {
  static final int MAX_AWARDS = 20_000;
  private static final int MAX_PEOPLE = 200_000;
  private static final int MAX_SOURCE = 100;
  private static final int MAX_WARNINGS = 20;

  /** Leaves room for the count within the longest error message. */
  private static final int MAX_FAULT_TEXT = 900;

  private final Transaction transaction;
  private final ImportAwardsRequest request;
  private final AccountEditor accounts;
  private final AwardFields fields;
  private final Map<String, Award> stored;
  private final Map<String, String> sources = new HashMap<>();

  /**
   * The parent that the import gives each awarded account, so that its rows may be in any order.
   */
  private final Map<String, String> parents = new HashMap<>();

  private final List<Award> former = new ArrayList<>();
  private final List<Award> present = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final ImportAwardsResponse.Builder answer = ImportAwardsResponse.newBuilder();

  AwardImport(Transaction transaction, ImportAwardsRequest request) {
    this.request = request;
    this.transaction = transaction;
    accounts = new AccountEditor(transaction);
    fields = new AwardFields(transaction.programme().tariff(), transaction.today());
    stored = Maps.uniqueIndex(new AwardTable(transaction).all(), Award::getName);
  }

  ImportAwardsResponse run() {
    List<ImportedAward> rows = request.getAwardsList();
    List<String> people = rows.stream().flatMap(AwardImport::people).toList();
    Ranges.atMost("awards.members", people.size(), MAX_PEOPLE);
    accounts.preload(people);
    rows.forEach(
        row ->
            parents.merge(
                lower(row.getAward().getAccount()),
                lower(row.getParent()),
                (first, next) -> first.isEmpty() ? next : first));
    List<String> faults = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      String field = "awards[" + i + "]";
      ImportedAward row = rows.get(i);
      String source =
          row.getSource().isEmpty()
              ? field
              : Names.text(field + ".source", row.getSource(), MAX_SOURCE);
      try {
        take(row, source);
      } catch (StatusRuntimeException fault) {
        faults.add(source + ": " + fault.getStatus().getDescription());
      }
    }
    if (!faults.isEmpty()) {
      throw refusal(faults);
    }
    accounts.save();
    new AwardTable(transaction).replace(former, present);
    answer
        .addAllWarnings(new Capacity(transaction).warnings())
        .addAllWarnings(warnings.stream().limit(MAX_WARNINGS).toList());
    if (warnings.size() > MAX_WARNINGS) {
      answer.addWarnings("There are %,d more warnings.".formatted(warnings.size() - MAX_WARNINGS));
    }
    return answer.build();
  }

  private void take(ImportedAward row, String source) {
    Award before = stored.get(name(row.getAward()));
    Award award = checked(before, row);
    String earlier = sources.putIfAbsent(award.getName(), source);
    if (earlier != null) {
      throw ApiErrors.invalid(
          "",
          "The award %s is also at %s. Remove one, or name them apart."
              .formatted(award.getName(), earlier));
    }
    String account = award.getAccount();
    createIfMissing(account, new HashSet<>());
    String parent = accounts.tree().get(account).getParent();
    if (!row.getParent().isEmpty() && !lower(row.getParent()).equals(parent)) {
      warnings.add(
          "%s: the account %s stays under %s. An import moves no account."
              .formatted(source, account, parent));
    }

    addPeople(account, row);

    String why = "Imported from " + source;
    if (before == null) {
      present.add(award);
      answer.addCreatedAwards(award.getName());
      transaction.audit("award.create", account, award.getName(), AwardEditor.describe(award), why);
      return;
    }
    Award after = corrected(before, award, row.getAward());
    if (after.equals(before)) {
      answer.setUnchangedAwards(answer.getUnchangedAwards() + 1);
    } else {
      former.add(before);
      present.add(after);
      String changes = AuditDiff.between(before, after);
      answer.addChangedAwards(award.getName()).addChanges(changes);
      transaction.audit("award.update", account, award.getName(), changes, why);
    }
  }

  private String name(Award given) {
    if (!given.getName().isEmpty()) {
      return AwardFields.name("award.name", given.getName());
    }
    return lower(given.getAccount()) + "-" + Dates.read("award.startDate", start(given)).getYear();
  }

  private String start(Award given) {
    return given.getStartDate().isEmpty() ? request.getDefaultStartDate() : given.getStartDate();
  }

  private Award checked(@Nullable Award before, ImportedAward row) {
    if (before == null || request.getReplace()) {
      return fields.checked(
          row.getAward().toBuilder().clearAmendments().setStartDate(start(row.getAward())).build());
    }
    Award after = AwardOverlay.of(before, row);
    if (before.getGpuYears() == 0
        || after.getGpuYears() != before.getGpuYears()
        || !after.getGpuType().equalsIgnoreCase(before.getGpuType())) {
      return fields.checked(after);
    }
    // The award keeps its RGU-years even if the GPU type's value has since changed.

    return fields
        .checked(after.toBuilder().clearGpuYears().setRguYears(before.getRguYears()).build())
        .toBuilder()
        .setGpuYears(before.getGpuYears())
        .setGpuType(before.getGpuType())
        .build();
  }

  /** Importing a sheet again keeps the amendments and the prior usage that were added since. */
  private static Award corrected(Award before, Award checked, Award given) {
    if (!before.getAccount().equals(checked.getAccount())) {
      throw ApiErrors.invalid(
          "",
          "The award %s belongs to %s. Give this one another name."
              .formatted(before.getName(), before.getAccount()));
    }
    Award.Builder after = checked.toBuilder();
    PriorUsage undated = before.getPriorUsage().toBuilder().clearThroughDate().build();
    if (before.hasPriorUsage()
        && (!given.hasPriorUsage() || given.getPriorUsage().equals(undated))) {
      after.setPriorUsage(before.getPriorUsage());
    }
    if (before.getAmendmentsCount() > 0) {
      Amendment first = before.getAmendments(0);
      if ((checked.getCoreYears() != before.getCoreYears()
              && checked.getCoreYears() != first.getFormerCoreYears())
          || (checked.getRguYears() != before.getRguYears()
              && checked.getRguYears() != first.getFormerRguYears())) {
        throw ApiErrors.invalid(
            "",
            "The award %s has been amended, and these are neither its first totals nor its last. Amend or update it instead."
                .formatted(before.getName()));
      }
      after
          .setCoreYears(before.getCoreYears())
          .setRguYears(before.getRguYears())
          .setGpuYears(before.getGpuYears())
          .setGpuType(before.getGpuType())
          .addAllAmendments(before.getAmendmentsList());
      AwardEditor.checkAmendments(after.build());
    }
    return after.build();
  }

  private void createIfMissing(String account, Set<String> below) {
    if (accounts.tree().has(account)) {
      return;
    }
    AccountFields.newName(below.isEmpty() ? "award.account" : "parent", account);
    if (!below.add(account) || below.size() > AccountEditor.MAX_DEPTH) {
      throw ApiErrors.invalid(
          "parent",
          "the parents of %s lead back to it, or are too many. Correct them.".formatted(account));
    }
    String parent = parents.getOrDefault(account, "");
    if (!parent.isEmpty()) {
      createIfMissing(parent, below);
    }
    accounts.create(
        Account.newBuilder()
            .setName(account)
            .setParent(parent)
            .setAwardOnly(parents.containsKey(account))
            .build());
    answer.addCreatedAccounts(account);
  }

  private void addPeople(String account, ImportedAward row) {
    for (String user : people(row).toList()) {
      answer.setAddedMembers(
          answer.getAddedMembers() + (accounts.addMember(account, user) ? 1 : 0));
    }
    Account now = accounts.tree().get(account);
    Set<String> added =
        Sets.difference(
            Set.copyOf(row.getCoordinatorsList()), Set.copyOf(now.getCoordinatorsList()));
    if (!added.isEmpty()) {
      accounts.update(
          now.toBuilder().addAllCoordinators(added).build(),
          FieldMaskUtil.fromString("coordinators"));
    }
  }

  private static StatusRuntimeException refusal(List<String> faults) {
    StringBuilder text = new StringBuilder("Nothing was imported.");
    int shown = 0;
    while (shown < faults.size()
        && (shown == 0 || text.length() + faults.get(shown).length() < MAX_FAULT_TEXT)) {
      text.append(' ').append(faults.get(shown++));
    }
    return ApiErrors.invalid(
        "",
        text
            + (shown < faults.size()
                ? " Further rows with faults: %,d.".formatted(faults.size() - shown)
                : ""));
  }

  private static Stream<String> people(ImportedAward row) {
    return Stream.concat(row.getCoordinatorsList().stream(), row.getMembersList().stream());
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
