package dev.allot.cli.allot.config;

import dev.allot.cli.allot.config.moab.MoabImport;
import dev.allot.cli.allot.parsing.Subcommand;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.client.apply.SiteDocuments;
import dev.allot.client.apply.YamlWriter;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.imports.SlurmImport;
import dev.allot.slurm.site.ImportReport;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteFile;
import dev.allot.slurm.site.SiteNode;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Turn another scheduler's files into Allot's settings, as YAML, or take in its past jobs.",
    subcommands = {ImportCommand.Slurm.class, ImportCommand.Moab.class, ImportJobsCommand.class},
    footer = "  allot import slurm /etc/slurm/slurm.conf > site.yaml")
public final class ImportCommand extends Subcommand {
  @Override
  public int run(Shell shell) {
    throw new SyntaxException(
        "say whose files they are: " + String.join(" or ", spec.subcommands().keySet()));
  }

  private static SiteFile source(String file, Shell shell) {
    try {
      return file.equals("-")
          ? SiteFile.read(shell.in(), shell.directory().resolve(file), TextFiles.name(file))
          : SiteFile.read(shell.directory().resolve(file), file);
    } catch (IOException | InvalidPathException e) {
      throw new SyntaxException("cannot read " + TextFiles.name(file) + ": " + e.getMessage());
    }
  }

  private static int print(ImportedSite site, Shell shell) {
    String yaml = SiteDocuments.write(site);
    shell.out().print(yaml);
    shell.out().flush();
    section(shell, "Not carried over, or changed", site.report.differences());
    section(shell, "Not needed", site.report.needless());
    List<String> agents = new ArrayList<>();
    site.nodesBy(SiteNode::agentOptions)
        .forEach((options, nodes) -> agents.add(nodes + ": " + options));
    if (!site.agentOptions.isEmpty()) {
      agents.add("every node: " + String.join(" ", site.agentOptions));
    }
    section(shell, "Options for the nodes' agents", agents);
    if (yaml.isEmpty() && site.nodes.isEmpty()) {
      throw new SyntaxException(
          "nothing in the files can be carried over; check that they are the right ones, and not empty");
    }
    return 0;
  }

  private static void section(Shell shell, String title, List<String> lines) {
    if (!lines.isEmpty()) {
      shell.err().println(title + ":");
      lines.forEach(line -> shell.err().println("  " + line));
    }
  }

  @Command(
      name = "slurm",
      description = {
        "Print a Slurm site as YAML, and on standard error what is not carried over. Needs no server.",
        "topology.yaml or topology.conf, and gres.conf, are found beside slurm.conf."
      },
      footer = {
        "  allot import slurm /etc/slurm/slurm.conf | allot apply -f -",
        "  sshare -a -P | allot import slurm slurm.conf accounts.cfg - > site.yaml"
      })
  static final class Slurm extends Subcommand {
    @Parameters(
        arity = "1..*",
        paramLabel = "FILE",
        description =
            "slurm.conf, topology.conf or .yaml, gres.conf, a sacctmgr dump or script, or the output of sshare -a -P, in any order; - for standard input.")
    List<String> files = new ArrayList<>();

    @Override
    public int run(Shell shell) {
      return print(
          SlurmImport.read(files.stream().map(file -> source(file, shell)).toList()), shell);
    }
  }

  @Command(
      name = "moab",
      description =
          "Print the resource managers of a moab.cfg as the node service's settings, and on standard error what is not carried over. Needs no server.",
      footer = "  allot import moab /opt/moab/etc/moab.cfg > managers.yaml")
  static final class Moab extends Subcommand {
    @Parameters(paramLabel = "FILE", description = "moab.cfg; - for standard input.")
    String file = "";

    @Option(
        names = "--home",
        paramLabel = "FOLDER",
        description = "Moab's home, for $HOME and $TOOLSDIR (/opt/moab).")
    String home = "/opt/moab";

    @Override
    public int run(Shell shell) {
      if (!home.matches("/[^\\s$]*")) {
        throw new SyntaxException(
            "--home must be an absolute path without spaces, such as /opt/moab");
      }
      ImportReport report = new ImportReport();
      Map<String, Object> settings =
          MoabImport.read(source(file, shell), home.replaceFirst("(?<=.)/+$", ""), report);
      if (!settings.isEmpty()) {
        shell.out().print(YamlWriter.tree(settings));
        shell.out().flush();
      }
      section(shell, "Not carried over, or changed", report.differences());
      section(shell, "Not needed", report.needless());
      if (settings.isEmpty()) {
        throw new SyntaxException(
            "no manager can be carried over; check that the file has RMCFG lines of TYPE=NATIVE");
      }
      return 0;
    }
  }
}
