package dev.allot.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.slurm.SyntaxException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;

/**
 * Reads a file that a command was given, up to a limit, or writes one. The name "-" is standard
 * input.
 */
public final class TextFiles {

  private TextFiles() {}

  public static String script(String file, Shell shell) {
    return read(file, shell, 4, "keep data in a file that the script reads");
  }

  public static String settings(String file, Shell shell) {
    return read(file, shell, 16, "fold its names into ranges, or split it");
  }

  public static String profiles(String file, Shell shell) {
    return read(file, shell, 16, "split it");
  }

  public static byte[] sheet(String file, Shell shell) {
    return bytes(file, shell, 16, "split it");
  }

  /** Writes a file, or standard output if the name is "-". */
  public static void write(String file, String text, Shell shell) {
    if (file.equals("-")) {
      shell.out().print(text);
      return;
    }
    try {
      shell.process().write(file, text.getBytes(UTF_8));
    } catch (IOException | InvalidPathException _) {
      throw new CommandException(
          "cannot write "
              + SyntaxException.quote(file)
              + "; check that its folder exists and that you may write there");
    }
  }

  /** What messages call the file. */
  public static String name(String file) {
    return file.equals("-") ? "standard input" : file;
  }

  private static String read(String file, Shell shell, int maxMib, String advice) {
    return text(bytes(file, shell, maxMib, advice), name(file));
  }

  private static byte[] bytes(String file, Shell shell, int maxMib, String advice) {
    String name = name(file);
    int most = maxMib << 20;
    try {
      byte[] bytes =
          file.equals("-") ? shell.in().readNBytes(most + 1) : shell.process().read(file, most + 1);
      if (bytes.length > most) {
        throw new CommandException(name + " is larger than " + maxMib + " MiB; " + advice);
      }
      return bytes;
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

  private static String text(byte[] bytes, String name) {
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
