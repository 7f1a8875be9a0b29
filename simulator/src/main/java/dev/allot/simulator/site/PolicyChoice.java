package dev.allot.simulator.site;

import static java.util.Objects.requireNonNull;

import dev.allot.client.apply.LocalSettings;
import dev.allot.simulator.replay.NamedPolicy;
import dev.allot.simulator.workload.ReplayException;
import dev.allot.slurm.Printable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One value of {@code --policy}, with the settings that it comes to.
 *
 * @param label its heading in tables, which needs no quoting in a CSV file
 * @param source the files that its settings come from, as an error names them
 * @param order present for a named policy, which replaces the order of the queue in the settings
 * @param notes what the report must say of how the settings were made
 */
public record PolicyChoice(
    String label,
    String source,
    LocalSettings settings,
    Optional<NamedPolicy> order,
    List<String> notes) {
  /** As many as the plots have colours. */
  private static final int MAX_POLICIES = 8;

  /**
   * The policies to compare.
   *
   * @param anyFile whether any of them comes from a file
   * @param hasSite whether they share a site's nodes or partitions
   */
  public record All(List<PolicyChoice> choices, boolean anyFile, boolean hasSite) {}

  /** Without site files, the site is the first policy that describes nodes or else partitions. */
  public static All read(List<String> values, List<Path> siteFiles) {
    List<String> given =
        values.stream()
            .map(one -> named(one).map(NamedPolicy::toString).orElse(one))
            .distinct()
            .toList();
    if (given.size() > MAX_POLICIES) {
      throw new ReplayException("--policy takes at most " + MAX_POLICIES + " policies at once.");
    }
    Map<String, String> labels = labels(given);
    SequencedMap<String, SettingsFile> files = new LinkedHashMap<>();
    for (String value : given) {
      if (named(value).isEmpty()) {
        files.put(
            value, SettingsFile.read(requireNonNull(labels.get(value)), List.of(file(value))));
      }
    }
    Optional<SettingsFile> site =
        siteFiles.isEmpty()
            ? files.values().stream()
                .filter(file -> !file.nodes().isEmpty())
                .findFirst()
                .or(() -> files.values().stream().filter(SettingsFile::hasPartitions).findFirst())
            : Optional.of(SettingsFile.read(label(siteFiles.getFirst().toString()), siteFiles));
    return new All(
        given.stream()
            .map(one -> of(requireNonNull(labels.get(one)), files.get(one), named(one), site))
            .toList(),
        site.isPresent() || !files.isEmpty(),
        site.isPresent());
  }

  /** The files among some values of {@code --policy}. */
  public static List<Path> files(List<String> values) {
    return values.stream().filter(one -> named(one).isEmpty()).map(PolicyChoice::file).toList();
  }

  private static PolicyChoice of(
      String label,
      @Nullable SettingsFile own,
      Optional<NamedPolicy> order,
      Optional<SettingsFile> site) {
    Optional<SettingsFile> base =
        site.filter(one -> own == null || !(own.equals(one) || own.replaces(one)));
    LocalSettings settings = SitePolicy.firstSettings();
    List<String> notes = new ArrayList<>();
    base.ifPresent(
        one ->
            notes.add(
                own == null
                    ? "the settings of " + one.name() + ", with another order of the queue."
                    : "applied on top of " + one.name() + "."));
    List<SettingsFile> files = Stream.concat(base.stream(), Stream.ofNullable(own)).toList();
    for (SettingsFile file : files) {
      file.applyTo(settings);
      if (file.differences() > 0) {
        notes.add(
            "Slurm's settings that the import changes or leaves out (%,d) are listed by \"allot import slurm\"."
                .formatted(file.differences()));
      }
    }
    String source = files.stream().map(SettingsFile::name).collect(Collectors.joining(" with "));
    return new PolicyChoice(label, files.isEmpty() ? label : source, settings, order, notes);
  }

  private static Optional<NamedPolicy> named(String value) {
    return Stream.of(NamedPolicy.values())
        .filter(one -> one.toString().equalsIgnoreCase(value))
        .findFirst();
  }

  private static Path file(String value) {
    if (value.isEmpty() || value.indexOf('\0') >= 0 || !Files.exists(Path.of(value))) {
      throw new ReplayException(
          "--policy %s is neither a file nor one of %s."
              .formatted(
                  Printable.line(value),
                  Stream.of(NamedPolicy.values())
                      .map(NamedPolicy::toString)
                      .collect(Collectors.joining(", "))));
    }
    return Path.of(value);
  }

  /** Files of the same name in different folders are numbered. */
  private static Map<String, String> labels(List<String> values) {
    Map<String, String> labels = new HashMap<>();
    for (String value : values) {
      String label = label(value);
      for (int number = 2; labels.containsValue(label); number++) {
        label = label(value) + "#" + number;
      }
      labels.put(value, label);
    }
    return labels;
  }

  private static String label(String path) {
    return path.substring(path.lastIndexOf('/') + 1).replaceAll("^-|[^\\p{L}\\p{N}._-]", "_");
  }
}
