package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListReservationsResponse;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Policy;
import dev.allot.api.v1.Reservation;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.scontrol.ClusterDescriptions;
import dev.allot.slurm.commands.scontrol.ConfigDescription;
import dev.allot.slurm.commands.scontrol.JobDescription;
import dev.allot.slurm.commands.scontrol.KeyValueRecord;
import dev.allot.slurm.commands.squeue.Squeue;
import dev.allot.slurm.commands.squeue.SqueueField;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Runs "scontrol show". */
record ScontrolShow(Shell shell, boolean oneLine, boolean details) {
  private static final List<String> ENTITIES =
      List.of(
          "jobs",
          "jobid",
          "nodes",
          "nodename",
          "partitions",
          "partitionname",
          "reservations",
          "reservationname",
          "licenses",
          "configuration",
          "hostnames",
          "hostlist",
          "hostlistsorted");

  int run(List<String> given) {
    List<String> words =
        new ArrayList<>(given.isEmpty() ? List.of() : List.of(given.getFirst().split("=", 2)));
    given.stream().skip(1).forEach(words::add);
    if (words.isEmpty() || words.size() > 2) {
      return ScontrolCommand.refuse(
          shell, "too " + (words.isEmpty() ? "few" : "many") + " arguments for keyword:show");
    }
    Optional<String> name = words.stream().skip(1).findFirst();
    return switch (ScontrolCommand.keyword(words.getFirst(), ENTITIES).orElse("")) {
      case "jobs", "jobid" -> jobs(name);
      case "nodes", "nodename" -> nodes(name);
      case "partitions", "partitionname" -> {
        List<Node> nodes = shell.client().nodes().list();
        yield named(
            "Partition",
            name,
            shell.client().partitions().getPartitionsList(),
            Partition::getName,
            one -> ClusterDescriptions.of(one, nodes));
      }
      case "reservations", "reservationname" ->
          named(
              "Reservation",
              name,
              shell
                  .client()
                  .get("/v1/reservations", ListReservationsResponse.getDefaultInstance())
                  .getReservationsList(),
              Reservation::getName,
              one -> ClusterDescriptions.of(one, shell.now()));
      case "licenses" -> licences(name);
      case "configuration" -> print(ConfigDescription.lines(policy(), shell.now()));
      case "hostnames" ->
          print(
              HostList.expand(
                  name.or(() -> Optional.ofNullable(shell.environment().get("SLURM_JOB_NODELIST")))
                      .or(() -> Optional.ofNullable(shell.environment().get("SLURM_NODELIST")))
                      .orElseThrow(
                          () ->
                              new SyntaxException(
                                  "host list is empty; give one, or run this in a job"))));
      case "hostlist" -> print(List.of(HostList.compress(hosts(name))));
      case "hostlistsorted" ->
          print(List.of(HostList.compress(hosts(name).stream().sorted(HostList.ORDER).toList())));
      default ->
          ScontrolCommand.refuse(shell, "invalid entity:" + words.getFirst() + " for keyword:show");
    };
  }

  private int jobs(Optional<String> id) {
    JobSelection selection =
        JobSelection.of(
            JobSelection.ids(
                JobSelection.split(id.stream().toList()), "Invalid job id specified: "),
            JobStates.parse(List.of("all")));
    if (id.isEmpty()) {
      selection =
          new JobSelection(
              selection.request().toBuilder()
                  .setSince(DateTimes.timestamp(shell.now().minus(Squeue.ENDED_JOB_AGE)))
                  .build(),
              selection.named(),
              selection.nodes(),
              selection.states());
    }
    List<Job> found = shell.client().jobs().all(selection);
    if (found.isEmpty()) {
      return id.isPresent()
          ? ScontrolCommand.refuse(shell, "slurm_load_jobs error: Invalid job id specified")
          : print(List.of("No jobs in the system"));
    }
    SqueueField.Style style = new SqueueField.Style(shell.now().getZone(), true, new LocalUsers());
    found.forEach(
        job ->
            shell
                .out()
                .println(
                    new JobDescription(job, style, details).description().text(oneLine)
                        + (oneLine ? " " : "\n   \n")));
    return 0;
  }

  private int nodes(Optional<String> list) {
    Map<String, Node> nodes = new TreeMap<>(HostList.ORDER);
    shell.client().nodes().list().forEach(node -> nodes.put(node.getName(), node));
    int status = 0;
    for (String name : list.isPresent() ? HostList.expand(list.get()) : nodes.keySet()) {
      status |=
          named(
              "Node",
              Optional.of(name),
              Optional.ofNullable(nodes.get(name)).stream().toList(),
              Node::getName,
              node -> ClusterDescriptions.of(node, shell.now().getZone()));
    }
    return status;
  }

  private int licences(Optional<String> name) {
    Map<String, Long> totals = new TreeMap<>(policy().getLicencesMap());
    name.ifPresent(only -> totals.keySet().retainAll(Set.of(only)));
    if (totals.isEmpty()) {
      return print(List.of("No licenses configured in Slurm."));
    }
    List<Job> holding = shell.client().jobs().all(JobSelection.of(List.of(), JobStates.HOLDING));
    totals.forEach(
        (licence, total) ->
            shell
                .out()
                .println(ClusterDescriptions.ofLicence(licence, total, holding).text(oneLine)));
    return 0;
  }

  private <T> int named(
      String kind,
      Optional<String> name,
      List<T> all,
      Function<T, String> nameOf,
      Function<T, KeyValueRecord> description) {
    List<T> found =
        all.stream().filter(one -> name.isEmpty() || name.get().equals(nameOf.apply(one))).toList();
    found.forEach(
        one -> shell.out().println(description.apply(one).text(oneLine) + (oneLine ? "" : "\n")));
    if (found.isEmpty()) {
      print(
          List.of(
              name.map(wanted -> kind + " " + wanted + " not found")
                  .orElse("No " + kind.toLowerCase(Locale.ROOT) + "s in the system")));
    }
    return found.isEmpty() && name.isPresent() ? CommandException.FAILED : 0;
  }

  /** As in Slurm, an absolute path stands for the names in that file. */
  private List<String> hosts(Optional<String> given) {
    String list = given.orElseThrow(() -> new SyntaxException("host list is empty; give one"));
    return HostList.expand(
        list.startsWith("/")
            ? String.join(",", TextFiles.settings(list, shell).strip().split("\\s+", -1))
            : list);
  }

  private Policy policy() {
    return shell.client().get("/v1/policy", Policy.getDefaultInstance());
  }

  private int print(List<String> lines) {
    lines.forEach(line -> shell.out().println(Printable.line(line)));
    return 0;
  }
}
