package dev.allot.cli.steps.port;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.api.internal.v1.StepPort;
import dev.allot.cli.shell.CommandException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.net.ssl.SSLSocket;

/** One connection to a job's step port. The protocol is in gate.h and frames.h. */
public final class StepLink implements AutoCloseable {
  public static final char READY = 'R';
  public static final char FAILURE = 'F';
  public static final char LAUNCH = 'L';
  public static final char INPUT = 'I';
  public static final char TAKEN = 'T';
  public static final char OUTPUT = 'O';
  public static final char ERRORS = 'E';
  public static final char PMI = 'P';
  public static final char SIGNAL = 'S';
  public static final char WINDOW = 'W';
  public static final char EXIT = 'X';
  public static final char ENDING = 'N';
  public static final char TIME = 'Z';
  public static final char CHANNEL = 'C';
  public static final char ATTACH = 'A';
  public static final char DONE = 'D';

  private final Socket socket;
  private final DataInputStream in;
  private final StepFrame answer;

  /** Connects, sends a request with these "key=value" fields, and waits for the answer. */
  public static StepLink open(StepPort port, String ask, List<String> fields) {
    Socket socket = null;
    try {
      socket = PortSockets.dial(port);
      List<String> request =
          new ArrayList<>(List.of("credential=" + port.getCredential(), "ask=" + ask));
      request.addAll(fields);
      request.add("complete=");
      socket.getOutputStream().write(StepFrame.fields(request));
      StepLink link = new StepLink(socket);
      if (link.answer.kind() == FAILURE) {
        throw new CommandException(PortFailures.describe(link.answer));
      }
      socket = null;
      return link;
    } catch (IOException e) {
      throw new CommandException(
          "cannot reach the job at %s (%s); it has ended, or that node's agent needs a --step-address that this host can dial"
              .formatted(
                  port.getAddress(), Objects.requireNonNullElse(e.getMessage(), "no answer")));
    } finally {
      if (socket != null) {
        close(socket);
      }
    }
  }

  private StepLink(Socket socket) throws IOException {
    this.socket = socket;
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    answer = receive();
  }

  public StepFrame answer() {
    return answer;
  }

  /** This host's end. */
  public InetSocketAddress localAddress() {
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  public StepFrame receive() throws IOException {
    return StepFrame.read(in);
  }

  public void send(char kind, int task, byte[] body) {
    write(StepFrame.encode(kind, task, body));
  }

  public void send(char kind, String text) {
    send(kind, 0, text.getBytes(UTF_8));
  }

  /** Sends more fields of the request, and says that nothing will follow. */
  public void conclude(List<String> fields) {
    write(StepFrame.fields(fields));
    try {
      socket.shutdownOutput();
    } catch (IOException _) {
      // The job is over.
    }
  }

  private synchronized void write(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
    } catch (IOException _) {
      // Whoever reads learns that the connection is gone.
    }
  }

  @Override
  public void close() {
    close(socket);
  }

  private static void close(Socket socket) {
    try {
      // Otherwise TLS would wait for a writer that the other side keeps waiting.
      if (socket instanceof SSLSocket) {
        socket.setSoLinger(true, 1);
      }
      socket.close();
    } catch (IOException _) {
      // Nothing was left to send.
    }
  }
}
