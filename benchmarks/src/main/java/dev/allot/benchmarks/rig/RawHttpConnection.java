package dev.allot.benchmarks.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/**
 * One keep-alive HTTP connection that sends prepared bytes. The JDK's client would use as much of
 * the shared cores as the servers do.
 */
public final class RawHttpConnection implements Closeable {
  private final InetSocketAddress server;
  private @Nullable Socket socket;
  private InputStream answers = InputStream.nullInputStream();

  public RawHttpConnection(InetSocketAddress server) {
    this.server = server;
  }

  /** Each header ends in CRLF. */
  public static byte[] request(String method, String path, String headers, String json) {
    return "%s %s HTTP/1.1\r\nHost: localhost\r\nConnection: keep-alive\r\nContent-Type: application/json\r\n%sContent-Length: %d\r\n\r\n%s"
        .formatted(method, path, headers, json.getBytes(UTF_8).length, json)
        .getBytes(UTF_8);
  }

  /** Returns the body of an answer with status 200, and throws on any other. */
  public byte[] send(byte[] request) throws IOException {
    try {
      return exchange(request);
    } catch (IOException failure) {
      close();
      throw failure;
    }
  }

  @Override
  public void close() throws IOException {
    if (socket != null) {
      socket.close();
      socket = null;
    }
  }

  private byte[] exchange(byte[] request) throws IOException {
    if (socket == null) {
      socket = new Socket(server.getAddress(), server.getPort());
      socket.setTcpNoDelay(true);
      answers = new BufferedInputStream(socket.getInputStream());
    }
    socket.getOutputStream().write(request);
    String status = line();
    int length = -1;
    boolean last = false;
    for (String header = line(); !header.isEmpty(); header = line()) {
      if (header.regionMatches(true, 0, "Content-Length:", 0, 15)) {
        length = Integer.parseInt(header.substring(15).strip());
      }
      last |= header.equals("Connection: close");
    }
    if (length < 0) {
      throw new IOException(status + ", with no length");
    }
    byte[] body = answers.readNBytes(length);
    if (!status.startsWith("HTTP/1.1 200")) {
      throw new IOException(status + ": " + new String(body, UTF_8));
    }
    if (last) {
      close();
    }
    return body;
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = answers.read(); next != '\n'; next = answers.read()) {
      if (next < 0) {
        throw new EOFException("The server closed the connection");
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }
}
