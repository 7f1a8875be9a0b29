package dev.allot.cli.allot.config.moab;

import dev.allot.slurm.SyntaxException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Converts Moab's times, counts, signals and URLs to those of Allot's settings. */
final class MoabValues {
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{(\\w+)}|(\\w+))");
  private static final List<Integer> UNITS = List.of(1, 60, 3600, 86_400);
  private static final int GANGLIA_PORT = 8649;

  private final String home;
  private final String tools;

  MoabValues(String home, String tools) {
    this.home = home;
    this.tools =
        (tools.startsWith("/") || tools.startsWith("$") ? tools : "$HOME/" + tools)
            .replaceAll("\\$(HOME|\\{HOME})", Matcher.quoteReplacement(home));
  }

  String scriptFolder() {
    return Path.of(home, "spool", "allot").toString();
  }

  static long seconds(String text) {
    if (!text.matches("\\d{1,9}(:\\d{1,9}){0,3}")) {
      throw new SyntaxException(
          SyntaxException.quote(text) + " is no time; write seconds, or [[DD:]HH:]MM:SS");
    }
    List<String> parts = List.of(text.split(":", -1)).reversed();
    return IntStream.range(0, parts.size())
        .mapToLong(i -> Long.parseLong(parts.get(i)) * UNITS.get(i))
        .sum();
  }

  static String interval(String text) {
    long seconds = seconds(text);
    if (seconds == 0 || Duration.ofSeconds(seconds).toDays() >= 30) {
      throw new SyntaxException("it must be from 1 second to 29 days");
    }
    return seconds + "s";
  }

  static int count(String text) {
    if (!text.matches("\\d{1,9}")) {
      throw new SyntaxException(SyntaxException.quote(text) + " is no whole number");
    }
    return Integer.parseInt(text);
  }

  static String signal(String text) {
    String name = text.toUpperCase(Locale.ROOT).replaceFirst("^(SIG)+", "");
    if (!name.matches("[A-Z0-9]{1,16}")) {
      throw new SyntaxException(
          SyntaxException.quote(text) + " is no signal; write it as in SIGUSR1");
    }
    return name;
  }

  /** A bare path is a program, and a relative one is in the tools folder. */
  String url(String given, boolean isQuery) {
    String[] parts = given.split("://", 2);
    String scheme = parts.length == 2 ? parts[0].toLowerCase(Locale.ROOT) : "exec";
    String rest = VARIABLE.matcher(parts[parts.length - 1]).replaceAll(this::variable).strip();
    if (!isQuery && (scheme.equals("file") || scheme.equals("ganglia"))) {
      throw new SyntaxException(
          "only a query can be read from " + scheme + "://; use exec:// or http://");
    }
    return switch (scheme) {
      case "exec", "file" -> scheme + "://" + path(rest, scheme.equals("exec"));
      case "http", "https" -> address(scheme + "://" + rest).toString();
      case "ganglia" -> {
        URI uri = address("ganglia://" + (rest.isEmpty() ? "localhost" : rest));
        yield "ganglia://"
            + uri.getHost()
            + ":"
            + (uri.getPort() > 0 ? uri.getPort() : GANGLIA_PORT);
      }
      default ->
          throw new SyntaxException(
              "Allot does not read "
                  + scheme
                  + "://; put a script in front of it, and use exec://");
    };
  }

  private String path(String text, boolean runs) {
    if (text.isEmpty() || text.matches("(?s).*[\"'$].*")) {
      throw new SyntaxException("it has no path, or a stray quote or $ in it");
    }
    String absolute = (text.startsWith("/") ? text : tools + "/" + text).replaceFirst("^/+", "/");
    return runs ? absolute.replaceFirst("^(\\S+?)\\?", "$1 ") : absolute;
  }

  private String variable(MatchResult match) {
    String name = Objects.requireNonNullElse(match.group(1), match.group(2));
    return Matcher.quoteReplacement(
        switch (name.toUpperCase(Locale.ROOT)) {
          case "HOME", "MOABHOMEDIR" -> home;
          case "TOOLSDIR" -> tools;
          default -> throw new SyntaxException("$" + name + " is not known; write the path out");
        });
  }

  private static URI address(String url) {
    try {
      URI uri = new URI(url).parseServerAuthority();
      if (uri.getHost() == null) {
        throw new SyntaxException("it names no host");
      }
      return uri;
    } catch (URISyntaxException e) {
      throw new SyntaxException("it is no URL: " + e.getReason());
    }
  }
}
