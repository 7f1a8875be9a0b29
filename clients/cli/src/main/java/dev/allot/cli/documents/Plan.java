package dev.allot.cli.documents;

import com.google.protobuf.Message;
import dev.allot.api.v1.ListNodesRequest;
import dev.allot.api.v1.ListNodesResponse;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.RecentUsage;
import dev.allot.api.v1.Repeat;
import dev.allot.api.v1.Reservation;
import dev.allot.api.v1.Topology;
import dev.allot.cli.client.Accounts;
import dev.allot.cli.client.ApiException;
import dev.allot.cli.client.Settings;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.topology.Topologies;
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
import java.util.function.Predicate;

/** Documents that have passed every check that needs no cluster, in the order of applying. */
public final class Plan {
  private static final int MAX_SETTINGS = 1_000_000;

  private final List<Document> documents = new ArrayList<>();
  private final Map<String, String> places = new HashMap<>();

  public Plan(List<Document> read) {
    for (Document document : read) {
      placed(document, () -> add(document));
    }
    // A new default comes first, so that the cluster is never without one. Removals come last and
    // backwards, when nothing names what they remove.
    documents.sort(
        Comparator.comparing(Plan::removes)
            .thenComparing(
                (a, b) -> removes(a) ? b.kind().compareTo(a.kind()) : a.kind().compareTo(b.kind()))
            .thenComparing(document -> !isDefault(document)));
  }

  /** One in which each document is the whole of its setting. */
  public static Plan replacing(List<Document> read) {
    return new Plan(read.stream().map(Document::whole).toList());
  }

  public List<Document> documents() {
    return documents;
  }

  /** Prints each value before and after, and changes nothing. */
  public void preview(Shell shell) {
    for (Step step : steps(shell)) {
      step.foresee().forEach(outcome -> outcome.printForeseen(shell));
    }
  }

  /** Creates or changes each setting in turn, and stops at the first that is refused. */
  public void apply(Shell shell) {
    int done = 0;
    for (Step step : steps(shell)) {
      try {
        List<Outcome> outcomes = step.send();
        outcomes.forEach(outcome -> outcome.printDone(shell));
        done += outcomes.size();
      } catch (ApiException e) {
        throw new CommandException(
            e.exitStatus(),
            step.subject()
                + ": "
                + e.getMessage()
                + " ("
                + done
                + " of "
                + documents.size()
                + " were applied; it is safe to apply the file again)",
            e);
      }
    }
  }

  /** Reads all that the documents name, before any is sent. */
  private List<Step> steps(Shell shell) {
    Settings settings = new Settings(shell);
    Map<String, Node> nodes = new HashMap<>();
    if (!of(Kind.NODE).isEmpty()) {
      settings
          .all(
              Kind.NODE.path(),
              ListNodesRequest.getDefaultInstance(),
              ListNodesResponse.getDefaultInstance())
          .getNodesList()
          .forEach(node -> nodes.put(node.getName(), node));
    }
    List<Step> steps = new ArrayList<>();
    List<String> awaited = new ArrayList<>();
    Set<Kind> batched = EnumSet.noneOf(Kind.class);
    for (Document document : documents) {
      Kind kind = document.kind();
      if (kind == Kind.ACCOUNT || kind == Kind.RECENT_USAGE) {
        if (batched.add(kind)) {
          steps.add(
              kind == Kind.ACCOUNT
                  ? new AccountBatch(of(kind), new Accounts(shell))
                  : new UsageBatch(of(kind), shell));
        }
      } else if (kind == Kind.NODE && !nodes.containsKey(document.name())) {
        // Only its agent brings a node into being.
        awaited.add(document.name());
      } else {
        Message present =
            kind == Kind.NODE ? nodes.get(document.name()) : SettingStep.read(settings, document);
        if (present == null && !removes(document)) {
          placed(document, () -> check(document.message(), _ -> true));
        }
        steps.add(new SettingStep(shell, settings, document, present));
      }
    }
    if (!awaited.isEmpty()) {
      shell.warn(
          "these nodes have not joined, so their features and weights are not set; once they have, apply the file with --kind node: "
              + HostList.compress(awaited));
    }
    return steps;
  }

  private List<Document> of(Kind kind) {
    return documents.stream().filter(one -> one.kind() == kind).toList();
  }

  private static boolean removes(Document document) {
    return document.ensure() == Document.Ensure.ABSENT;
  }

  private static void placed(Document document, Runnable check) {
    try {
      check.run();
    } catch (SyntaxException e) {
      throw new SyntaxException(document.place() + ": " + e.getMessage());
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
                  Kind.NODE,
                  name,
                  node,
                  document.stated(),
                  List.of(),
                  document.place(),
                  document.ensure()));
        }
        return;
      }
      case Topology topology -> Topologies.checked(topology);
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

  /** A field that is not given may be one that the setting has already. */
  private static void check(Message setting, Predicate<String> given) {
    if (setting instanceof Partition partition && given.test("nodes")) {
      checkNodes(partition.getNodes());
    } else if (setting instanceof Reservation reservation) {
      checkReservation(reservation, given);
    }
  }

  private static void checkReservation(Reservation reservation, Predicate<String> given) {
    if (given.test("nodes")) {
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
