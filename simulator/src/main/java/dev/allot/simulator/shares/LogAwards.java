package dev.allot.simulator.shares;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.ImportedAward;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.accounts.Tariff;
import dev.allot.mapping.accounts.AwardFields;
import dev.allot.mapping.accounts.AwardRates;
import dev.allot.mapping.accounts.Dates;
import dev.allot.sheets.AwardSheet;
import dev.allot.sheets.SheetException;
import dev.allot.simulator.workload.ReplayException;
import dev.allot.slurm.Printable;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Turns awards into targets. Each award becomes a constant rate for the whole replay, because its
 * dates are unrelated to the log's.
 */
final class LogAwards {
  private static final long MAX_SHEET_BYTES = 16 << 20;

  /** Stands in for a start that the sheet leaves open. */
  private static final LocalDate ANY_START = LocalDate.of(2001, 4, 1);

  private LogAwards() {}

  /** The awards of a sheet that can have an effect. */
  static List<Award> ofSheet(
      Path sheet, Set<String> accounts, boolean hasGpus, Consumer<String> warn) {
    List<Award> awards = new ArrayList<>();
    for (Award award : read(sheet, warn)) {
      String given = award.getAccount();
      String account = given.matches("\\d+") && !accounts.contains(given) ? "g" + given : given;
      boolean givesGpus = hasGpus && award.getRguYears() + award.getGpuYears() > 0;
      String fault =
          !accounts.contains(account)
              ? "the log has no such account"
              : award.getCoreYears() == 0 && !givesGpus
                  ? "it has no core-years, and nothing else that it gives is replayed"
                  : "";
      if (fault.isEmpty()) {
        Award.Builder kept = award.toBuilder().setAccount(account);
        awards.add((hasGpus ? kept : kept.clearGpuYears().clearRguYears()).build());
      } else {
        warn.accept("an award of " + Printable.line(account) + " is left out: " + fault + ".");
      }
    }
    if (awards.isEmpty()) {
      throw new ReplayException(
          "No award gives core-years to an account of the log. Name group 7 \"g7\" and, where the log has no groups, user 7 \"u7\".");
    }
    return awards;
  }

  /** The awards that count are those in force on the day when the latest begins. */
  static List<Target> targets(List<Award> awards, Tariff tariff, Consumer<String> notes) {
    AwardFields fields = new AwardFields(tariff, LocalDate.MAX);
    List<Target> all =
        awards.stream()
            .map(award -> fields.checked(dated(award)))
            .map(award -> AwardRates.of(award, ZoneOffset.UTC).targets().getLast())
            .filter(target -> !target.rate().equals(RankingAmounts.NONE))
            .toList();
    long day = all.stream().mapToLong(Target::fromMillis).max().orElse(0);
    List<Target> inForce = all.stream().filter(target -> target.isInForce(day)).toList();
    if (inForce.size() < all.size()) {
      notes.accept(
          "awards that end before the latest begins are left out (%,d)."
              .formatted(all.size() - inForce.size()));
    }
    return inForce;
  }

  private static Award dated(Award award) {
    if (!award.getStartDate().isEmpty()) {
      return award;
    }
    LocalDate first =
        award.getEndDate().isEmpty()
            ? ANY_START
            : Dates.read("award.endDate", award.getEndDate()).plusDays(1).minusYears(1);
    return award.toBuilder().setStartDate(first.toString()).clearPriorUsage().build();
  }

  private static List<Award> read(Path file, Consumer<String> warn) {
    String name = Printable.line(file.toString());
    try {
      if (Files.size(file) > MAX_SHEET_BYTES) {
        throw new ReplayException(name + " is larger than 16 MiB. Give a CSV file of awards.");
      }
      AwardSheet sheet = AwardSheet.read(Files.readString(file));
      sheet.warnings().forEach(warning -> warn.accept(Printable.line(warning)));
      return sheet.awards().stream().map(ImportedAward::getAward).toList();
    } catch (NoSuchFileException _) {
      throw new ReplayException("There is no file " + name + ".");
    } catch (CharacterCodingException _) {
      throw new ReplayException(name + " is not UTF-8 text. Save it as \"CSV UTF-8\".");
    } catch (IOException e) {
      throw new ReplayException("Cannot read " + name + ": " + e.getMessage() + ".");
    } catch (SheetException e) {
      throw new ReplayException(
          e.faults().stream()
              .map(Printable::line)
              .collect(Collectors.joining("\n  ", name + ":\n  ", "")));
    }
  }
}
