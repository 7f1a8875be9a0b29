package dev.allot.e2e.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the build has put things. */
public final class Product {
  public static final Path ROOT = Path.of(System.getProperty("allot.root"));
  public static final Path HOME = ROOT.resolve("standalone/target/allot");
  public static final String JAVA = System.getProperty("java.home") + "/bin/java";
  public static final String USER = System.getProperty("user.name");

  private Product() {}

  public static Path find(Path folder, String glob) {
    try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, glob)) {
      return found.iterator().next();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
