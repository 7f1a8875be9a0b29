package dev.allot.cli.allot.awards;

import com.google.protobuf.Message;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.AwardProgress;
import dev.allot.api.v1.ListAwardProgressResponse;
import dev.allot.api.v1.ListAwardsRequest;
import dev.allot.api.v1.ListAwardsResponse;
import dev.allot.api.v1.MemberProgress;
import dev.allot.api.v1.Progress;
import dev.allot.cli.allot.accounts.AccountCommand;
import dev.allot.cli.allot.output.BarChart;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.allot.progress.AwardSentences;
import dev.allot.cli.allot.progress.GroupSummary;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description =
        "Say what is left of an award and what its use does to waits. Without a name, list all current ones.",
    footer = {
      "  allot award status",
      "  allot award status rrg-climate",
      "  allot award status rrg-climate-2027 --by day --csv"
    })
final class AwardStatusCommand extends Subcommand {
  private static final int MEMBERS_SHOWN = 7;

  enum Breakdown {
    MEMBER,
    DAY
  }

  /** An award's progress in either cores or RGUs. */
  private record Side(String award, String unit, Progress progress) {
    String years() {
      return unit + "-years";
    }

    String units() {
      return unit + "s";
    }
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "An award, or an account for its current awards: all of them if none is.")
  @Nullable String name;

  @Option(
      names = "--by",
      paramLabel = "member|day",
      description = "A row for each member, or for each day.")
  @Nullable Breakdown breakdown;

  @Mixin ReportFormat reportFormat = new ReportFormat();

  @Override
  public int run(Shell shell) {
    AllotClient client = shell.client();
    if (name == null) {
      if (breakdown != null) {
        throw new SyntaxException("--by needs the name of an award or an account");
      }
      ListAwardProgressResponse all =
          client.all(
              "/v1/awards:progress",
              ListAwardsRequest.newBuilder().setCurrent(true).build(),
              ListAwardProgressResponse.getDefaultInstance());
      reportFormat.print(
          shell,
          all,
          overview(all.getAwardsList()),
          () ->
              new GroupSummary(client).ofAwards(all.getAwardsList())
                  + overview(all.getAwardsList())
                      .column("LEFT", side -> Cell.of(AwardSentences.left(side.progress())))
                      .render());
      return refuseUnpriced(shell, all.getAwardsList());
    }
    List<AwardProgress> found = find(client, name);
    // Always a list, so that scripts get one shape whatever was named.
    Message answer = ListAwardProgressResponse.newBuilder().addAllAwards(found).build();
    switch (breakdown) {
      case MEMBER -> reportFormat.print(shell, answer, byMember(found));
      case DAY -> reportFormat.print(shell, answer, byDay(found));
      case null ->
          reportFormat.print(
              shell,
              answer,
              overview(found),
              () ->
                  new GroupSummary(client).ofAwards(found)
                      + found.stream()
                          .map(AwardStatusCommand::detail)
                          .collect(Collectors.joining("\n\n")));
    }
    return refuseUnpriced(shell, found);
  }

  private static int refuseUnpriced(Shell shell, List<AwardProgress> awards) {
    List<AwardProgress> unknown =
        awards.stream().filter(one -> one.getUnpricedGpuTypesCount() > 0).toList();
    for (AwardProgress one : unknown) {
      shell.error(
          "the RGU-years used of "
              + one.getAward().getName()
              + " are not known until these GPUs have a value: "
              + one.getUnpricedGpuTypesList().stream()
                  .map(type -> type.isEmpty() ? "those of no type" : Printable.line(type))
                  .collect(Collectors.joining(", "))
              + "; "
              + ProgrammeCommand.PRICING);
    }
    return unknown.isEmpty() ? 0 : CommandException.FAILED;
  }

  private static List<AwardProgress> find(AllotClient client, String name) {
    try {
      return List.of(progress(client, name));
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
    List<Award> current = awardsOf(client, name, true);
    List<Award> awards = current.isEmpty() ? awardsOf(client, name, false) : current;
    if (awards.isEmpty()) {
      throw new CommandException(
          SyntaxException.quote(name)
              + " is neither an award nor an account that has one; \"allot award list\" lists those that you may see");
    }
    return awards.stream().map(award -> progress(client, award.getName())).toList();
  }

  private static List<Award> awardsOf(AllotClient client, String account, boolean onlyCurrent) {
    ListAwardsRequest request =
        ListAwardsRequest.newBuilder()
            .addAccounts(AccountCommand.lowered(account))
            .setCurrent(onlyCurrent)
            .build();
    return client
        .all(SettingKind.AWARD.path(), request, ListAwardsResponse.getDefaultInstance())
        .getAwardsList();
  }

  private static AwardProgress progress(AllotClient client, String name) {
    return client.get(AwardCommand.path(name) + ":progress", AwardProgress.getDefaultInstance());
  }

  private static List<Side> sides(AwardProgress award) {
    List<Side> sides = new ArrayList<>();
    if (award.hasCpu()) {
      sides.add(new Side(award.getAward().getName(), "core", award.getCpu()));
    }
    if (award.hasGpu()) {
      sides.add(new Side(award.getAward().getName(), "RGU", award.getGpu()));
    }
    return sides;
  }

  private static ListTable<Side> overview(List<AwardProgress> awards) {
    return new ListTable<>(awards.stream().flatMap(award -> sides(award).stream()).toList())
        .column("AWARD", Side::award)
        .column("UNIT", Side::years)
        .column("AWARDED", side -> Cell.of(side.progress().getAwarded()))
        .column("TARGET TO DATE", side -> Cell.of(side.progress().getTargetToDate()))
        .column("USED", side -> Cell.of(side.progress().getUsed()))
        .column(
            "% OF TARGET",
            side -> Cell.percent(side.progress().getUsed() / side.progress().getTargetToDate()))
        .column("PROJECTED", side -> Cell.of(side.progress().getProjected()))
        .column("TARGET RATE", side -> Cell.of(side.progress().getTargetRate()))
        .column("RECENT RATE", side -> Cell.of(side.progress().getRecentRate()))
        .column("NEEDED RATE", side -> Cell.of(side.progress().getNeededRate()));
  }

  private static Table byMember(List<AwardProgress> awards) {
    Table table = new Table().add("AWARD", "UNIT", "USER", "USED", "% OF USED");
    awards.stream()
        .flatMap(award -> sides(award).stream())
        .forEach(
            side ->
                side.progress()
                    .getMembersList()
                    .forEach(
                        member ->
                            table.add(
                                side.award(),
                                side.years(),
                                Cell.text(member.getUser()),
                                Cell.of(member.getUsed()),
                                Cell.percent(member.getUsed() / side.progress().getUsed()))));
    return table;
  }

  private static Table byDay(List<AwardProgress> awards) {
    Table table =
        new Table().add("AWARD", "UNIT", "DATE", "RATE", "TARGET RATE", "USED", "TARGET TO DATE");
    awards.stream()
        .flatMap(award -> sides(award).stream())
        .forEach(
            side ->
                side.progress()
                    .getDaysList()
                    .forEach(
                        day ->
                            table.add(
                                side.award(),
                                side.years(),
                                day.getDate(),
                                Cell.of(day.getRate()),
                                Cell.of(day.getTargetRate()),
                                Cell.of(day.getUsed()),
                                Cell.of(day.getTargetToDate()))));
    return table;
  }

  private static String detail(AwardProgress progress) {
    Award award = progress.getAward();
    StringJoiner text = new StringJoiner("\n\n");
    text.add(
        Printable.line(
            award.getName()
                + ": "
                + award.getStartDate()
                + " to "
                + award.getEndDate()
                + ", "
                + Cell.percent(progress.getElapsed())
                + " of the period gone"));
    if (sides(progress).isEmpty()) {
      text.add("It awards no compute; \"allot award show\" has its quotas.");
    }
    for (Side side : sides(progress)) {
      text.add(facts(side, progress.getElapsed()));
      if (side.progress().getDaysCount() > 0) {
        text.add(BarChart.of(side.progress().getDaysList(), side.units()));
      }
    }
    return text.toString();
  }

  private static String facts(Side side, double elapsed) {
    Progress one = side.progress();
    Table table = new Table().add("Awarded", Cell.of(one.getAwarded()) + " " + side.years());
    if (elapsed <= 0) {
      return table
          .add(
              "Needed",
              Cell.of(one.getNeededRate()) + " " + side.units() + " on average, once it begins")
          .render();
    }
    table
        .add(
            "Used",
            Cell.of(one.getUsed())
                + " of a target to date of "
                + Cell.of(one.getTargetToDate())
                + " ("
                + Cell.percent(one.getUsed() / one.getTargetToDate())
                + ")")
        .fact(
            "  Prior",
            one.getPrior() == 0 ? "" : Cell.of(one.getPrior()) + " under another system, included")
        .fact(
            "  Refunded", one.getRefunded() == 0 ? "" : Cell.of(one.getRefunded()) + ", taken off");
    one.getMembersList().stream()
        .limit(MEMBERS_SHOWN)
        .forEach(member -> table.add("  " + member.getUser(), Cell.of(member.getUsed())));
    if (one.getMembersCount() > MEMBERS_SHOWN) {
      table.add(
          "  " + (one.getMembersCount() - MEMBERS_SHOWN) + " more",
          Cell.of(
              one.getMembersList().stream()
                  .skip(MEMBERS_SHOWN)
                  .mapToDouble(MemberProgress::getUsed)
                  .sum()));
    }
    if (elapsed < 1) {
      table
          .add("Left", Cell.of(AwardSentences.left(one)) + " " + side.years())
          .add(
              "Recent rate",
              Cell.of(one.getRecentRate())
                  + " "
                  + side.units()
                  + ", against a target of "
                  + Cell.of(one.getTargetRate()))
          .add(
              "Projected",
              Cell.of(one.getProjected())
                  + " "
                  + side.years()
                  + " by the end ("
                  + Cell.percent(one.getProjected() / one.getAwarded())
                  + " of the award)")
          .add(
              "Needed",
              one.getNeededRate() == 0 || AwardSentences.left(one) == 0
                  ? "nothing more; jobs still run, at a rank set by recent usage"
                  : Cell.of(one.getNeededRate())
                      + " "
                      + side.units()
                      + " on average from now on, to finish on target");
    }
    return table.render();
  }
}
