package dev.allot.cli.steps.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The PMI server for all ranks of one step. It does no I/O, and is not thread-safe. */
public final class PmiServer {
  /** Where answers go. */
  public interface Ranks {
    void send(int rank, byte[] bytes);

    /** The step cannot go on, for the reason given as a clause. */
    void abort(String reason, int exitCode);
  }

  private static final int MAX_MESSAGE = 4096;
  private static final int MAX_VALUE = 1024;
  private static final long MAX_STORED = 256 << 20;
  private static final int MAX_WAITS = 1024;
  private static final int LENGTH_DIGITS = 6;
  private static final String MAPPING = "PMI_process_mapping";

  private static final class Client {
    final StringBuilder unread = new StringBuilder();
    int version;
    boolean finished;
    int waits;
  }

  private record NodeKey(int node, String key) {}

  private final String name;
  private final int[] nodeOfRank;
  private final Ranks ranks;
  private final IntUnaryOperator applications;
  private final Map<Integer, Client> clients = new HashMap<>();
  private final Map<String, String> values = new HashMap<>();
  private final Map<NodeKey, String> nodeValues = new HashMap<>();
  private final Map<NodeKey, List<Consumer<String>>> nodeWaiters = new HashMap<>();
  private final Map<Integer, Runnable> atBarrier = new LinkedHashMap<>();
  private long stored;
  private @Nullable Runnable abortForGone;

  /** The operator gives the number of a rank's application, or -1 if there is only one. */
  public PmiServer(String name, int[] nodeOfRank, IntUnaryOperator applications, Ranks ranks) {
    this.applications = applications;
    this.name = name;
    this.nodeOfRank = nodeOfRank.clone();
    this.ranks = ranks;
    String mapping = ProcessMapping.of(nodeOfRank);
    // Without one that fits, a client asks the other ranks where they are.
    if (mapping.length() < MAX_VALUE) {
      values.put(MAPPING, mapping);
    }
  }

  /** Whether a rank has begun with PMI and not finished, so that the others would wait for it. */
  public boolean isMissed(int rank) {
    Client client = clients.get(rank);
    return client != null && !client.finished;
  }

  /** No barrier can be passed once a rank is gone. */
  public void exited(int rank, int code) {
    if (abortForGone == null) {
      String reason = "task " + rank + " has exited while others wait for it, so the step is ended";
      abortForGone = () -> ranks.abort(reason, code == 0 ? 1 : code);
    }
    if (!atBarrier.isEmpty()) {
      abortForGone.run();
    }
  }

  /** Takes any piece of what a rank wrote. */
  public void receive(int rank, byte[] bytes) {
    Client client = clients.computeIfAbsent(rank, _ -> new Client());
    StringBuilder unread = client.unread.append(new String(bytes, ISO_8859_1));
    while (true) {
      boolean counted = client.version == 2;
      int end = counted ? countedEnd(unread) : unread.indexOf("\n") + 1;
      if (end < 0 || end > MAX_MESSAGE || (end == 0 && unread.length() > MAX_MESSAGE)) {
        unread.setLength(0);
        ranks.abort("task " + rank + " wrote something to PMI_FD that is no PMI message", 1);
        return;
      }
      if (end == 0 || end > unread.length()) {
        return;
      }
      String message = unread.substring(counted ? LENGTH_DIGITS : 0, counted ? end : end - 1);
      unread.delete(0, end);
      if (counted) {
        serveSecond(rank, client, PmiMessages.second(message));
      } else {
        serveFirst(rank, client, PmiMessages.first(message));
      }
    }
  }

  private static int countedEnd(StringBuilder unread) {
    if (unread.length() < LENGTH_DIGITS) {
      return 0;
    }
    String digits = unread.substring(0, LENGTH_DIGITS).strip();
    return digits.matches("\\d+") ? LENGTH_DIGITS + Integer.parseInt(digits) : -1;
  }

  private void serveFirst(int rank, Client client, Map<String, String> request) {
    Consumer<String> reply = text -> ranks.send(rank, ("cmd=" + text + "\n").getBytes(ISO_8859_1));
    String command = request.getOrDefault("cmd", request.getOrDefault("mcmd", ""));
    String key = request.getOrDefault("key", "");
    switch (command) {
      case "init" -> {
        client.version = "2".equals(request.get("pmi_version")) ? 2 : 1;
        client.finished = false;
        reply.accept(
            "response_to_init rc=0 pmi_version="
                + client.version
                + " pmi_subversion="
                + (2 - client.version));
      }
      case "get_maxes" ->
          reply.accept("maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=" + MAX_VALUE);
      case "get_appnum" -> reply.accept("appnum rc=0 appnum=" + applications.applyAsInt(rank));
      case "get_universe_size" -> reply.accept("universe_size rc=0 size=" + nodeOfRank.length);
      case "get_my_kvsname" -> reply.accept("my_kvsname rc=0 kvsname=" + name);
      case "put" -> reply.accept("put_result rc=" + store(values, key, request));
      case "get" ->
          reply.accept(
              values.containsKey(key)
                  ? "get_result rc=0 value=" + values.get(key)
                  : "get_result rc=1 msg=no_such_key");
      case "barrier_in" -> arrive(rank, () -> reply.accept("barrier_out rc=0"));
      case "finalize" -> {
        client.finished = true;
        reply.accept("finalize_ack rc=0");
      }
      case "abort" -> {
        String code = request.getOrDefault("exitcode", "");
        ranks.abort(
            "task " + rank + " aborted",
            code.matches("-?\\d{1,9}") ? Integer.parseInt(code) & 0xff : 1);
      }
      default -> refuse(rank, command);
    }
  }

  private void serveSecond(int rank, Client client, Map<String, String> request) {
    String command = request.getOrDefault("cmd", "");
    String thread =
        request.containsKey("thrid") ? PmiMessages.pair("thrid", request.get("thrid")) : "";
    Consumer<String> reply =
        text -> {
          String body = "cmd=" + command + "-response;" + thread + text;
          ranks.send(rank, "%-6s%s".formatted(body.length(), body).getBytes(ISO_8859_1));
        };
    String key = request.getOrDefault("key", "");
    NodeKey nodeKey = new NodeKey(nodeOfRank[rank], key);
    switch (command) {
      case "fullinit" ->
          reply.accept(
              "rc=0;pmi-version=2;pmi-subversion=0;rank="
                  + rank
                  + ";size="
                  + nodeOfRank.length
                  + ";appnum="
                  + applications.applyAsInt(rank)
                  + ";debugged=FALSE;pmiverbose=FALSE;");
      case "job-getid" -> reply.accept("rc=0;jobid=" + name + ";");
      case "info-getjobattr" ->
          reply.accept(
              found(
                  key.equals("universeSize")
                      ? String.valueOf(nodeOfRank.length)
                      : values.get(key)));
      case "kvs-put" -> reply.accept("rc=" + store(values, key, request) + ";");
      case "kvs-get" -> reply.accept(found(values.get(key)));
      case "kvs-fence" -> arrive(rank, () -> reply.accept("rc=0;"));
      case "info-putnodeattr" -> {
        reply.accept("rc=" + store(nodeValues, nodeKey, request) + ";");
        nodeWaiters
            .getOrDefault(nodeKey, List.of())
            .forEach(waiter -> waiter.accept(found(nodeValues.get(nodeKey))));
        nodeWaiters.remove(nodeKey);
      }
      case "info-getnodeattr" -> {
        if (!"TRUE".equalsIgnoreCase(request.get("wait")) || nodeValues.containsKey(nodeKey)) {
          reply.accept(found(nodeValues.get(nodeKey)));
        } else if (client.waits == MAX_WAITS) {
          ranks.abort(
              "task " + rank + " waits for more than 1,024 of PMI's node attributes at once", 1);
        } else {
          client.waits++;
          nodeWaiters
              .computeIfAbsent(nodeKey, _ -> new ArrayList<>())
              .add(reply.andThen(_ -> client.waits--));
        }
      }
      case "finalize" -> {
        client.finished = true;
        client.version = 0;
        reply.accept("rc=0;");
      }
      case "abort" ->
          ranks.abort("task " + rank + " aborted: " + request.getOrDefault("msg", ""), 1);
      default -> refuse(rank, command);
    }
  }

  private void refuse(int rank, String command) {
    ranks.abort(
        "task %d asked PMI for %s, which is not supported; start the program with its MPI's own launcher"
            .formatted(rank, SyntaxException.quote(command)),
        1);
  }

  private static String found(@Nullable String value) {
    return value == null
        ? "rc=0;found=FALSE;"
        : "rc=0;found=TRUE;" + PmiMessages.pair("value", value);
  }

  /** Returns PMI's result code. */
  private <K> int store(Map<K, String> map, K key, Map<String, String> request) {
    String value = request.getOrDefault("value", "");
    stored += key.toString().length() + value.length();
    if (value.length() > MAX_VALUE || stored > MAX_STORED) {
      return 1;
    }
    map.put(key, value);
    return 0;
  }

  private void arrive(int rank, Runnable release) {
    atBarrier.put(rank, release);
    if (atBarrier.size() == nodeOfRank.length) {
      atBarrier.values().forEach(Runnable::run);
      atBarrier.clear();
    } else if (abortForGone != null) {
      abortForGone.run();
    }
  }
}
