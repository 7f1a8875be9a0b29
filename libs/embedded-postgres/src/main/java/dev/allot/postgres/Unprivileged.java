package dev.allot.postgres;

import com.sun.security.auth.module.UnixSystem;
import dev.allot.platform.errors.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL refuses to run as root. This finds a way to run it as someone else, on Linux. */
final class Unprivileged {
  private static final int NOBODY = 65534;
  private static final List<String> IN_NAMESPACE = List.of("unshare", "--user");
  private static final List<String> AS_NOBODY =
      List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups");

  private Unprivileged() {}

  /**
   * What to put before a command that uses the folder. A user namespace comes first because it
   * reaches all of root's own folders; containers often forbid one.
   */
  static List<String> prefix(Path folder, Path programs) throws IOException {
    if (new UnixSystem().getUid() != 0) {
      return List.of();
    }
    Object owner = Files.getAttribute(folder, "unix:uid");
    if (owner.equals(NOBODY)) {
      return AS_NOBODY;
    }
    if (!owner.equals(0)) {
      throw new SettingException(
          folder + " belongs to " + Files.getOwner(folder).getName() + ".",
          "Run as that user, or choose another --data folder.");
    }
    if (canUse(IN_NAMESPACE, folder, programs)) {
      return IN_NAMESPACE;
    }
    if (canUse(AS_NOBODY, folder, programs)) {
      Programs.run(List.of("chown", "-R", NOBODY + ":" + NOBODY, folder.toString()));
      return AS_NOBODY;
    }
    throw new SettingException(
        "PostgreSQL does not run as root, user namespaces are not available, and the user nobody"
            + " cannot reach both %s and %s.".formatted(folder, programs),
        "Run as an ordinary user, move both to where everyone may look, or give --database-url.");
  }

  private static boolean canUse(List<String> prefix, Path folder, Path programs) {
    List<String> probe = new ArrayList<>(prefix);
    probe.addAll(List.of("ls", "-d", folder.toString(), programs.resolve("postgres").toString()));
    try {
      Programs.run(probe);
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
