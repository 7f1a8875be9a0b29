package dev.allot.simulator.shares;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.ImportedAward;
import dev.allot.engine.model.accounts.Account;
import dev.allot.engine.model.accounts.Accounts;
import dev.allot.engine.model.accounts.AwardPeriod;
import dev.allot.engine.model.accounts.Member;
import dev.allot.engine.model.accounts.Programme;
import dev.allot.engine.model.accounts.RankingAmounts;
import dev.allot.engine.model.accounts.Target;
import dev.allot.engine.model.accounts.Terms;
import dev.allot.sheets.AwardSheet;
import dev.allot.sheets.SheetException;
import dev.allot.simulator.workload.LoggedJob;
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
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The accounts that are made from a log's groups, with their awards. Each award becomes a constant
 * rate for the whole replay, because its dates are unrelated to the log's.
 *
 * @param targets the processors awarded, by account
 */
public record LogAccounts(Accounts accounts, SortedMap<String, Double> targets) {
  private static final long MAX_SHEET_BYTES = 16 << 20;

  /** Stands in for a start that the sheet leaves open. */
  private static final LocalDate ANY_START = LocalDate.of(2001, 4, 1);

  public static LogAccounts of(
      List<LoggedJob> jobs, @Nullable Path sheet, int processors, Consumer<String> warn) {
    SortedMap<String, SortedSet<String>> users = new TreeMap<>();
    jobs.forEach(
        job -> users.computeIfAbsent(job.account(), _ -> new TreeSet<>()).add(job.owner()));
    SortedMap<String, Double> targets =
        sheet == null ? new TreeMap<>() : targets(read(sheet, warn), users.keySet(), warn);
    double awarded = targets.values().stream().mapToDouble(Double::doubleValue).sum();
    if (awarded > processors * 1.0001) {
      warn.accept(
          String.format(
              Locale.ROOT,
              "the awards come to %,.1f processors, and the machine has %,d.",
              awarded,
              processors));
    }
    List<Member> members = new ArrayList<>();
    users.forEach(
        (account, names) ->
            names.forEach(name -> members.add(new Member(account, name, false, Terms.PLAIN))));
    return new LogAccounts(
        new Accounts(
            Programme.DEFAULT,
            users.keySet().stream()
                .map(name -> Account.under(Account.ROOT, name, Terms.PLAIN))
                .toList(),
            members,
            targets.entrySet().stream()
                .map(
                    one ->
                        new Target(
                            one.getKey(), 0, Long.MAX_VALUE, new RankingAmounts(one.getValue(), 0)))
                .toList(),
            List.of(),
            0),
        targets);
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

  /** The awards that count are those in force on the day when the latest begins. */
  private static SortedMap<String, Double> targets(
      List<Award> awards, Set<String> known, Consumer<String> warn) {
    long day = awards.stream().mapToLong(award -> period(award).fromMillis()).max().orElse(0);
    SortedMap<String, Double> targets = new TreeMap<>();
    for (Award award : awards) {
      String account =
          award.getAccount().matches("\\d+") ? "g" + award.getAccount() : award.getAccount();
      AwardPeriod period = period(award);
      String fault =
          !known.contains(account)
              ? "the log has no such account"
              : award.getCoreYears() == 0
                  ? "it has no core-years, and a log has only processors"
                  : period.toMillis() <= day ? "it ends before another begins" : "";
      if (fault.isEmpty()) {
        targets.merge(
            account,
            period
                .targets(account, new RankingAmounts(award.getCoreYears(), 0), List.of())
                .getFirst()
                .rate()
                .cpu(),
            Double::sum);
      } else {
        warn.accept("an award of " + Printable.line(account) + " is left out: " + fault + ".");
      }
    }
    if (targets.isEmpty()) {
      throw new ReplayException(
          "No award gives core-years to an account of the log. Name group 7 \"g7\" and, where the log has no groups, user 7 \"u7\".");
    }
    return targets;
  }

  private static AwardPeriod period(Award award) {
    LocalDate last = award.getEndDate().isEmpty() ? null : LocalDate.parse(award.getEndDate());
    LocalDate first =
        !award.getStartDate().isEmpty()
            ? LocalDate.parse(award.getStartDate())
            : last == null ? ANY_START : last.plusDays(1).minusYears(1);
    return new AwardPeriod(
        first, last == null ? first.plusYears(1).minusDays(1) : last, ZoneOffset.UTC);
  }
}
