package dev.allot.cli.steps.pmi;

import com.google.protobuf.ByteString;
import dev.allot.cli.steps.port.StepFrame;
import dev.allot.slurm.submit.tasks.World;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Joins the PMIx servers on a step's nodes: it completes their fences, and fetches one rank's data
 * for another. Their frames are like a step's own. It does no I/O, and is not thread-safe.
 */
final class PmixExchange {
  // From a server, whose first client has dialled. The task is a rank, or a request's number.
  private static final char HELLO = 'h';
  private static final char FAILED = 'x';
  private static final char CONNECTED = 'c';
  private static final char FINALIZED = 'z';
  private static final char ABORT = 'a';
  private static final char FENCE = 'f';
  private static final char FETCH = 'g';
  private static final char FETCHED = 'r';

  // To a server.
  private static final char DESCRIPTION = 'D';
  private static final char RESULT = 'R';
  private static final char MISSING = 'M';
  private static final char SERVE = 'G';

  private static final int MAX_DATA = 60 << 20;

  /** Where answers go. */
  interface Servers {
    void send(int member, byte[] bytes);

    void abort(String reason, int exitCode);
  }

  private record Request(int member, int number, ByteString data) {}

  private final World world;
  private final String namespace;
  private final Servers servers;
  private final Map<Integer, ByteString> unread = new HashMap<>();
  private final BitSet described = new BitSet();
  private final BitSet everConnected = new BitSet();
  private final BitSet connected = new BitSet();

  /** By the ranks that take part, the oldest first: what each member has brought so far. */
  private final Map<BitSet, List<Map<Integer, Request>>> fences = new HashMap<>();

  /** By ticket. Their data is the wanted rank as text. */
  private final Map<Integer, Request> fetches = new HashMap<>();

  private int nextTicket;
  private @Nullable Runnable abortForAbsent;

  PmixExchange(World world, String namespace, Servers servers) {
    this.world = world;
    this.namespace = namespace;
    this.servers = servers;
  }

  /** Takes any piece of what a member's server wrote. */
  void receive(int member, ByteString piece) {
    ByteString bytes = unread.getOrDefault(member, ByteString.EMPTY).concat(piece);
    while (bytes.size() >= StepFrame.HEAD_BYTES) {
      ByteBuffer head = bytes.substring(0, StepFrame.HEAD_BYTES).asReadOnlyByteBuffer();
      char kind = (char) head.get();
      int task = head.getInt();
      int size = head.getInt();
      if (size < 0 || size > MAX_DATA) {
        servers.abort("the tasks of one node share over 60 MiB through PMIx", 1);
        bytes = ByteString.EMPTY;
      } else if (bytes.size() < StepFrame.HEAD_BYTES + size) {
        break;
      } else {
        serve(
            world.members().get(member),
            new StepFrame(
                kind, task, bytes.substring(StepFrame.HEAD_BYTES, StepFrame.HEAD_BYTES + size)));
        bytes = bytes.substring(StepFrame.HEAD_BYTES + size);
      }
    }
    unread.put(member, bytes);
  }

  /** Whether a rank has begun with PMIx and not finished, so that the others would wait for it. */
  boolean isMissed(int rank) {
    return connected.get(rank);
  }

  /** A rank that never began is waited for by all that do, and no server tells of that. */
  void exited(int rank, int code) {
    connected.clear(rank);
    if (abortForAbsent == null && !everConnected.get(rank)) {
      abortForAbsent =
          () ->
              servers.abort(
                  "task " + rank + " has exited while others wait for it, so the step is ended",
                  code == 0 ? 1 : code);
      if (!connected.isEmpty()) {
        abortForAbsent.run();
      }
    }
  }

  private void serve(World.Member member, StepFrame frame) {
    switch (frame.kind()) {
      case HELLO -> describe(member);
      case FAILED ->
          servers.abort(
              member.node()
                  + (frame.body().isEmpty()
                      ? ": the program needs PMIx, and the node has no libpmix.so.2; have it installed, or start the program with mpirun"
                      : ": the node's PMIx library has failed ("
                          + frame.text()
                          + "); start the program with mpirun"),
              1);
      case CONNECTED -> connect(frame.task());
      case FINALIZED -> connected.clear(Math.max(0, frame.task()));
      case ABORT ->
          servers.abort("task " + frame.task() + " aborted", Integer.parseInt(frame.text()) & 0xff);
      case FENCE -> arrive(member.index(), frame);
      case FETCH -> fetch(new Request(member.index(), frame.task(), frame.body()));
      case FETCHED ->
          Optional.ofNullable(fetches.remove(frame.task()))
              .ifPresent(
                  asker ->
                      send(
                          asker.member(),
                          frame.body().isEmpty() ? MISSING : RESULT,
                          asker.number(),
                          frame.body()));
      default -> {}
    }
  }

  private void connect(int rank) {
    if (rank >= 0 && rank < world.size()) {
      connected.set(rank);
      everConnected.set(rank);
    }
    if (abortForAbsent != null) {
      abortForAbsent.run();
    }
  }

  private void describe(World.Member member) {
    send(
        member.index(),
        DESCRIPTION,
        member.ranks().size(),
        ByteString.copyFrom(StepFrame.fields(PmixDescription.of(world, member, namespace))));
    described.set(member.index());
    fetches.forEach(
        (ticket, request) -> {
          if (memberOf(request.data().toStringUtf8()) == member.index()) {
            send(member.index(), SERVE, ticket, request.data());
          }
        });
  }

  private void fetch(Request request) {
    int holder = memberOf(request.data().toStringUtf8());
    if (holder < 0) {
      send(request.member(), MISSING, request.number(), ByteString.EMPTY);
      return;
    }
    fetches.put(nextTicket, request);
    if (described.get(holder)) {
      send(holder, SERVE, nextTicket, request.data());
    }
    nextTicket++;
  }

  /** The body is the ranks as text, a zero, and the node's data. */
  private void arrive(int member, StepFrame frame) {
    int end = 0;
    while (frame.body().byteAt(end) != 0) {
      end++;
    }
    BitSet ranks = new BitSet();
    for (String rank : frame.body().substring(0, end).toStringUtf8().strip().split(" ", -1)) {
      if (memberOf(rank) < 0) {
        ranks.set(0, world.size());
      } else {
        ranks.set(Integer.parseInt(rank));
      }
    }
    List<Map<Integer, Request>> open = fences.computeIfAbsent(ranks, _ -> new ArrayList<>());
    if (open.stream().allMatch(fence -> fence.containsKey(member))) {
      open.add(new TreeMap<>());
    }
    open.stream()
        .filter(fence -> !fence.containsKey(member))
        .findFirst()
        .orElseThrow()
        .put(member, new Request(member, frame.task(), frame.body().substring(end + 1)));
    long expected =
        ranks.cardinality() == world.size()
            ? world.members().size()
            : ranks.stream().map(rank -> world.memberOf(rank).index()).distinct().count();
    if (open.getFirst().size() == expected) {
      complete(open.removeFirst().values());
    }
    if (open.isEmpty()) {
      fences.remove(ranks);
    }
  }

  private void complete(Collection<Request> fence) {
    if (fence.stream().mapToLong(request -> request.data().size()).sum() > MAX_DATA) {
      servers.abort(
          "the tasks share over 60 MiB in one PMIx fence; have the MPI fetch data on demand, as with OMPI_MCA_pmix_base_collect_data=0",
          1);
      return;
    }
    ByteString all = ByteString.copyFrom(fence.stream().map(Request::data).toList());
    fence.forEach(request -> send(request.member(), RESULT, request.number(), all));
  }

  /** The index of a rank's member, or -1 for a number such as PMIx's wildcard. */
  private int memberOf(String rank) {
    return rank.matches("\\d{1,9}") && Integer.parseInt(rank) < world.size()
        ? world.memberOf(Integer.parseInt(rank)).index()
        : -1;
  }

  private void send(int member, char kind, int task, ByteString body) {
    servers.send(member, StepFrame.encode(kind, task, body.toByteArray()));
  }
}
