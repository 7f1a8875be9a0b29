package dev.allot.cli.allot.awards;

import com.google.protobuf.FieldMask;
import dev.allot.api.v1.Programme;
import dev.allot.cli.allot.output.Cell;
import dev.allot.cli.allot.output.ListingFormat;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.Table;
import dev.allot.cli.allot.parsing.ChangedFields;
import dev.allot.cli.allot.parsing.KeyValueList;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Show the site's rules for awards and charges, or change them.",
    subcommands = ProgrammeCommand.Change.class,
    footer = {"  allot programme", "  allot programme set --time-zone America/Toronto"})
public final class ProgrammeCommand extends Subcommand {
  static final String PRICING =
      "an administrator gives one with \"allot programme set --rgus TYPE=N\" or --default-rgus";

  @Mixin ListingFormat listingFormat = new ListingFormat();

  @Override
  public int run(Shell shell) {
    Programme programme =
        shell.client().get(SettingKind.PROGRAMME.path(), Programme.getDefaultInstance());
    listingFormat.print(
        shell, programme, SettingKind.PROGRAMME, List.of(programme), () -> facts(programme));
    return 0;
  }

  private static String facts(Programme programme) {
    return new Table()
        .add("Time zone", programme.getTimeZone())
        .add("Half-life", TimeSpans.compact(programme.getHalfLife().getSeconds()))
        .add("One core", Memory.format(programme.getMemoryMibPerCore()) + " of memory")
        .add(
            "One RGU",
            Cell.of(programme.getCoresPerRgu())
                + " cores, or "
                + Memory.format(programme.getMemoryMibPerRgu())
                + " of memory")
        .add(
            "RGUs by GPU",
            new TreeMap<>(programme.getRgusMap())
                .entrySet().stream()
                    .map(type -> type.getKey() + "=" + Cell.of(type.getValue()))
                    .collect(Collectors.joining(" ")))
        .add(
            "RGUs of others",
            programme.hasDefaultRgus()
                ? Cell.of(programme.getDefaultRgus())
                : "none: they are charged once they have a value")
        .add("Cores to award", capacity(programme.getCores()))
        .add("RGUs to award", capacity(programme.getTotalRgus()))
        .render();
  }

  private static String capacity(double amount) {
    return amount == 0 ? "those of the nodes" : Cell.of(amount).shown();
  }

  @Command(
      name = "set",
      description =
          "Change the rules. An empty value restores a default; charges already made stay.",
      footer = "  allot programme set --half-life 14-0 --rgus l40s=5.2")
  static final class Change extends Subcommand {
    @Option(
        names = "--time-zone",
        paramLabel = "ZONE",
        description = "Where awards begin and end at midnight, such as America/Toronto.")
    @Nullable String zone;

    @Option(
        names = "--half-life",
        paramLabel = "TIME",
        description = "How soon usage counts half, such as 7d or 7-0.")
    @Nullable String halfLife;

    @Option(
        names = "--mem-per-core",
        paramLabel = "SIZE",
        description = "The memory that counts as one core.")
    @Nullable String memoryPerCore;

    @Option(
        names = "--cores-per-rgu",
        paramLabel = "N",
        description = "The cores that count as one RGU.")
    @Nullable String coresPerRgu;

    @Option(
        names = "--mem-per-rgu",
        paramLabel = "SIZE",
        description = "The memory that counts as one RGU.")
    @Nullable String memoryPerRgu;

    @Option(
        names = "--rgus",
        paramLabel = "TYPE=N,...",
        description = "The RGUs of these types of GPU; the others stay.")
    @Nullable String rgus;

    @Option(
        names = "--default-rgus",
        paramLabel = "N",
        description = "The RGUs of a GPU of any other type, or of none.")
    @Nullable String defaultRgus;

    @Option(
        names = "--cores",
        paramLabel = "N",
        description = "The cores that there are to award; 0 for those of the nodes.")
    @Nullable String cores;

    @Option(names = "--total-rgus", paramLabel = "N", description = "The same for RGUs.")
    @Nullable String totalRgus;

    @Mixin OutputFormat output = new OutputFormat();

    @Override
    public int run(Shell shell) {
      AllotClient client = shell.client();
      Programme.Builder programme = Programme.newBuilder();
      FieldMask mask =
          new ChangedFields()
              .text("time_zone", zone, programme::setTimeZone)
              .text(
                  "half_life",
                  halfLife,
                  text -> programme.setHalfLife(TimeSpans.message(TimeSpans.parseWithUnits(text))))
              .text(
                  "memory_mib_per_core",
                  memoryPerCore,
                  text -> programme.setMemoryMibPerCore(Memory.parseMib(text)))
              .text(
                  "cores_per_rgu",
                  coresPerRgu,
                  text -> programme.setCoresPerRgu(KeyValueList.number(text)))
              .text(
                  "memory_mib_per_rgu",
                  memoryPerRgu,
                  text -> programme.setMemoryMibPerRgu(Memory.parseMib(text)))
              .text(
                  "rgus",
                  rgus,
                  text -> {
                    programme.putAllRgus(
                        client
                            .get(SettingKind.PROGRAMME.path(), Programme.getDefaultInstance())
                            .getRgusMap());
                    KeyValueList.parse(text)
                        .forEach(
                            (type, value) -> programme.putRgus(type, KeyValueList.number(value)));
                  })
              .text(
                  "default_rgus",
                  defaultRgus,
                  text -> programme.setDefaultRgus(KeyValueList.number(text)))
              .text("cores", cores, text -> programme.setCores(KeyValueList.number(text)))
              .text(
                  "total_rgus",
                  totalRgus,
                  text -> programme.setTotalRgus(KeyValueList.number(text)))
              .mask();
      Programme saved =
          client.update(SettingKind.PROGRAMME.path(), programme.build(), mask.getPathsList());
      output.print(shell, saved, () -> facts(saved));
      return 0;
    }
  }
}
