package dev.allot.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.slurm.jobs.UnixUsers;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Looks users up by running id, so that LDAP and the like are consulted too. */
final class LocalUsers implements UnixUsers {
  private final Map<String, Optional<Entry>> known = new ConcurrentHashMap<>();

  @Override
  public Optional<Entry> find(String user) {
    return known.computeIfAbsent(user, LocalUsers::ask);
  }

  private static Optional<Entry> ask(String user) {
    try (InputStream out =
        new ProcessBuilder("id", "--", user)
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start()
            .getInputStream()) {
      Matcher ids =
          Pattern.compile("uid=(\\d+)\\(([^)]*)\\) gid=(\\d+)(?:\\(([^)]*)\\))?")
              .matcher(new String(out.readAllBytes(), UTF_8));
      return ids.lookingAt()
          ? Optional.of(
              new Entry(
                  ids.group(2),
                  ids.group(1),
                  Objects.requireNonNullElse(ids.group(4), ids.group(3)),
                  ids.group(3)))
          : Optional.empty();
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
