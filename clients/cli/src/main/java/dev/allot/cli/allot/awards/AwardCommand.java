package dev.allot.cli.allot.awards;

import com.google.protobuf.FieldMask;
import dev.allot.api.v1.AmendAwardRequest;
import dev.allot.api.v1.Award;
import dev.allot.api.v1.ListAwardsRequest;
import dev.allot.api.v1.ListAwardsResponse;
import dev.allot.cli.allot.accounts.AccountCommand;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.ReportFormat;
import dev.allot.cli.allot.parsing.ChangedFields;
import dev.allot.cli.allot.parsing.KeyValueList;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.YamlWriter;
import dev.allot.slurm.Printable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List awards, follow their progress, or change them.",
    subcommands = {
      AwardCommand.ListAll.class, AwardCommand.Show.class, AwardStatusCommand.class,
          AwardEditCommand.Add.class, AwardEditCommand.Correct.class,
      AwardCommand.Amend.class, AwardCommand.Remove.class, AwardImportCommand.class,
          RefundCommand.class, QuotasCommand.class
    },
    footer = {
      "  allot award status rrg-climate",
      "  allot award import awards.csv --year 2027 --dry-run"
    })
public final class AwardCommand extends Subcommand {
  @Override
  public int run(Shell shell) {
    return new ListAll().run(shell);
  }

  static String path(String name) {
    return AllotClient.path(SettingKind.AWARD.path(), name);
  }

  static int print(Shell shell, OutputFormat output, Award award) {
    output.print(shell, award, () -> AwardText.facts(award));
    award.getWarningsList().forEach(shell::warn);
    return 0;
  }

  @Command(
      name = "list",
      description = "List the awards that you may see.",
      footer = {"  allot award list --current", "  allot award list --csv > awards.csv"})
  static final class ListAll extends Subcommand {
    @Option(
        names = {"-A", "--account"},
        split = ",",
        paramLabel = "NAME",
        description = "Only these accounts'.")
    List<String> accounts = new ArrayList<>();

    @Option(names = "--current", description = "Only those in force today.")
    boolean current;

    @Option(names = "--yaml", description = "Print what \"allot apply\" takes.")
    boolean yaml;

    @Mixin ReportFormat reportFormat = new ReportFormat();

    @Override
    public int run(Shell shell) {
      ListAwardsRequest request =
          ListAwardsRequest.newBuilder()
              .addAllAccounts(accounts.stream().map(AccountCommand::lowered).toList())
              .setCurrent(current)
              .build();
      ListAwardsResponse answer =
          shell
              .client()
              .all(SettingKind.AWARD.path(), request, ListAwardsResponse.getDefaultInstance());
      List<Award> awards = answer.getAwardsList();
      if (yaml) {
        // RGU-years that were worked out from GPU-years would be given twice.
        reportFormat.printYaml(
            shell,
            YamlWriter.write(
                SettingKind.AWARD,
                awards.stream()
                    .map(
                        award ->
                            award.getGpuYears() > 0
                                ? award.toBuilder().clearRguYears().build()
                                : award)
                    .toList()));
      } else {
        reportFormat.print(shell, answer, AwardText.sheet(awards), () -> AwardText.table(awards));
      }
      return 0;
    }
  }

  @Command(
      name = "show",
      description = "Show one award with its amendments.",
      footer = "  allot award show rrg-climate-2027")
  static final class Show extends Subcommand {
    @Parameters(paramLabel = "AWARD", description = "The award's name.")
    String name = "";

    @Mixin OutputFormat output = new OutputFormat();

    @Override
    public int run(Shell shell) {
      return print(shell, output, shell.client().get(path(name), Award.getDefaultInstance()));
    }
  }

  @Command(
      name = "amend",
      description = "Change an award's totals from a date on. The target up to that date stays.",
      footer = "  allot award amend rrg-climate-2027 --core-years 1500 --reason 'appeal upheld'")
  static final class Amend extends Subcommand {
    @Parameters(paramLabel = "AWARD", description = "The award's name.")
    String name = "";

    @Option(
        names = "--core-years",
        paramLabel = "N",
        description = "The new total for the whole period.")
    @Nullable String coreYears;

    @Option(names = "--rgu-years", paramLabel = "N", description = "The same for GPUs.")
    @Nullable String rguYears;

    @Option(names = "--date", paramLabel = "DATE", description = "From when; today by default.")
    String date = "";

    @Option(
        names = "--reason",
        required = true,
        paramLabel = "TEXT",
        description = "Why, for the audit trail.")
    String reason = "";

    @Mixin OutputFormat output = new OutputFormat();

    @Override
    public int run(Shell shell) {
      AmendAwardRequest.Builder request =
          AmendAwardRequest.newBuilder().setDate(date).setReason(reason);
      FieldMask _ =
          new ChangedFields()
              .set("core_years", coreYears, text -> request.setCoreYears(KeyValueList.number(text)))
              .set("rgu_years", rguYears, text -> request.setRguYears(KeyValueList.number(text)))
              .mask();
      return print(
          shell,
          output,
          shell
              .client()
              .post(path(name) + ":amend", request.build(), Award.getDefaultInstance(), false));
    }
  }

  @Command(
      name = "remove",
      description = "Remove awards. The ledger stays.",
      footer = "  allot award remove rrg-climate-2027")
  static final class Remove extends Subcommand {
    @Parameters(arity = "1..*", paramLabel = "AWARD", description = "Their names.")
    List<String> names = new ArrayList<>();

    @Override
    public int run(Shell shell) {
      AllotClient client = shell.client();
      return forEach(
          shell,
          names,
          name -> {
            client.delete(path(name));
            shell.out().println(Printable.line("Removed award " + name));
          });
    }
  }
}
