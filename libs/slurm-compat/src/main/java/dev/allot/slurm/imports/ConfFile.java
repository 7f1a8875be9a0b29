package dev.allot.slurm.imports;

import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.SiteFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

/** Parses a file in the syntax of slurm.conf into lines, following its Include lines. */
final class ConfFile {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_INCLUDES = 1000;
  private static final Pattern INCLUDE = Pattern.compile("(?is)\\h*+include\\h++(?!=)(.+)");
  private static final Pattern COMMENT = Pattern.compile("(?<!\\\\)#");
  private static final Pattern PAIR =
      Pattern.compile("\\h*+([\\w.]++)\\h*+=\\h*+(?:\"([^\"]*+)\"|(?!\")(\\H*+))(?:\\h++|$)");

  /** Each has at least one pair. */
  final List<List<ConfEntry>> lines = new ArrayList<>();

  final Set<Path> included = new HashSet<>();

  /** Includes with a wildcard that found nothing. */
  final List<ConfEntry> unmatched = new ArrayList<>();

  private final SiteFile top;
  private final Deque<Path> open = new ArrayDeque<>();
  private String cluster = "";
  private int includes;
  private long characters;

  ConfFile(SiteFile top) {
    this.top = top;
    read(top);
  }

  private void read(SiteFile file) {
    open.push(file.path());
    characters += file.text().length();
    if (characters > SiteFile.MAX_BYTES) {
      throw new SyntaxException(
          top.name() + " and its includes are larger than 16 MiB; fold their names into ranges");
    }
    StringBuilder joined = new StringBuilder();
    int number = 0;
    int first = 1;
    for (String raw : file.text().lines().toList()) {
      number++;
      String line =
          COMMENT.split(raw, 2)[0].replace("\\#", "#").replace('\u00a0', ' ').stripTrailing();
      boolean inList = !joined.isEmpty() && joined.charAt(joined.length() - 1) == ',';
      joined.append(inList ? line.stripLeading() : line);
      if (line.endsWith("\\")) {
        joined.setLength(joined.length() - 1);
      } else {
        statement(joined.toString().strip(), file, file.place(first));
        joined.setLength(0);
        first = number + 1;
      }
    }
    statement(joined.toString().strip(), file, file.place(first));
    open.pop();
  }

  private void statement(String text, SiteFile file, String place) {
    Matcher include = INCLUDE.matcher(text);
    if (include.matches()) {
      include(include.group(1).replace("\"", "").replace("%c", cluster), file, place);
      return;
    }
    List<ConfEntry> pairs = new ArrayList<>();
    Matcher match = PAIR.matcher(text);
    for (int at = 0; at < text.length(); at = match.end()) {
      if (!match.region(at, text.length()).lookingAt()) {
        throw new SyntaxException(
            place
                + ": cannot read "
                + SyntaxException.quote(text.substring(at))
                + "; write Key=value, with double quotes around a value that has spaces, or begin a comment with #");
      }
      ConfEntry pair =
          new ConfEntry(
              match.group(1), match.group(2) == null ? match.group(3) : match.group(2), place);
      cluster = pair.key().equals("clustername") ? pair.value().toLowerCase(Locale.ROOT) : cluster;
      pairs.add(pair);
    }
    if (!pairs.isEmpty()) {
      lines.add(pairs);
    }
  }

  private void include(String name, SiteFile from, String place) {
    String subject = place + ": cannot include " + SyntaxException.quote(name) + ": ";
    List<Path> files;
    try {
      files = find(Path.of(name), from);
    } catch (IOException | IllegalArgumentException e) {
      throw new SyntaxException(subject + Printable.line(e.toString()));
    }
    if (files.isEmpty() && !name.contains("*")) {
      throw new SyntaxException(subject + "there is no such file; copy it beside " + top.name());
    }
    if (files.isEmpty()) {
      unmatched.add(new ConfEntry("Include", name, place));
    }
    for (Path file : files) {
      if (open.contains(file)) {
        throw new SyntaxException(subject + "it includes itself; cut the loop");
      }
      if (open.size() > MAX_DEPTH || ++includes > MAX_INCLUDES) {
        throw new SyntaxException(
            subject + "includes go at most 16 deep, and number at most 1,000; merge some files");
      }
      included.add(file);
      read(top.other(file));
    }
  }

  /** In a copy of /etc/slurm, /etc/slurm/a/b.conf is a/b.conf or b.conf. */
  private List<Path> find(Path wanted, SiteFile from) throws IOException {
    Set<Path> places =
        new LinkedHashSet<>(
            List.of(top.path().resolveSibling(wanted), from.path().resolveSibling(wanted)));
    for (int skip = 0; wanted.isAbsolute() && skip < wanted.getNameCount(); skip++) {
      Path end = wanted.subpath(skip, wanted.getNameCount());
      // A bare "*.conf" would take in every file here.
      if (end.getNameCount() > 1 || !end.toString().startsWith("*")) {
        places.add(top.path().resolveSibling(end));
        places.add(from.path().resolveSibling(end));
      }
    }
    for (Path place : places) {
      List<Path> found = matching(place.normalize());
      if (!found.isEmpty()) {
        return found;
      }
    }
    return List.of();
  }

  private static List<Path> matching(Path place) throws IOException {
    String name = String.valueOf(place.getFileName());
    Path folder = place.resolveSibling("");
    if (!name.contains("*") || !Files.isDirectory(folder)) {
      return Files.isRegularFile(place) ? List.of(place) : List.of();
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, name)) {
      return StreamSupport.stream(files.spliterator(), false)
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    }
  }
}
