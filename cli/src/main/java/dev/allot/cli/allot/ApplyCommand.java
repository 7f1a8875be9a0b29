package dev.allot.cli.allot;

import dev.allot.cli.documents.Document;
import dev.allot.cli.documents.Plan;
import dev.allot.cli.documents.YamlReader;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Create or replace settings from YAML or JSON documents.",
      "Each has a kind (Partition, Qos, Reservation, Policy, Topology, Node, Account, Award, Programme, User or RecentUsage) and that resource's fields, or is a custom resource. All are checked before any is sent."
    },
    footer = {
      "  allot apply -f site.yaml",
      "  echo '{kind: Qos, name: high, rank: {priority: 10}}' | allot apply -f -"
    })
final class ApplyCommand extends Subcommand {
  @Option(
      names = {"-f", "--file"},
      required = true,
      paramLabel = "FILE",
      description = "The file, or - for standard input; may be repeated.")
  List<String> files = new ArrayList<>();

  @Option(names = "--dry-run", description = "Only read and check the files.")
  boolean dryRun;

  @Override
  int run(Shell shell) {
    List<Document> documents = new ArrayList<>();
    for (String file : files) {
      documents.addAll(
          YamlReader.read(TextFiles.settings(file, shell), TextFiles.name(file), shell.now()));
    }
    Plan plan = new Plan(documents);
    if (dryRun) {
      plan.documents()
          .forEach(
              document ->
                  shell
                      .out()
                      .println(
                          (document.ensure() == Document.Ensure.ABSENT
                                  ? "Would delete "
                                  : "Would set ")
                              + document.title()));
    } else {
      plan.apply(shell);
    }
    return 0;
  }
}
