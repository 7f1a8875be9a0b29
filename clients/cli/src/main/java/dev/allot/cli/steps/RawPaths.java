package dev.allot.cli.steps;

import dev.allot.cli.shell.ThisProcess;
import dev.allot.slurm.launch.RawText;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.HexFormat;

/** Converts paths to and from {@link RawText}, through URIs, which keep every byte. */
public final class RawPaths {
  private RawPaths() {}

  public static Path resolve(Path directory, String name) {
    if (RawText.isText(name)) {
      return directory.resolve(name);
    }
    String whole = name.startsWith("/") ? name : text(directory) + "/" + name;
    String escaped = HexFormat.of().withPrefix("%").formatHex(RawText.encode(whole));
    return Path.of(URI.create("file://" + escaped.replaceAll("(%2f)+", "/")));
  }

  /** Returns the bytes of an absolute path as {@link RawText}. */
  static String text(Path path) {
    if (!ThisProcess.isReplaced(path.toString())) {
      return path.toString();
    }
    String escaped = path.toUri().getRawPath().replaceFirst("/$", "");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int at = 0; at < escaped.length(); ) {
      boolean hex = escaped.charAt(at) == '%';
      bytes.write(hex ? HexFormat.fromHexDigits(escaped, at + 1, at + 3) : escaped.charAt(at));
      at += hex ? 3 : 1;
    }
    return RawText.decode(bytes.toByteArray());
  }
}
