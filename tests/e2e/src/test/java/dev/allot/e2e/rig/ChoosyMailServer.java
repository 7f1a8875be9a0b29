package dev.allot.e2e.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * An SMTP server on loopback that says to try later of each address with "full" in it, until told
 * otherwise.
 */
public final class ChoosyMailServer implements AutoCloseable {
  /** Each mail taken, as "recipient: subject". */
  public final List<String> taken = new CopyOnWriteArrayList<>();

  public volatile boolean takesAll;
  private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());

  public ChoosyMailServer() throws IOException {
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              while (!server.isClosed()) {
                try (Socket client = server.accept()) {
                  serve(client);
                } catch (IOException _) {
                  // The client tries again, or the server has been closed.
                }
              }
            });
  }

  public int port() {
    return server.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private void serve(Socket client) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
    PrintWriter out = new PrintWriter(client.getOutputStream(), true, UTF_8);
    out.println("220 ready");
    List<String> recipients = new ArrayList<>();
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      boolean refused = line.startsWith("RCPT") && line.contains("full") && !takesAll;
      if (line.startsWith("RCPT") && !refused) {
        recipients.add(line.replaceAll(".*<|@.*", ""));
      } else if (line.equals("DATA")) {
        out.println("354 go on");
        for (String text : in.lines().takeWhile(text -> !text.equals(".")).toList()) {
          if (text.startsWith("Subject")) {
            recipients.forEach(to -> taken.add(to + text.substring("Subject".length())));
          }
        }
      }
      out.println(refused ? "450 later" : "250 ok");
    }
  }
}
