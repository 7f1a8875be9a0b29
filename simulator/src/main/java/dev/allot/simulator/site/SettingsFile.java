package dev.allot.simulator.site;

import dev.allot.api.v1.Partition;
import dev.allot.client.apply.ApplyPlan;
import dev.allot.client.apply.Document;
import dev.allot.client.apply.LocalSettings;
import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.SiteDocuments;
import dev.allot.client.apply.YamlReader;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.imports.SlurmImport;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.site.SiteFile;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Settings as {@code allot apply} takes them, or Slurm's files as {@code allot import} turns them
 * into such.
 *
 * @param plans to be applied in turn
 * @param differences how many of Slurm's settings the import changed or left out
 */
record SettingsFile(String name, List<ApplyPlan> plans, int differences) {
  private static final Pattern DOCUMENTS = Pattern.compile("(?i).*\\.(ya?ml|json)");

  /** Slurm's files are imported together, and come before any documents. */
  static SettingsFile read(String name, List<Path> paths) {
    List<SiteFile> slurm = new ArrayList<>();
    List<ApplyPlan> plans = new ArrayList<>();
    for (Path path : paths) {
      SiteFile file = SiteFile.read(path, path.toString());
      if (DOCUMENTS.matcher(file.name()).matches() && !path.endsWith("topology.yaml")) {
        plans.add(plan(file.text(), file.name()));
      } else {
        slurm.add(file);
      }
    }
    if (slurm.isEmpty()) {
      return new SettingsFile(name, plans, 0);
    }
    ImportedSite site = SlurmImport.read(slurm);
    String documents = SiteDocuments.write(site);
    if (documents.isEmpty()) {
      throw new SyntaxException(
          slurm.getFirst().name()
              + " has none of Slurm's settings; if it has Allot's, end its name in .yaml");
    }
    plans.addFirst(plan(documents, "the import of " + slurm.getFirst().name()));
    return new SettingsFile(name, plans, site.report.differences().size());
  }

  private static ApplyPlan plan(String text, String name) {
    return new ApplyPlan(YamlReader.read(text, name, ZonedDateTime.now(ZoneId.systemDefault())));
  }

  void applyTo(LocalSettings settings) {
    plans.forEach(settings::apply);
  }

  /** The nodes whose capacity it gives. */
  Set<String> nodes() {
    return documents()
        .filter(one -> one.kind() == SettingKind.NODE && one.stated().contains("capacity"))
        .map(Document::name)
        .collect(Collectors.toSet());
  }

  /** Whether it sets up partitions, and does not merely change some. */
  boolean hasPartitions() {
    return documents()
        .anyMatch(one -> one.message() instanceof Partition made && !made.getNodes().isEmpty());
  }

  /** Whether it describes the same site again, and so is not a change to the other. */
  boolean replaces(SettingsFile site) {
    Set<String> theirs = site.nodes();
    return hasPartitions()
        && (theirs.isEmpty()
            ? documents()
                .anyMatch(one -> one.message() instanceof Partition made && made.getIsDefault())
            : !Collections.disjoint(theirs, nodes()));
  }

  private Stream<Document> documents() {
    return plans.stream().flatMap(plan -> plan.documents().stream());
  }
}
