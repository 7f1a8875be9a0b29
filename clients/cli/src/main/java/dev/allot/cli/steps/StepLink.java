package dev.allot.cli.steps;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.allot.api.internal.v1.StepPort;
import dev.allot.cli.shell.CommandException;
import dev.allot.slurm.launch.RawText;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.net.ExtendedSocketOptions;

/** One connection from srun to a job's supervisor. The protocol is in port.h and frames.h. */
final class StepLink implements AutoCloseable {
  static final char READY = 'R';
  static final char FAILURE = 'F';
  static final char LAUNCH = 'L';
  static final char INPUT = 'I';
  static final char TAKEN = 'T';
  static final char OUTPUT = 'O';
  static final char ERRORS = 'E';
  static final char PMI = 'P';
  static final char SIGNAL = 'S';
  static final char WINDOW = 'W';
  static final char EXIT = 'X';
  static final char ENDING = 'N';
  static final char MEMORY = 'M';
  static final char DONE = 'D';

  private static final int CONNECT_MILLIS = 30_000;
  private static final int LEAVE_MILLIS = 5_000;
  private static final int IDLE_SECONDS = 60;
  private static final int HEAD_BYTES = 9;
  private static final int MAX_BODY = 64 << 20;

  /** The task is an index among the node's own. */
  record Frame(char kind, int task, ByteString body) {
    String text() {
      return body.toStringUtf8();
    }

    /** Each value of a key, for a body of fields. */
    List<String> values(String key) {
      return Arrays.stream(text().split("\0", -1))
          .filter(field -> field.startsWith(key + "="))
          .map(field -> field.substring(key.length() + 1))
          .toList();
    }
  }

  final Frame answer;
  private final Socket socket = new Socket();
  private final DataInputStream in;

  /** Connects, sends a request with these "key=value" fields, and waits for the answer. */
  StepLink(StepPort port, String ask, String... fields) {
    String address = port.getAddress();
    Matcher parts = Pattern.compile("(.+):([1-9]\\d{0,4})").matcher(address);
    try {
      if (!parts.matches() || Integer.parseInt(parts.group(2)) > Character.MAX_VALUE) {
        throw new IOException("it is not HOST:PORT");
      }
      socket.connect(
          new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2))), CONNECT_MILLIS);
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, IDLE_SECONDS);
      in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      List<String> request =
          new ArrayList<>(List.of("credential=" + port.getCredential(), "ask=" + ask));
      request.addAll(List.of(fields));
      request.add("complete=");
      write(fields(request));
      answer = receive();
    } catch (IOException e) {
      close();
      throw new CommandException(
          "cannot reach the job at %s (%s); it has ended, or that node's agent needs a --step-address that this host can dial"
              .formatted(address, Objects.requireNonNullElse(e.getMessage(), "no answer")));
    }
    if (answer.kind() == FAILURE) {
      close();
      throw new CommandException(answer.text());
    }
  }

  static byte[] fields(List<String> fields) {
    return RawText.encode(String.join("\0", fields) + "\0");
  }

  Frame receive() throws IOException {
    char kind = (char) in.readUnsignedByte();
    int task = in.readInt();
    int size = in.readInt();
    if (size < 0 || size > MAX_BODY) {
      throw new IOException("that is no step port");
    }
    byte[] body = new byte[size];
    in.readFully(body);
    return new Frame(kind, task, UnsafeByteOperations.unsafeWrap(body));
  }

  void send(char kind, int task, byte[] body) {
    write(
        ByteBuffer.allocate(HEAD_BYTES + body.length)
            .put((byte) kind)
            .putInt(task)
            .putInt(body.length)
            .put(body)
            .array());
  }

  synchronized void write(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
    } catch (IOException _) {
      // Whoever reads learns that the connection is gone.
    }
  }

  /** Waits until the node has taken the status, which the job's end could otherwise overtake. */
  void leave(int status) {
    write(fields(List.of("status=" + status)));
    try {
      socket.shutdownOutput();
      socket.setSoTimeout(LEAVE_MILLIS);
      in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException _) {
      // The job is over or suspended, and srun's own status does not depend on it.
    }
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException _) {
      // Nothing was left to send.
    }
  }
}
