package dev.allot.accounting.awards;

import com.google.protobuf.Empty;
import com.google.protobuf.FieldMask;
import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.AuditDiff;
import dev.allot.accounting.store.Transaction;
import dev.allot.api.v1.AmendAwardRequest;
import dev.allot.api.v1.Amendment;
import dev.allot.api.v1.Award;
import dev.allot.engine.model.accounts.Ranking;
import dev.allot.mapping.accounts.AwardFields;
import dev.allot.mapping.accounts.AwardRates;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.platform.rpc.fields.UpdateMasks;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;

/** Creates, updates, amends or deletes one award. */
record AwardEditor(Transaction transaction) {
  private static final int MAX_AMENDMENTS = 100;
  private static final List<String> CHANGEABLE =
      List.of(
          "start_date",
          "end_date",
          "core_years",
          "rgu_years",
          "gpu_years",
          "gpu_type",
          "storage",
          "cloud",
          "prior_usage",
          "note");

  Award create(Award given) {
    Award award = fields().checked(given.toBuilder().clearAmendments().build());
    if (!new AccountTable(transaction.jdbc()).has(award.getAccount())) {
      throw ApiErrors.invalid(
          "award.account",
          "there is no account %s. Create it first.".formatted(award.getAccount()));
    }
    if (new AwardTable(transaction).find(award.getName()).isPresent()) {
      throw ApiErrors.alreadyExists(
          "There is already an award %s. Update or amend it, or give this one another name."
              .formatted(award.getName()));
    }
    new AwardTable(transaction).replace(List.of(), List.of(award));
    transaction.audit("award.create", award.getAccount(), award.getName(), describe(award), "");
    return withWarnings(award);
  }

  Award update(Award given, FieldMask mask) {
    Award before = new AwardTable(transaction).get(given.getName());
    List<String> paths =
        UpdateMasks.paths(
            mask, given.toBuilder().clearAmendments().clearWarnings().build(), "name", CHANGEABLE);
    Award.Builder draft = UpdateMasks.merge(paths, given, before.toBuilder());
    boolean inGpus = paths.contains("gpu_years") || paths.contains("gpu_type");
    if (paths.contains("gpu_type") && !draft.getGpuType().isEmpty() && draft.getGpuYears() == 0) {
      throw ApiErrors.invalid("award.gpuType", "has no effect without gpuYears. Give that too.");
    }
    if (!inGpus) {
      // The award keeps its RGU-years even if the GPU type's value has since changed.

      draft.clearGpuYears().clearGpuType();
    } else if (!paths.contains("rgu_years") && before.getGpuYears() + draft.getGpuYears() > 0) {
      draft.clearRguYears();
    }
    Award.Builder after = fields().checked(draft.build()).toBuilder();
    if (!inGpus && after.getRguYears() == before.getRguYears()) {
      after.setGpuYears(before.getGpuYears()).setGpuType(before.getGpuType());
    }
    // A corrected total holds for the whole period, so no amendment changes it any longer.
    for (Amendment.Builder amendment : after.getAmendmentsBuilderList()) {
      if (after.getCoreYears() != before.getCoreYears()) {
        amendment.setFormerCoreYears(after.getCoreYears());
      }
      if (after.getRguYears() != before.getRguYears()) {
        amendment.setFormerRguYears(after.getRguYears());
      }
    }
    if (!after.getEndDate().equals(before.getEndDate())
        || !after.getStartDate().equals(before.getStartDate())) {
      checkAmendments(after.build());
    }
    return replace("award.update", before, after.build(), "");
  }

  Award amend(AmendAwardRequest request) {
    Award before = new AwardTable(transaction).get(request.getName());
    String reason = Names.text("reason", request.getReason().strip(), AwardFields.MAX_TEXT);
    if (reason.isEmpty()) {
      throw ApiErrors.invalid("reason", "is missing. Say why, for the audit trail.");
    }
    if (!request.hasCoreYears() && !request.hasRguYears()) {
      throw ApiErrors.invalid("", "The amendment changes nothing. Give coreYears or rguYears.");
    }
    LocalDate date = transaction.dateOrToday("date", request.getDate());
    String earliest =
        before.getAmendmentsCount() == 0
            ? before.getStartDate()
            : before.getAmendmentsList().getLast().getDate();
    if (date.isBefore(LocalDate.parse(earliest))
        || date.isAfter(LocalDate.parse(before.getEndDate()))) {
      throw ApiErrors.invalid(
          "date",
          "is %s. Give a day from %s to %s: within the award, and not before its last amendment."
              .formatted(date, earliest, before.getEndDate()));
    }
    Award.Builder after = before.toBuilder();
    if (request.hasCoreYears()) {
      after.setCoreYears(AwardFields.years("coreYears", request.getCoreYears()));
    }
    if (request.hasRguYears() && request.getRguYears() != before.getRguYears()) {
      after
          .setRguYears(AwardFields.years("rguYears", request.getRguYears()))
          .clearGpuYears()
          .clearGpuType();
    }
    if (!after.build().equals(before)) {
      Ranges.atMost("amendments", before.getAmendmentsCount() + 1, MAX_AMENDMENTS);
      after
          .addAmendmentsBuilder()
          .setDate(date.toString())
          .setFormerCoreYears(before.getCoreYears())
          .setFormerRguYears(before.getRguYears())
          .setReason(reason);
    }
    return replace("award.amend", before, after.build(), reason);
  }

  Empty delete(String name) {
    Award award = new AwardTable(transaction).get(name);
    new AwardTable(transaction).replace(List.of(award), List.of());
    transaction.audit("award.delete", award.getAccount(), award.getName(), describe(award), "");
    return Empty.getDefaultInstance();
  }

  static String describe(Award award) {
    return AuditDiff.of(award.toBuilder().clearName().clearAccount().build());
  }

  /** An amendment after the last day would leave totals that no target adds up to. */
  static void checkAmendments(Award award) {
    for (Amendment amendment : award.getAmendmentsList()) {
      if (LocalDate.parse(amendment.getDate()).isAfter(LocalDate.parse(award.getEndDate()))) {
        throw ApiErrors.invalid(
            "award.endDate",
            "is before the amendment of %s. Give that day or a later one."
                .formatted(amendment.getDate()));
      }
    }
  }

  private Award replace(String action, Award before, Award after, String reason) {
    if (!before.equals(after)) {
      new AwardTable(transaction).replace(List.of(before), List.of(after));
      transaction.audit(
          action, after.getAccount(), after.getName(), AuditDiff.between(before, after), reason);
    }
    return withWarnings(after);
  }

  private Award withWarnings(Award award) {
    Award.Builder answer = award.toBuilder().addAllWarnings(new Capacity(transaction).warnings());
    AwardRates rates = AwardRates.of(award, transaction.programme().zone());
    for (Ranking ranking : Ranking.values()) {
      double target = rates.targetUntil(Long.MAX_VALUE, ranking);
      if (target > rates.awarded(ranking) * (1 + 1e-9)) {
        answer.addWarnings(
            String.format(
                Locale.ROOT,
                "The target had already reached %,.2f %s-years, which is above the new total. It is 0 for the rest of the award.",
                target,
                ranking.unit()));
      }
    }
    return answer.build();
  }

  private AwardFields fields() {
    return new AwardFields(transaction.programme().tariff(), transaction.today());
  }
}
