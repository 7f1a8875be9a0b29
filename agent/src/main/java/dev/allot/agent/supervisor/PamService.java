package dev.allot.agent.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.agent.spool.FileSpool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Sets up the PAM service from which supervisors get a job owner's limits. */
final class PamService {
  private PamService() {}

  static void installIfAbsent(FileSpool spool) throws IOException {
    Path folder = spool.folder().resolve("pam");
    write(spool, folder.resolve("allot"), "session required pam_limits.so\n");
    // PAM logs a complaint each time that it misses this one.
    write(spool, folder.resolve("other"), "session required pam_deny.so\n");
  }

  private static void write(FileSpool spool, Path file, String text) throws IOException {
    if (!Files.exists(file)) {
      spool.replace(file, text.getBytes(UTF_8));
    }
  }
}
