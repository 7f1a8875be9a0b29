package dev.allot.cli.documents;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.allot.api.v1.Award;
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
import dev.allot.slurm.hosts.HostList;
import dev.allot.slurm.topology.Topologies;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Documents that have passed every check that needs no cluster, in the order of applying. */
public final class Plan {
  private static final int MAX_SETTINGS = 1_000_000;

  /**
   * A file that is applied again must not lift a pause or move a reservation that it is silent on.
   */
  private static final Set<String> KEPT_UNLESS_STATED = Set.of("paused", "start_time");

  private final List<Document> documents = new ArrayList<>();
  private final Map<String, String> places = new HashMap<>();

  public Plan(List<Document> read) {
    for (Document document : read) {
      try {
        add(document);
      } catch (SyntaxException e) {
        throw new SyntaxException(document.place() + ": " + e.getMessage());
      }
    }
    // A new default comes first, so that the cluster is never without one. Removals come last and
    // backwards, when nothing names what they remove.
    documents.sort(
        Comparator.comparing(Plan::removes)
            .thenComparing(
                (a, b) -> removes(a) ? b.kind().compareTo(a.kind()) : a.kind().compareTo(b.kind()))
            .thenComparing(document -> !isDefault(document)));
  }

  public List<Document> documents() {
    return documents;
  }

  /** Creates or replaces each setting in turn, and stops at the first that is refused. */
  public void apply(Shell shell) {
    Settings settings = new Settings(shell);
    List<Document> accounts = documents.stream().filter(one -> one.kind() == Kind.ACCOUNT).toList();
    List<Document> usage =
        documents.stream().filter(one -> one.kind() == Kind.RECENT_USAGE).toList();
    List<String> awaited = new ArrayList<>();
    int done = 0;
    while (done < documents.size()) {
      Document document = documents.get(done);
      boolean batched = document.kind() == Kind.ACCOUNT || document.kind() == Kind.RECENT_USAGE;
      try {
        if (document.kind() == Kind.ACCOUNT) {
          AccountBatch.apply(accounts, new Accounts(shell)).forEach(shell.out()::println);
          done += accounts.size();
        } else if (batched) {
          UsageBatch.apply(usage, shell);
          done += usage.size();
        } else {
          shell.out().println(ensure(settings, document, shell) + " " + document.title());
          done++;
        }
      } catch (ApiException e) {
        if (document.kind() == Kind.NODE && e.isNotFound()) {
          awaited.add(document.name());
          done++;
          continue;
        }
        throw new CommandException(
            e.exitStatus(),
            (batched ? "the accounts" : document.place() + " (" + document.title() + ")")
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
    if (!awaited.isEmpty()) {
      shell.warn(
          "these nodes have not joined, so their features and weights are not set; apply the file again once they have: "
              + HostList.compress(awaited));
    }
  }

  private static boolean removes(Document document) {
    return document.ensure() == Document.Ensure.ABSENT;
  }

  private static String ensure(Settings settings, Document document, Shell shell) {
    if (document.ensure() == Document.Ensure.EXACT) {
      return send(settings, document, shell);
    }
    String path = Settings.path(document.kind().path(), document.name());
    try {
      settings.get(path, document.message());
    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
      return removes(document) ? "There is no" : send(settings, document, shell);
    }
    if (removes(document)) {
      try {
        settings.delete(path);
        return "Deleted";
      } catch (ApiException e) {
        if (e.isGeneral()) {
          throw e;
        }
        shell.warn(document.title() + " stays: " + e.getMessage());
      }
    }
    return "Kept";
  }

  private static String send(Settings settings, Document document, Shell shell) {
    Kind kind = document.kind();
    if (document.message() instanceof Topology topology) {
      settings.put(kind.path(), topology).getWarningsList().forEach(shell::warn);
      return "Set";
    }
    List<String> fields =
        kind.fields().stream()
            .map(FieldDescriptor::getName)
            .filter(name -> !name.equals("name") && !name.equals("account"))
            .filter(name -> !KEPT_UNLESS_STATED.contains(name) || document.stated().contains(name))
            .toList();
    try {
      if (document.message() instanceof Award award) {
        requireSameAccount(settings, award, document);
      }
      warn(
          shell,
          settings.update(
              kind.hasNames() ? Settings.path(kind.path(), document.name()) : kind.path(),
              document.message(),
              fields));
      return "Set";
    } catch (ApiException e) {
      // Only its agent brings a node into being.
      if (!e.isNotFound() || !kind.hasNames() || kind == Kind.NODE) {
        throw e;
      }
    }
    warn(shell, settings.create(kind.path(), document.message()));
    return "Created";
  }

  /** An award's account cannot be changed, so the field is not sent and must not be lost. */
  private static void requireSameAccount(Settings settings, Award award, Document document) {
    String account =
        settings.get(Settings.path(Kind.AWARD.path(), award.getName()), award).getAccount();
    if (!account.equalsIgnoreCase(award.getAccount())) {
      throw new CommandException(
          document.place()
              + ": "
              + document.title()
              + " belongs to the account "
              + account
              + "; name that, or remove the award first");
    }
  }

  private static void warn(Shell shell, Message saved) {
    if (saved instanceof Award award) {
      award.getWarningsList().forEach(shell::warn);
    }
  }

  private void add(Document document) {
    if (document.kind().hasNames() && document.name().isBlank()) {
      throw new SyntaxException("it has no name; add the field 'name'");
    }
    if (removes(document)) {
      if (document.stated().size() > 1) {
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
      case Partition partition -> checkNodes(partition.getNodes());
      case Reservation reservation -> check(reservation);
      default -> {}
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

  private static void check(Reservation reservation) {
    checkNodes(reservation.getNodes());
    if (reservation.getDuration().getSeconds() == 0) {
      throw new SyntaxException("field 'duration' is missing or zero; say how long it lasts");
    }
    String zone = reservation.getTimeZone();
    if (zone.isEmpty() && reservation.getRepeat() != Repeat.REPEAT_UNSPECIFIED) {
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
