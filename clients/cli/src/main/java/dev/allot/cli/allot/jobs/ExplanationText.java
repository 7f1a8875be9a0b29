package dev.allot.cli.allot.jobs;

import dev.allot.api.v1.Blocker;
import dev.allot.api.v1.Explanation;
import dev.allot.api.v1.Holder;
import dev.allot.api.v1.LikelyStart;
import dev.allot.api.v1.Milestone;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.ShareLevel;
import dev.allot.api.v1.ShareRow;
import dev.allot.api.v1.Slip;
import dev.allot.api.v1.Suggestion;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.Table;
import dev.allot.slurm.Printable;
import dev.allot.slurm.jobs.FixedWidth;
import dev.allot.slurm.values.Memory;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats why a job waits: first the answer, then the reasons, then what to try. */
final class ExplanationText {
  private static final int LABEL_WIDTH = 9;
  private static final int TEXT_WIDTH = 90;
  private static final int HOLDERS_SHOWN = 5;
  private static final int JOBS_SHOWN = 10;

  private static final String COMMAND = "run: allot ";

  private final ZonedDateTime now;
  private final List<String> lines = new ArrayList<>();

  private ExplanationText(ZonedDateTime now) {
    this.now = now;
  }

  /**
   * A job that is not queued has no id to update, so its suggestions are options to submit with.
   */
  static String of(Explanation explanation, boolean queued, ZonedDateTime now) {
    ExplanationText text = new ExplanationText(now);
    text.lines.add(Printable.line(explanation.getSummary()));
    text.lines.add("");
    explanation
        .getRulesList()
        .forEach(rule -> text.add("Rule", rule.getRule() + " " + rule.getMessage() + "."));
    text.outlook(explanation);
    text.start(explanation);
    explanation.getBlockersList().forEach(text::blocker);
    text.rank(explanation);
    explanation.getSlipsList().forEach(text::slip);
    explanation.getStoryList().forEach(text::milestone);
    text.add("Charge", explanation.getCharge());
    for (Suggestion suggestion : explanation.getSuggestionsList()) {
      text.add("Try", suggestion.getMessage());
      List<String> words =
          queued && suggestion.getOptionsCount() == 0
              ? dropped(explanation.getJob().getResources(), suggestion.getJob().getResources())
              : suggestion.getOptionsList();
      String options =
          words.stream().map(ExplanationText::shellWords).collect(Collectors.joining(" "));
      if (!options.isEmpty()) {
        text.below(
            queued
                ? "allot update " + suggestion.getJob().getId() + " " + options
                : "submit it with " + options);
      }
    }
    return String.join("\n", text.lines).stripTrailing();
  }

  private void outlook(Explanation explanation) {
    String verdict =
        switch (explanation.getOutlook()) {
          case OUTLOOK_EXPECTED -> "Expected. ";
          case OUTLOOK_UNEXPECTED -> "UNEXPECTED. ";
          case OUTLOOK_NEVER -> "IT CANNOT START as things are. ";
          default -> "";
        };
    add("Wait", verdict + explanation.getOutlookReason());
  }

  private void start(Explanation explanation) {
    if (explanation.hasLikelyStart()) {
      add("Likely", likely(explanation.getLikelyStart(), explanation.getPlannedStartTime()));
    }
    if (explanation.hasPlannedStartTime()) {
      add(
          "Planned",
          (explanation.getBlockersCount() == 0 ? "now" : ahead(explanation.getPlannedStartTime()))
              + ", if every job runs to its limit and no other comes");
    } else if (explanation.hasNotBeforeTime()) {
      add(
          "Planned",
          "not before "
              + ahead(explanation.getNotBeforeTime())
              + ", if every job runs to its limit; the queue ahead is too long to follow further");
    }
  }

  private String likely(LikelyStart likely, com.google.protobuf.Timestamp planned) {
    String early = moment(likely.getEarlyTime());
    String late = moment(likely.getLateTime());
    String between = early.equals(late) ? "" : " between " + early + " and " + late;
    boolean overtaken =
        !between.isEmpty()
            && planned.getSeconds() > 0
            && likely.getLateTime().getSeconds() > planned.getSeconds();
    String range =
        likely.getRough()
            ? "; a rough guess"
                + between
                + ", which rests on little: too few such jobs have run here"
            : between.isEmpty() ? "" : "; 4 in 5 such jobs start" + between;
    return ahead(likely.getTime())
        + range
        + (overtaken ? ". The range allows for new jobs that go first" : "");
  }

  private void milestone(Milestone milestone) {
    add("History", moment(milestone.getTime()) + "  " + milestone.getMessage());
  }

  private void blocker(Blocker blocker) {
    add("Blocked", blocker.getMessage());
    for (Holder holder :
        blocker.getHoldersList().subList(0, Math.min(HOLDERS_SHOWN, blocker.getHoldersCount()))) {
      String who =
          Stream.of(holder.getUser(), holder.getAccount())
              .filter(name -> !name.isEmpty())
              .collect(Collectors.joining(" in "));
      String amount =
          blocker.getResource().equals("memory")
              ? Memory.format(holder.getAmount())
              : Long.toString(holder.getAmount());
      below(
          amount
              + " "
              + unit(blocker.getResource(), holder.getAmount())
              + " held by "
              + holder.getJobs()
              + (holder.getJobs() == 1 ? " job of " : " jobs of ")
              + (who.isEmpty() ? "others" : who));
    }
    if (blocker.getHoldersCount() > HOLDERS_SHOWN) {
      below("and " + (blocker.getHoldersCount() - HOLDERS_SHOWN) + " more holders");
    }
    if (blocker.getJobIdsCount() > 0) {
      below(
          "in the way: "
              + (blocker.getJobIdsCount() == 1 ? "job " : "jobs ")
              + (blocker.getJobNamesCount() > 0
                      ? blocker.getJobNamesList()
                      : blocker.getJobIdsList())
                  .stream().limit(JOBS_SHOWN).map(String::valueOf).collect(Collectors.joining(", "))
              + (blocker.getJobIdsCount() > JOBS_SHOWN ? " and more" : ""));
    }
  }

  private static String unit(String resource, long amount) {
    String plural = amount == 1 ? "" : "s";
    return switch (resource.split(":", -1)[0]) {
      case "gpu" -> "GPU" + plural;
      case "licence" -> "licence" + plural;
      case "memory" -> "of memory";
      case "bandwidth" -> "MB/s";
      case "cache_ways" -> "cache way" + plural;
      default -> "CPU" + plural;
    };
  }

  /** The options of {@code allot update} that drop a condition, where sbatch has none. */
  private static List<String> dropped(ResourceRequest before, ResourceRequest after) {
    List<String> options = new ArrayList<>();
    if (before.getExclusive() && !after.getExclusive()) {
      options.add("--no-exclusive");
    }
    if (!before.getConstraint().isEmpty() && after.getConstraint().isEmpty()) {
      options.add("--constraint=");
    }
    if (!before.getNodeList().isEmpty() && after.getNodeList().isEmpty()) {
      options.add("--nodelist=");
    }
    if (before.getSwitches() > 0 && after.getSwitches() == 0) {
      options.add("--switches=");
    }
    return options;
  }

  private void rank(Explanation explanation) {
    add("Rank", explanation.getShareSummary());
    Table levels = new Table();
    for (ShareLevel level : explanation.getShareLevelsList()) {
      ShareRow row = level.getRow();
      if (row.getDepth() > 0) {
        levels.add(
            row.getUser().isEmpty() ? row.getAccount() : "user " + row.getUser(),
            "target " + Cell.percent(level.getDue()),
            "used " + Cell.percent(level.getUsed()),
            (level.getOverTarget() ? "over target" : "")
                + (level.getOverTarget() && level.hasRecoveryTime()
                    ? " until " + moment(level.getRecoveryTime())
                    : ""));
      }
    }
    levels.render().lines().forEach(this::below);
  }

  private void slip(Slip slip) {
    add(
        "Slipped",
        "at "
            + moment(slip.getTime())
            + ", from "
            + moment(slip.getFromTime())
            + " to "
            + (slip.hasToTime() ? moment(slip.getToTime()) : "a later place in line")
            + ": "
            + slip.getCause());
  }

  private String ahead(com.google.protobuf.Timestamp time) {
    long minutes = Math.round((time.getSeconds() - now.toEpochSecond()) / 60.0);
    if (minutes <= 0) {
      return moment(time) + " (within a minute)";
    }
    Duration wait = Duration.ofMinutes(minutes);
    String length =
        wait.toDays() > 0
            ? wait.toDays() + " d " + wait.toHoursPart() + " h"
            : wait.toHours() > 0
                ? wait.toHours() + " h " + wait.toMinutesPart() + " min"
                : minutes + " min";
    return moment(time) + " (in " + length + ")";
  }

  private String moment(com.google.protobuf.Timestamp time) {
    ZonedDateTime then = Instant.ofEpochSecond(time.getSeconds()).atZone(now.getZone());
    return (then.toLocalDate().equals(now.toLocalDate()) ? "" : then.toLocalDate() + " ")
        + then.toLocalTime().truncatedTo(ChronoUnit.MINUTES);
  }

  /** Quotes an option so that it can be pasted into a shell. */
  private static String shellWords(String option) {
    return option.matches("[\\w=:,./@+-]+") ? option : "'" + option.replace("'", "'\\''") + "'";
  }

  /** Adds a label and its text, wrapping long text between words. */
  private void add(String label, String text) {
    String margin = label;
    for (String rest = Printable.line(text).strip(); !rest.isEmpty(); margin = "") {
      // A command stays on one line, so that it can be pasted.
      int command = rest.indexOf(COMMAND);
      if (command >= 0) {
        add(margin, rest.substring(0, command) + "run:");
        below(rest.substring(command + "run: ".length()));
        return;
      }
      int space = rest.length() <= TEXT_WIDTH ? -1 : rest.lastIndexOf(' ', TEXT_WIDTH);
      int end = space < 0 ? rest.length() : space;
      lines.add(FixedWidth.fit(margin, LABEL_WIDTH, false, "") + rest.substring(0, end));
      rest = rest.substring(end).strip();
    }
  }

  private void below(String text) {
    lines.add(" ".repeat(LABEL_WIDTH + 2) + Printable.line(text));
  }
}
