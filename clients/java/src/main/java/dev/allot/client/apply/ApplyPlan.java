package dev.allot.client.apply;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.RecentUsage;
import dev.allot.api.v1.Repeat;
import dev.allot.api.v1.Reservation;
import dev.allot.api.v1.Topology;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.topology.TopologyChecks;
import dev.allot.slurm.values.HostList;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Checks documents as far as is possible without a cluster, sorts them, and applies them. */
public final class ApplyPlan {
  private static final int MAX_SETTINGS = 1_000_000;

  private final List<Document> documents = new ArrayList<>();
  private final Map<String, String> places = new HashMap<>();

  public ApplyPlan(List<Document> read) {
    for (Document document : read) {
      placed(document, () -> add(document));
    }
    Map<String, Integer> levels = preemptionLevels();
    // A QOS comes after those that it preempts. A new default comes first, so that the cluster is
    // never without one. Removals come last and
    // backwards, when nothing names what they remove.
    documents.sort(
        Comparator.comparing(ApplyPlan::removes)
            .thenComparing(
                (a, b) -> removes(a) ? b.kind().compareTo(a.kind()) : a.kind().compareTo(b.kind()))
            .thenComparingInt(
                document ->
                    document.message() instanceof Qos ? levels.getOrDefault(document.name(), 0) : 0)
            .thenComparing(document -> !isDefault(document)));
  }

  /** Each QOS is a level above all those that it preempts. The cluster refuses a circle. */
  private Map<String, Integer> preemptionLevels() {
    Map<String, List<String>> left = new HashMap<>();
    for (Document document : documents) {
      if (document.message() instanceof Qos qos) {
        left.put(document.name(), qos.getPreemptsList());
      }
    }
    Map<String, Integer> levels = new HashMap<>();
    for (int level = 0, before = -1; levels.size() > before; level++) {
      before = levels.size();
      for (String name : List.copyOf(left.keySet())) {
        if (requireNonNull(left.get(name)).stream().noneMatch(left::containsKey)) {
          levels.put(name, level);
        }
      }
      left.keySet().removeAll(levels.keySet());
    }
    return levels;
  }

  /** A plan in which whatever a document leaves out goes back to its default. */
  public static ApplyPlan replacing(List<Document> read) {
    return new ApplyPlan(read.stream().map(Document::whole).toList());
  }

  public List<Document> documents() {
    return documents;
  }

  /** Reports what would become of each setting, and changes nothing. */
  public void preview(
      AllotClient client, Consumer<ApplyOutcome> outcomes, Consumer<String> warnings) {
    steps(client, warnings).forEach(step -> step.preview().forEach(outcomes));
  }

  /**
   * Creates or changes each setting in turn, and reports each once it is done.
   *
   * @throws ApplyException at the first that is refused. Those before it stay applied.
   */
  public void apply(
      AllotClient client, Consumer<ApplyOutcome> outcomes, Consumer<String> warnings) {
    int done = 0;
    for (ApplyStep step : steps(client, warnings)) {
      try {
        List<ApplyOutcome> sent = step.send();
        sent.forEach(outcomes);
        done += sent.size();
      } catch (ApiException e) {
        throw new ApplyException(
            "%s: %s (%s of %s were applied; it is safe to apply the file again)"
                .formatted(step.subject(), e.getMessage(), done, documents.size()),
            e);
      }
    }
  }

  /** Reads the present state of every setting that the documents name, before any is sent. */
  private List<ApplyStep> steps(AllotClient client, Consumer<String> warnings) {
    Map<String, Node> nodes = new HashMap<>();
    if (!of(SettingKind.NODE).isEmpty()) {
      client.nodes().list().forEach(node -> nodes.put(node.getName(), node));
    }
    List<ApplyStep> steps = new ArrayList<>();
    List<String> awaited = new ArrayList<>();
    List<String> unlike = new ArrayList<>();
    Set<SettingKind> batched = EnumSet.noneOf(SettingKind.class);
    for (Document document : documents) {
      SettingKind kind = document.kind();
      if (kind == SettingKind.ACCOUNT || kind == SettingKind.RECENT_USAGE) {
        if (batched.add(kind)) {
          steps.add(
              kind == SettingKind.ACCOUNT
                  ? new AccountBatch(of(kind), client.accounts())
                  : new UsageBatch(of(kind), client.accounts(), warnings));
        }
      } else if (kind == SettingKind.NODE && !nodes.containsKey(document.name())) {
        // Only its agent brings a node into being.
        if (!document.stated().contains("capacity") || !document.changing().parts().isEmpty()) {
          awaited.add(document.name());
        }
      } else {
        Message present =
            kind == SettingKind.NODE
                ? nodes.get(document.name())
                : SettingStep.read(client, document);
        if (present == null && !removes(document)) {
          placed(document, () -> check(document.message(), _ -> true));
        }
        if (present instanceof Node node && !has(node, (Node) document.message())) {
          unlike.add(document.name());
        }
        steps.add(new SettingStep(client, warnings, document, present));
      }
    }
    if (!awaited.isEmpty()) {
      warnings.accept(
          "these nodes have not joined, so their features and weights are not set; once they have, apply the file with --kind node: "
              + HostList.compress(awaited));
    }
    if (!unlike.isEmpty()) {
      warnings.accept(
          "these nodes have other CPUs, memory or GPUs than the file says, and only their agents' options change that: "
              + HostList.compress(unlike));
    }
    return steps;
  }

  private static boolean has(Node node, Node described) {
    Quantities real = node.getCapacity();
    Quantities said = described.getCapacity();
    return (said.getCpus() == 0 || said.getCpus() == real.getCpus())
        && (said.getMemoryMib() == 0 || said.getMemoryMib() == real.getMemoryMib())
        && (said.getGpus() == 0 || said.getGpus() == real.getGpus())
        && (described.getGpuTypesCount() == 0
            || described.getGpuTypesList().equals(node.getGpuTypesList()));
  }

  private List<Document> of(SettingKind kind) {
    return documents.stream().filter(one -> one.kind() == kind).toList();
  }

  private static boolean removes(Document document) {
    return document.ensure() == Document.Ensure.ABSENT;
  }

  private static void placed(Document document, Runnable check) {
    try {
      check.run();
    } catch (SyntaxException e) {
      throw new DocumentException(document.place(), ": ", String.valueOf(e.getMessage()));
    }
  }

  private void add(Document document) {
    if (document.kind().hasNames() && document.name().isBlank()) {
      throw new SyntaxException("it has no name; add the field 'name'");
    }
    if (removes(document)) {
      if (document.stated().parts().size() > 1) {
        throw new SyntaxException("what is to be absent has only a name; remove the other fields");
      }
      keep(document);
      return;
    }
    switch (document.message()) {
      case RecentUsage usage
          when usage.getAccount().isBlank() || !(usage.hasCpu() || usage.hasGpu()) ->
          throw new SyntaxException("it needs an account, and cpu or gpu");
      case Node nodes -> {
        for (String name : HostList.expand(nodes.getName())) {
          Node node = nodes.toBuilder().setName(name).build();
          keep(
              new Document(
                  SettingKind.NODE,
                  name,
                  node,
                  document.stated(),
                  List.of(),
                  document.place(),
                  document.ensure()));
        }
        return;
      }
      case Topology topology -> TopologyChecks.checked(topology);
      default ->
          check(
              document.message(),
              field ->
                  document.ensure() == Document.Ensure.EXACT || document.stated().contains(field));
    }
    keep(document);
  }

  private void keep(Document document) {
    if (document.name().matches("\\.\\.?|.*[/\\\\].*")) {
      throw new SyntaxException(SyntaxException.quote(document.name()) + " is not a name");
    }
    claim(document.title(), document);
    if (isDefault(document)) {
      claim("the default " + document.kind().word(), document);
    }
    if (documents.size() == MAX_SETTINGS) {
      throw new SyntaxException(
          "the documents name more than 1,000,000 things; narrow their host lists");
    }
    documents.add(document);
  }

  private void claim(String what, Document document) {
    String earlier = places.put(what, document.place());
    if (earlier != null) {
      throw new SyntaxException(what + " is already set at " + earlier + "; keep one");
    }
  }

  /** Checks only the fields that are given, since the setting may already have the others. */
  private static void check(Message setting, Predicate<String> given) {
    if (setting instanceof Partition partition && given.test("nodes")) {
      checkNodes(partition.getNodes());
    } else if (setting instanceof Reservation reservation) {
      checkReservation(reservation, given);
    }
  }

  private static void checkReservation(Reservation reservation, Predicate<String> given) {
    boolean needsNone =
        reservation.getNodes().isEmpty()
            && (reservation.hasChoice() || reservation.getLicencesCount() > 0);
    if (given.test("nodes") && !needsNone) {
      checkNodes(reservation.getNodes());
    }
    if (given.test("duration") && reservation.getDuration().getSeconds() == 0) {
      throw new SyntaxException("field 'duration' is missing or zero; say how long it lasts");
    }
    String zone = reservation.getTimeZone();
    if (given.test("time_zone")
        && zone.isEmpty()
        && reservation.getRepeat() != Repeat.REPEAT_UNSPECIFIED) {
      throw new SyntaxException("field 'repeat' needs 'timeZone', such as America/Toronto");
    }
    try {
      if (!zone.isEmpty()) {
        ZoneId _ = ZoneId.of(zone);
      }
    } catch (DateTimeException e) {
      throw new SyntaxException(
          "field 'timeZone': "
              + SyntaxException.quote(zone)
              + " is unknown; write it like America/Toronto");
    }
  }

  private static void checkNodes(String nodes) {
    if (nodes.isBlank()) {
      throw new SyntaxException("field 'nodes' is missing; give a host list, or ALL");
    }
    HostList.check(nodes);
  }

  private static boolean isDefault(Document document) {
    return (document.message() instanceof Partition partition && partition.getIsDefault())
        || (document.message() instanceof Qos qos && qos.getIsDefault());
  }
}
