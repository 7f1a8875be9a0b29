package dev.allot.cli.allot.config;

import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.client.apply.ApplyPlan;
import dev.allot.client.apply.Document;
import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.YamlReader;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Create or change settings from YAML or JSON documents. What they leave out stays.",
      "Each has a kind (Partition, Qos, Reservation, Policy, Topology, Node, Account, Award, Programme, User or RecentUsage) and that resource's fields, or is a custom resource. All are checked before any is sent."
    },
    footer = {
      "  allot apply -f site.yaml",
      "  echo '{kind: Qos, name: high, rank: {priority: 10}}' | allot apply -f -"
    })
public final class ApplyCommand extends Subcommand {
  @Option(
      names = {"-f", "--file"},
      required = true,
      paramLabel = "FILE",
      description = "The file, or - for standard input; may be repeated.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--kind",
      split = ",",
      paramLabel = "KIND",
      description = "Only the documents of these kinds.")
  List<String> kinds = new ArrayList<>();

  @Option(names = "--replace", description = "Put what a document leaves out back to its default.")
  boolean replace;

  @Option(names = "--dry-run", description = "Only show each value before and after.")
  boolean dryRun;

  @Override
  public int run(Shell shell) {
    List<Document> documents = new ArrayList<>();
    for (String file : files) {
      documents.addAll(
          YamlReader.read(TextFiles.settings(file, shell), TextFiles.name(file), shell.now()));
    }
    List<SettingKind> wanted = kinds.stream().map(SettingKind::named).toList();
    documents.removeIf(document -> !wanted.isEmpty() && !wanted.contains(document.kind()));
    ApplyPlan plan = replace ? ApplyPlan.replacing(documents) : new ApplyPlan(documents);
    if (dryRun) {
      plan.preview(
          shell.client(),
          outcome -> outcome.previewLines().forEach(shell.out()::println),
          shell::warn);
    } else {
      plan.apply(
          shell.client(),
          outcome -> outcome.doneLines().forEach(shell.out()::println),
          shell::warn);
    }
    return 0;
  }
}
