package dev.allot.cli.warm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.allot.cli.shell.Attendant;
import dev.allot.slurm.launch.RawText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Speaks to attend.c in the caller. Once the caller has gone, what needs no answer does nothing.
 */
final class RemoteAttendant implements Attendant {
  private static final String USUAL_SIZE = "24 80";

  private final CallerLink link;
  private final String directory;
  private final BlockingQueue<byte[]> input = new LinkedBlockingQueue<>();
  private final BlockingQueue<Integer> childEnds = new LinkedBlockingQueue<>();
  private volatile @Nullable Consumer<String> signals;
  private volatile Runnable writeFailure = () -> {};

  RemoteAttendant(CallerLink link, String directory) {
    this.link = link;
    this.directory = directory;
  }

  void take(Frame frame) {
    switch (frame.type()) {
      case Frame.INPUT -> input.add(frame.payload());
      case Frame.CHILD_ENDED -> childEnds.add(Byte.toUnsignedInt(frame.payload()[0]));
      case Frame.WRITE_FAILED -> writeFailure.run();
      case Frame.SIGNAL ->
          Thread.startVirtualThread(
              () -> requireNonNull(signals).accept(new String(frame.payload(), UTF_8)));
      default -> {}
    }
  }

  @Override
  public String directory() {
    return directory;
  }

  @Override
  public void onSignal(Consumer<String> handler) {
    boolean first = signals == null;
    signals = handler;
    if (first) {
      settle();
    }
  }

  @Override
  public void onWriteFailure(Runnable action) {
    writeFailure = action;
  }

  @Override
  public void settle() {
    ask(Frame.CATCH, signals == null ? "0" : "1");
  }

  @Override
  public byte[] readInput() throws InterruptedException {
    tell(Frame.WANT_INPUT, "");
    return input.take();
  }

  @Override
  public OpenFile open(String path, Access access) throws IOException {
    String letter =
        switch (access) {
          case READ -> "r";
          case TRUNCATE -> "w";
          case APPEND -> "a";
        };
    List<String> opened =
        link.ask(Frame.OPEN, RawText.encode(letter + RemoteProcess.checked(path))).texts();
    return new RemoteFile(
        link,
        opened.get(0),
        Integer.parseInt(opened.get(1)),
        Long.parseUnsignedLong(opened.get(2)));
  }

  @Override
  public String setRaw(boolean raw) {
    String size = String.join(" ", ask(Frame.TERMINAL, raw ? "1" : "0"));
    return size.isEmpty() || size.equals("0 0") ? USUAL_SIZE : size;
  }

  @Override
  public int run(String folder, List<String> command, Map<String, String> variables)
      throws InterruptedException {
    List<String> texts = new ArrayList<>(List.of(folder, Integer.toString(command.size())));
    texts.addAll(command);
    variables.forEach((name, value) -> texts.add(name + "=" + value));
    tell(Frame.START_CHILD, String.join("\0", texts) + "\0");
    return childEnds.take();
  }

  @Override
  public void signalChild(int number) {
    tell(Frame.KILL_CHILD, Integer.toString(number));
  }

  private List<String> ask(char type, String text) {
    try {
      return link.ask(type, RawText.encode(text)).texts();
    } catch (IOException _) {
      return List.of();
    }
  }

  private void tell(char type, String text) {
    try {
      link.send(new Frame(type, RawText.encode(text)));
    } catch (IOException _) {
      // The command is interrupted for that.
    }
  }

  private record RemoteFile(CallerLink link, String descriptor, int mode, long modifiedSeconds)
      implements OpenFile {
    @Override
    public byte[] read() throws IOException {
      return link.ask(Frame.NEXT_PIECE, RawText.encode(descriptor)).payload();
    }

    @Override
    public OutputStream output() {
      return link.output(Frame.PUT, RawText.encode(descriptor + "\0"));
    }
  }
}
