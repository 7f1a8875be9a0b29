package dev.allot.cli.allot.cluster;

import dev.allot.api.v1.ListPartitionsResponse;
import dev.allot.api.v1.Partition;
import dev.allot.cli.allot.output.ListTable;
import dev.allot.cli.allot.output.ListingFormat;
import dev.allot.cli.allot.output.OutputFormat;
import dev.allot.cli.allot.output.SettingText;
import dev.allot.cli.allot.parsing.ChangedFields;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.apply.SettingKind;
import dev.allot.slurm.Printable;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "List the partitions, or change them.",
    subcommands = {
      PartitionsCommand.Create.class,
      PartitionsCommand.Update.class,
      PartitionsCommand.Delete.class
    },
    footer = {
      "  allot partitions",
      "  allot partitions create debug --nodes 'n[1-2]' --max-time 30"
    })
public final class PartitionsCommand extends Subcommand {
  @Mixin ListingFormat listingFormat = new ListingFormat();

  @Override
  public int run(Shell shell) {
    ListPartitionsResponse partitions = shell.client().partitions();
    listingFormat.print(
        shell,
        partitions,
        SettingKind.PARTITION,
        partitions.getPartitionsList(),
        () -> table(partitions.getPartitionsList()));
    return 0;
  }

  private static String table(List<Partition> partitions) {
    return new ListTable<>(partitions)
        .column("PARTITION", Partition::getName)
        .column("DEFAULT", partition -> partition.getIsDefault() ? "yes" : "no")
        .column("DEFAULT TIME", PartitionsCommand::defaultTime)
        .column("MAX TIME", PartitionsCommand::maxTime)
        .column("MEMORY PER CPU", PartitionsCommand::defaultMemory)
        .column("TIER", partition -> partition.getRank().getTier())
        .column("PAUSED", partition -> partition.getPaused() ? "yes" : "no")
        .column(
            "BILLING",
            partition -> partition.hasBilling() ? SettingText.billing(partition.getBilling()) : "-")
        .column("OPEN TO", partition -> SettingText.access(partition.getAccess(), "all"))
        .column(
            "NODES",
            partition ->
                partition.getNodes()
                    + (partition.getManager().isEmpty() ? "" : " of " + partition.getManager()))
        .render();
  }

  private static String defaultTime(Partition partition) {
    return partition.hasDefaultTime()
        ? TimeSpans.compact(partition.getDefaultTime().getSeconds())
        : maxTime(partition);
  }

  private static String maxTime(Partition partition) {
    return partition.hasMaxTime()
        ? TimeSpans.compact(partition.getMaxTime().getSeconds())
        : "unlimited";
  }

  private static String defaultMemory(Partition partition) {
    long mib = partition.getDefaultMemoryPerCpuMib();
    return mib == 0 ? "-" : Memory.format(mib);
  }

  /** The options that create and update share. */
  abstract static class Edit extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "The partition's name.")
    String name = "";

    @Option(names = "--nodes", paramLabel = "HOSTS", description = "A host list, or ALL.")
    @Nullable String nodes;

    @Option(
        names = "--manager",
        paramLabel = "NAME",
        description = "The other resource manager that runs its jobs; '' for none.")
    @Nullable String manager;

    @Option(
        names = "--default",
        negatable = true,
        description = "Whether jobs that name no partition go here.")
    @Nullable Boolean isDefault;

    @Option(
        names = "--default-time",
        paramLabel = "TIME",
        description = "The limit of a job that gives none; 0 means --max-time.")
    @Nullable String defaultTime;

    @Option(
        names = "--max-time",
        paramLabel = "TIME",
        description = "The longest limit: 90m, 2h, 7d, MINUTES, HH:MM:SS, DAYS-HH:MM or UNLIMITED.")
    @Nullable String maxTime;

    @Option(
        names = "--default-mem-per-cpu",
        paramLabel = "SIZE",
        description = "The memory of a job that asks for none.")
    @Nullable String memory;

    @Mixin OutputFormat output = new OutputFormat();

    abstract Partition save(AllotClient client, Partition partition, ChangedFields changes);

    @Override
    public final int run(Shell shell) {
      Partition.Builder partition = Partition.newBuilder().setName(name);
      ChangedFields changes =
          new ChangedFields()
              .set("nodes", nodes, partition::setNodes)
              .set("manager", manager, partition::setManager)
              .set("is_default", isDefault, partition::setIsDefault)
              .limit("default_time", defaultTime, partition::setDefaultTime)
              .limit("max_time", maxTime, partition::setMaxTime)
              .set(
                  "default_memory_per_cpu_mib",
                  memory,
                  size -> partition.setDefaultMemoryPerCpuMib(Memory.parseMib(size)));
      Partition saved = save(shell.client(), partition.build(), changes);
      output.print(shell, saved, () -> table(List.of(saved)));
      return 0;
    }
  }

  @Command(
      name = "create",
      description = "Add a partition.",
      footer = "  allot partitions create long --nodes ALL --max-time 7-0")
  static final class Create extends Edit {
    @Override
    Partition save(AllotClient client, Partition partition, ChangedFields changes) {
      return client.create(SettingKind.PARTITION.path(), partition);
    }
  }

  @Command(
      name = "update",
      description = "Change a partition; running jobs stay as they are.",
      footer = "  allot partitions update batch --default-time 1:00:00")
  static final class Update extends Edit {
    @Override
    Partition save(AllotClient client, Partition partition, ChangedFields changes) {
      return client.update(
          AllotClient.path(SettingKind.PARTITION.path(), name),
          partition,
          changes.mask().getPathsList());
    }
  }

  @Command(
      name = "delete",
      description = "Remove a partition that has no pending or running jobs.",
      footer = "  allot partitions delete debug")
  static final class Delete extends Subcommand {
    @Parameters(paramLabel = "NAME", description = "The partition's name.")
    String name = "";

    @Override
    public int run(Shell shell) {
      shell.client().delete(AllotClient.path(SettingKind.PARTITION.path(), name));
      shell.out().println(Printable.line("Deleted partition " + name));
      return 0;
    }
  }
}
