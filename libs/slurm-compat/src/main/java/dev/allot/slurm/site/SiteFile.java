package dev.allot.slurm.site;

import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The text of one file that is being imported.
 *
 * @param name what messages call it
 * @param path where it is, by which the files beside it are found
 */
public record SiteFile(String name, Path path, String text) {
  public static final int MAX_BYTES = 16 << 20;

  public static SiteFile read(Path path, String name) {
    try (InputStream in = Files.newInputStream(path)) {
      return read(in, path, name);
    } catch (IOException e) {
      String cause =
          switch (e) {
            case NoSuchFileException _ -> "there is no such file";
            case AccessDeniedException _ -> "you may not read it";
            default -> e.getMessage();
          };
      throw new SyntaxException("cannot read " + Printable.line(name) + ": " + cause);
    }
  }

  /** Bytes that are not UTF-8 pass, since Slurm lets a comment be in any encoding. */
  public static SiteFile read(InputStream in, Path path, String name) throws IOException {
    String shown = Printable.line(name);
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new SyntaxException(
          shown + " is larger than 16 MiB; fold its names into ranges, or split it");
    }
    String text = new String(bytes, StandardCharsets.UTF_8).replace("\ufeff", "");
    if (text.indexOf('\0') >= 0) {
      throw new SyntaxException(
          place(shown, text.substring(0, text.indexOf('\0') + 1).lines().count())
              + ": this is not UTF-8 text; save it as UTF-8");
    }
    return new SiteFile(shown, path.toAbsolutePath().normalize(), text);
  }

  /** Such as "slurm.conf:12". */
  public String place(long line) {
    return place(name, line);
  }

  private static String place(String name, long line) {
    return name + ":" + line;
  }

  /** Reads a file that this one leads to, and names it as this one was named. */
  public SiteFile other(Path file) {
    Path folder = path.resolveSibling("");
    return read(
        file,
        file.startsWith(folder)
            ? name.substring(0, name.lastIndexOf('/') + 1) + folder.relativize(file)
            : file.toString());
  }

  public Optional<SiteFile> beside(String fileName) {
    return Optional.of(path.resolveSibling(fileName)).filter(Files::isRegularFile).map(this::other);
  }
}
