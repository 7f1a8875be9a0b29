package dev.allot.cli.allot.config.moab;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportReport;
import dev.allot.slurm.site.SiteFile;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Turns the RMCFG lines of a moab.cfg into the node service's settings. */
public final class MoabImport {
  private static final int MAX_NAME = 32;

  private final ImportReport report;
  private final Map<String, MoabManager> managers = new LinkedHashMap<>();
  private final Map<String, String> fences = new HashMap<>();
  private String tools = "tools";
  private String pollInterval = "";

  private MoabImport(ImportReport report) {
    this.report = report;
  }

  /**
   * Gives the tree of settings, which is empty if no manager can be carried over.
   *
   * @param home Moab's home folder, which $HOME stands for
   */
  public static Map<String, Object> read(SiteFile file, String home, ImportReport report) {
    MoabImport reader = new MoabImport(report);
    MoabLine.read(file).forEach(reader::take);
    return reader.settings(new MoabValues(home, reader.tools), file.name());
  }

  /** No value of another parameter is reported, as some are keys. */
  private void take(MoabLine line) {
    String index = line.index().toLowerCase(Locale.ROOT);
    String value = line.rest().replaceFirst("^=\\s*", "");
    try {
      switch (line.parameter()) {
        case "RMCFG" -> {
          if (index.isEmpty()) {
            throw new SyntaxException("it names no manager; write RMCFG[NAME]");
          }
          managers.computeIfAbsent(index, _ -> new MoabManager(line, report)).add(line);
        }
        case "TOOLSDIR" -> tools = value.replaceAll("^[\"']|[\"']$", "");
        case "RMPOLLINTERVAL" ->
            pollInterval =
                MoabManager.pollInterval(
                    new MoabLine.Attribute(line.place(), line.parameter(), value), report);
        case "RSVPROFILE" -> {
          line.attributes().stream()
              .filter(one -> one.name().equals("DURATION"))
              .forEach(one -> fences.put(index, one.value()));
          report.differs(
              line.place(),
              "RSVPROFILE gives only its DURATION, as the fence-time of managers that name it");
        }
        case "#INCLUDE" ->
            throw new SyntaxException(
                "other files are not read; join them with cat, and import that");
        default -> throw new SyntaxException("only resource managers are imported");
      }
    } catch (SyntaxException e) {
      report.differs(
          line.place(),
          SyntaxException.quote(line.parameter()) + " is left out: " + e.getMessage());
    }
  }

  private Map<String, Object> settings(MoabValues values, String file) {
    Map<String, Object> converted = new LinkedHashMap<>();
    SortedSet<String> policies = new TreeSet<>();
    managers.forEach(
        (given, manager) -> {
          Map<String, Object> settings = manager.convert(values, fences);
          if (settings.isEmpty()) {
            return;
          }
          if (!pollInterval.isEmpty()) {
            settings.putIfAbsent("poll-interval", pollInterval);
          }
          String name = name(given, converted.keySet());
          if (!name.equals(given)) {
            manager.note(
                "is named " + name + ": a name has up to 32 small letters, digits and hyphens");
          }
          converted.put(name, settings);
          policies.add(manager.statePolicy());
        });
    policies.remove("");
    Map<String, Object> allot = new LinkedHashMap<>();
    if (!policies.isEmpty()) {
      allot.put("manager-state-policy", policies.size() > 1 ? "pessimistic" : policies.first());
    }
    if (policies.size() > 1) {
      report.differs(
          file,
          "NODESTATEPOLICY is one setting for all managers; as they differ, it is pessimistic");
    }
    allot.put("managers", converted);
    return converted.isEmpty() ? Map.of() : Map.of("allot", allot);
  }

  /** Spring's settings do not tell names apart by their hyphens. */
  private static String name(String given, Set<String> taken) {
    String plain = given.replaceAll("[^a-z0-9]+", "-").replaceFirst("^(?![a-z])", "rm");
    String name = plain.substring(0, Math.min(plain.length(), MAX_NAME));
    Set<String> bare = taken.stream().map(one -> one.replace("-", "")).collect(Collectors.toSet());
    for (int copy = 2; bare.contains(name.replace("-", "")); copy++) {
      String suffix = "-" + copy;
      name = plain.substring(0, Math.min(plain.length(), MAX_NAME - suffix.length())) + suffix;
    }
    return name;
  }
}
