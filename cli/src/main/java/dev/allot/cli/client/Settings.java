package dev.allot.cli.client;

import com.google.protobuf.Empty;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.util.FieldMaskUtil;
import dev.allot.cli.shell.Shell;
import java.util.List;

/**
 * The calls about what a site sets: one shape serves partitions, QOS, reservations and the rest.
 */
public final class Settings {
  private final Shell shell;
  private final Http http;

  public Settings(Shell shell) {
    this.shell = shell;
    http = new Http(shell.environment());
  }

  /** The address of one member of a collection. */
  public static String path(String collection, String name) {
    return collection + "/" + Http.step(name);
  }

  public <T extends Message> T get(String path, T prototype) {
    return Patience.BRIEF.call(shell, () -> http.call("GET", path, null, prototype));
  }

  public <T extends Message> T create(String collection, T setting) {
    return Patience.AT_MOST_ONCE.call(shell, () -> http.call("POST", collection, setting, setting));
  }

  public <T extends Message> T put(String path, T setting) {
    return Patience.BRIEF.call(shell, () -> http.call("PUT", path, setting, setting));
  }

  public <T extends Message> T update(String path, T setting, List<String> fields) {
    String mask = FieldMaskUtil.toJsonString(FieldMask.newBuilder().addAllPaths(fields).build());
    String target = path + "?updateMask=" + Http.escape(mask);
    return Patience.BRIEF.call(shell, () -> http.call("PATCH", target, setting, setting));
  }

  public void delete(String path) {
    Patience.AT_MOST_ONCE.call(
        shell, () -> http.call("DELETE", path, null, Empty.getDefaultInstance()));
  }
}
