package dev.allot.cli.allot.awards;

import dev.allot.api.v1.Award;
import dev.allot.api.v1.PriorUsage;
import dev.allot.cli.allot.accounts.AccountCommand;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.parsing.ChangedFields;
import dev.allot.cli.allot.parsing.KeyValueList;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.SyntaxException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that "allot award add" and "allot award set" share. */
abstract class AwardEditCommand extends Subcommand {
  @Mixin StartOptions start = new StartOptions();

  @Option(
      names = "--end",
      paramLabel = "DATE",
      description = "The last day; by default it lasts a year.")
  @Nullable String end;

  @Option(
      names = "--core-years",
      paramLabel = "N",
      description = "For jobs without GPUs, over the whole period.")
  @Nullable String coreYears;

  @Option(
      names = "--rgu-years",
      paramLabel = "N",
      description = "For jobs with GPUs, in reference GPU units.")
  @Nullable String rguYears;

  @Option(names = "--gpu-years", paramLabel = "N", description = "Instead of --rgu-years.")
  @Nullable String gpuYears;

  @Option(
      names = "--gpu-type",
      paramLabel = "TYPE",
      description = "The GPU that --gpu-years counts, such as h100.")
  @Nullable String gpuType;

  @Option(
      names = "--storage",
      paramLabel = "QUOTAS",
      description =
          "Such as project=250TB:500000,nearline=1PB; after the colon, files. The others stay, and project= removes one.")
  @Nullable String storage;

  @Option(
      names = "--cloud",
      paramLabel = "QUOTAS",
      description = "Such as vcpus=64,memory=256G,gpus=1,volumes=5TB,instances=8.")
  @Nullable String cloud;

  @Option(
      names = "--prior",
      paramLabel = "USAGE",
      description =
          "Used under another system, such as core-years=310,rgu-years=4,through=2027-09-30.")
  @Nullable String prior;

  @Option(names = "--note", paramLabel = "TEXT", description = "Anything to remember.")
  @Nullable String note;

  @Mixin OutputFormat output = new OutputFormat();

  /** The present award is read only if a part of a setting is to change and the rest to stay. */
  final ChangedFields fill(Award.Builder award, Supplier<Award> present) {
    if (rguYears != null && gpuYears != null) {
      throw new SyntaxException("--rgu-years and --gpu-years each give the GPU award; keep one");
    }
    return new ChangedFields()
        .text("start_date", start.date(), award::setStartDate)
        .text("end_date", end, award::setEndDate)
        .text("core_years", coreYears, text -> award.setCoreYears(KeyValueList.number(text)))
        .text("rgu_years", rguYears, text -> award.setRguYears(KeyValueList.number(text)))
        .text("gpu_years", gpuYears, text -> award.setGpuYears(KeyValueList.number(text)))
        .text("gpu_type", gpuType, award::setGpuType)
        .text(
            "storage",
            storage,
            text -> award.putAllStorage(KeyValueList.storage(text, present.get().getStorageMap())))
        .text(
            "cloud",
            cloud,
            text -> award.setCloud(KeyValueList.cloud(text, present.get().getCloud())))
        .text(
            "prior_usage",
            prior,
            text -> award.setPriorUsage(priorUsage(text, present.get().getPriorUsage())))
        .text("note", note, award::setNote);
  }

  private static PriorUsage priorUsage(String text, PriorUsage present) {
    // A new amount is of today unless it says otherwise.
    PriorUsage.Builder usage = present.toBuilder().clearThroughDate();
    KeyValueList.parse(text)
        .forEach(
            (name, value) -> {
              switch (name) {
                case "core-years" -> usage.setCoreYears(KeyValueList.number(value));
                case "rgu-years" -> usage.setRguYears(KeyValueList.number(value));
                case "through" -> usage.setThroughDate(value);
                default -> throw KeyValueList.unknown(name, "core-years, rgu-years or through");
              }
            });
    return usage.build();
  }

  @Command(
      name = "add",
      description = "Give an account an award.",
      footer =
          "  allot award add rrg-climate --year 2027 --core-years 1200 --storage project=250TB")
  static final class Add extends AwardEditCommand {
    @Parameters(paramLabel = "ACCOUNT", description = "The account's name.")
    String account = "";

    @Option(
        names = "--name",
        paramLabel = "NAME",
        description = "The award's name; ACCOUNT-YEAR by default.")
    String name = "";

    @Override
    public int run(Shell shell) {
      if (start.date() == null) {
        throw new SyntaxException("say when it begins, with --start or --year");
      }
      Award.Builder award =
          Award.newBuilder().setAccount(AccountCommand.lowered(account)).setName(name);
      fill(award, Award::getDefaultInstance);
      return AwardCommand.print(
          shell, output, shell.client().create(SettingKind.AWARD.path(), award.build()));
    }
  }

  @Command(
      name = "set",
      description = "Correct an award for its whole period. An empty value clears a setting.",
      footer = "  allot award set rrg-climate-2027 --prior core-years=310")
  static final class Correct extends AwardEditCommand {
    @Parameters(paramLabel = "AWARD", description = "The award's name.")
    String name = "";

    @Override
    public int run(Shell shell) {
      Award.Builder award = Award.newBuilder();
      List<String> paths =
          fill(award, () -> shell.client().get(AwardCommand.path(name), Award.getDefaultInstance()))
              .mask()
              .getPathsList();
      return AwardCommand.print(
          shell, output, shell.client().update(AwardCommand.path(name), award.build(), paths));
    }
  }
}
