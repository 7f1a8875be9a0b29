package dev.allot.cli.allot.output;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.allot.cli.shell.Shell;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import picocli.CommandLine.Option;

/** The option --json, which prints the API's answer in place of text for people. */
public final class OutputFormat {
  /** JSON allows these unescaped, but a terminal acts on them. */
  private static final Pattern CONTROLS =
      Pattern.compile("[\\x{7f}-\\x{9f}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}]");

  @Option(names = "--json", description = "Print the API's JSON.", order = 99)
  public boolean json;

  /** The text is printed as it is, so it must already be free of control characters. */
  public void print(Shell shell, Message message, Supplier<String> text) {
    shell.out().println(json ? json(message) : text.get());
  }

  public static String json(Message message) {
    try {
      return CONTROLS
          .matcher(JsonFormat.printer().alwaysPrintFieldsWithNoPresence().print(message))
          .replaceAll(control -> "\\\\u%04x".formatted(control.group().codePointAt(0)));
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }
}
