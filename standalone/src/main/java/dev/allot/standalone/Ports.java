package dev.allot.standalone;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

/** Finds free ports on loopback. */
public final class Ports {
  private Ports() {}

  /** Free ports, all different. */
  public static List<Integer> free(int count) throws IOException {
    try (ServerSocket held = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      List<Integer> ports = count > 1 ? free(count - 1) : new ArrayList<>();
      ports.add(held.getLocalPort());
      return ports;
    }
  }

  static boolean isFree(int port) {
    try (ServerSocket _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException | IllegalArgumentException _) {
      return false;
    }
  }
}
