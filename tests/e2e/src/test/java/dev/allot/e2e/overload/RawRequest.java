package dev.allot.e2e.overload;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;

/** An HTTP request whose answer is read while its body is still being sent, or has stalled. */
final class RawRequest implements AutoCloseable {
  private static final int PIECE = 1 << 16;
  private final Socket socket;
  private final BufferedReader answer;

  /** A negative length makes it chunked. */
  RawRequest(Client client, String call, long length) throws IOException {
    URI url = URI.create(client.url());
    socket = new Socket(url.getHost(), url.getPort());
    socket.setSoTimeout((int) Waiting.PATIENCE.toMillis());
    answer = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    write(
        call
            + " HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer "
            + client.token()
            + "\r\n"
            + (length < 0 ? "Transfer-Encoding: chunked" : "Content-Length: " + length)
            + "\r\n\r\n");
  }

  /** Sends blanks in the background, until there are so many or the server hangs up. */
  RawRequest pour(long bytes, boolean chunked) {
    String blanks = " ".repeat(PIECE);
    String piece = chunked ? Integer.toHexString(PIECE) + "\r\n" + blanks + "\r\n" : blanks;
    Thread.startVirtualThread(
        () -> {
          try {
            for (long sent = 0; sent < bytes; sent += PIECE) {
              write(piece);
            }
            write(chunked ? "0\r\n\r\n" : "");
          } catch (IOException _) {
            // The answer says why.
          }
        });
    return this;
  }

  int status() throws IOException {
    return Integer.parseInt(answer.readLine().split(" ", -1)[1]);
  }

  /** The status, after which it hangs up. */
  int finish() throws IOException {
    try {
      return status();
    } finally {
      close();
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private void write(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
  }
}
