package dev.allot.cli.submit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** Reads a script's text from a file or from standard input. */
final class ScriptReader {
  private static final int MAX_BYTES = 4 << 20;

  private ScriptReader() {}

  static String read(Optional<String> file, Shell shell) {
    String name = file.orElse("standard input");
    try {
      if (file.isEmpty() || file.get().equals("-")) {
        return text(shell.in(), "standard input");
      }
      try (InputStream in = Files.newInputStream(shell.directory().resolve(name))) {
        return text(in, name);
      }
    } catch (IOException | InvalidPathException e) {
      String cause =
          switch (e) {
            case NoSuchFileException _ -> "there is no such file";
            case AccessDeniedException _ -> "you may not read it";
            default -> e.getMessage();
          };
      throw new CommandException("Unable to open file " + name + ": " + cause);
    }
  }

  private static String text(InputStream in, String name) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new CommandException(
          name + " is larger than 4 MiB; keep data in a file that the script reads");
    }
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean malformed = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    text.flip();
    if (malformed) {
      throw new CommandException(
          "line "
              + (1 + text.chars().filter(next -> next == '\n').count())
              + ": "
              + name
              + " is not UTF-8 text; save it as UTF-8");
    }
    return text.toString();
  }
}
