package dev.allot.nodes.output;

import com.google.common.collect.Iterables;
import dev.allot.api.internal.v1.Inspect;
import dev.allot.api.internal.v1.InspectRunsResponse;
import dev.allot.api.internal.v1.Inspection;
import dev.allot.api.internal.v1.RunFindings;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.SendFindingsRequest;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.platform.errors.ApiErrors;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Asks nodes about their runs, and gathers their answers. Those do not pass through the core. */
public final class InspectionRelay {
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);
  private static final int MAX_BYTES = 16 << 20;

  /** So many nodes are asked at a time, which keeps the core's lock short. */
  private static final int NODES_PER_TURN = 256;

  private record Question(Inspection inspection, CompletableFuture<List<RunFindings>> answer) {}

  private final Map<String, Question> open = new ConcurrentHashMap<>();
  private final NodeLeader leader;

  public InspectionRelay(NodeLeader leader) {
    this.leader = leader;
  }

  public InspectRunsResponse inspect(List<Inspection> inspections) {
    Map<String, Question> asked = new LinkedHashMap<>();
    leader
        .call(term -> inspections.stream().flatMap(term.operations()::split).toList())
        .forEach(
            inspection ->
                asked.put(
                    UUID.randomUUID().toString(),
                    new Question(inspection, new CompletableFuture<>())));
    open.putAll(asked);
    try {
      for (List<Map.Entry<String, Question>> some :
          Iterables.partition(asked.entrySet(), NODES_PER_TURN)) {
        leader.run(
            term ->
                some.stream()
                    .filter(
                        one ->
                            !term.operations()
                                .inspect(
                                    Inspect.newBuilder()
                                        .setTicket(one.getKey())
                                        .setInspection(one.getValue().inspection())
                                        .build()))
                    .forEach(one -> one.getValue().answer().cancel(false)));
      }
      return gather(asked.values());
    } finally {
      asked.keySet().forEach(open::remove);
    }
  }

  /** A node's word is taken only for the runs that it was asked about. */
  public void receive(String node, SendFindingsRequest findings) {
    Question question = open.get(findings.getTicket());
    if (question != null && question.inspection().getNode().equals(node)) {
      Set<RunId> asked = new HashSet<>(question.inspection().getRunsList());
      question
          .answer()
          .complete(
              findings.getRunsList().stream()
                  .filter(run -> asked.remove(run.getId()))
                  .map(
                      run ->
                          run.hasActivity()
                              ? run.toBuilder()
                                  .setActivity(run.getActivity().toBuilder().setNode(node))
                                  .build()
                              : run)
                  .toList());
    }
  }

  private static InspectRunsResponse gather(Collection<Question> questions) {
    InspectRunsResponse.Builder response = InspectRunsResponse.newBuilder();
    long deadline = System.nanoTime() + LONGEST_WAIT.toNanos();
    long bytes = 0;
    for (Question question : questions) {
      try {
        for (RunFindings run :
            question.answer().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
          bytes += run.getSerializedSize();
          response.addRuns(
              bytes > MAX_BYTES
                  ? RunFindings.newBuilder().setId(run.getId()).setOmitted(true).build()
                  : run);
        }
      } catch (TimeoutException | CancellationException | ExecutionException _) {
        response.addUnreachableNodes(question.inspection().getNode());
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw ApiErrors.unavailable("The node service is stopping. Try again shortly.");
      }
    }
    return response.build();
  }
}
