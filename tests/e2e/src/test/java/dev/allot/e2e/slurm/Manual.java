package dev.allot.e2e.slurm;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** The names that a manual page of the installed Slurm lists. */
final class Manual {
  private static final Pattern ENTRY = Pattern.compile("(?m)^\\.TP.*\\n(.*)");
  private final String page;

  Manual(String command) {
    Path file = Path.of(System.getenv("REAL_SLURM"), "usr/share/man/man1", command + ".1.gz");
    try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
      page =
          new String(in.readAllBytes(), StandardCharsets.UTF_8)
              .replaceAll("\\\\f[BRIP23]|\\\\(?=[-_])", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Long names, without their dashes. */
  List<String> options() {
    return names(section("OPTIONS").filter(entry -> entry.startsWith("-")), "--([\\w-]+)");
  }

  List<String> variables() {
    return names(section("(INPUT )?ENVIRONMENT VARIABLES"), "\\b(S[A-Z]+_[A-Z0-9_]+)");
  }

  /** What --format takes after a percent sign. */
  List<String> letters() {
    return names(section("OPTIONS"), "^%([a-zA-Z])\\s*$");
  }

  /** The words that are listed from one entry of the options to another, both included. */
  List<String> fields(String first, String last) {
    List<String> all =
        section("OPTIONS")
            .flatMap(entry -> names(Stream.of(entry), "^([A-Za-z][\\w-]{2,})").stream())
            .toList();
    return all.subList(all.indexOf(first), all.indexOf(last) + 1).stream().distinct().toList();
  }

  /** The keys of scontrol update for JOBS, NODES, PARTITIONS or RESERVATIONS. */
  List<String> keys(String kind) {
    return names(
        section(kind + " - SPECIFICATIONS FOR [A-Z, ]*UPDATE.*"), "^I?([A-Z][A-Za-z]+)\\[?=");
  }

  private Stream<String> section(String title) {
    return Stream.of(page.split("(?m)^\\.SH \"?"))
        .filter(
            section ->
                section.lines().findFirst().orElse("").replace("\"", "").strip().matches(title))
        .flatMap(section -> ENTRY.matcher(section).results())
        .map(entry -> entry.group(1));
  }

  private static List<String> names(Stream<String> entries, String pattern) {
    Pattern name = Pattern.compile(pattern);
    return entries
        .flatMap(entry -> name.matcher(entry).results())
        .map(found -> found.group(1))
        .distinct()
        .toList();
  }
}
