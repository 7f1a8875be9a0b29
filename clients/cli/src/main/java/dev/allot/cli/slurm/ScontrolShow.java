package dev.allot.cli.slurm;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.ListQosResponse;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.Policy;
import dev.allot.api.v1.Programme;
import dev.allot.api.v1.Reservation;
import dev.allot.api.v1.Topology;
import dev.allot.cli.shell.CommandException;
import dev.allot.cli.shell.Shell;
import dev.allot.cli.shell.TextFiles;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.scontrol.ClusterDescriptions;
import dev.allot.slurm.commands.scontrol.ConfigDescription;
import dev.allot.slurm.commands.scontrol.JobDescription;
import dev.allot.slurm.commands.scontrol.KeyValueRecord;
import dev.allot.slurm.commands.scontrol.Scontrol;
import dev.allot.slurm.commands.scontrol.StepDescription;
import dev.allot.slurm.commands.squeue.Squeue;
import dev.allot.slurm.commands.squeue.SqueueField;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.jobs.JobSteps;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.json.ClusterJson;
import dev.allot.slurm.json.JobJson;
import dev.allot.slurm.json.JsonAnswer;
import dev.allot.slurm.options.Arguments;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.StepRef;
import dev.allot.slurm.values.TimeFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs "scontrol show". */
record ScontrolShow(Shell shell, Arguments arguments) {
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
          "hostlistsorted",
          "topology",
          "steps");

  /** Slurm's other entities, with what to use here instead. */
  private static final Map<String, String> REFUSED =
      Map.of(
          "assoc_mgr",
          "sacctmgr show association, or sshare",
          "daemons",
          "allot doctor",
          "slurmd",
          "scontrol show node",
          "aliases",
          "scontrol show node");

  int run(List<String> given) {
    List<String> words =
        new ArrayList<>(given.isEmpty() ? List.of() : List.of(given.getFirst().split("=", 2)));
    given.stream().skip(1).forEach(words::add);
    if (words.isEmpty() || words.size() > 2) {
      return ScontrolCommand.refuse(
          shell, "too " + (words.isEmpty() ? "few" : "many") + " arguments for keyword:show");
    }
    Optional<String> name = words.stream().skip(1).findFirst();
    String instead = REFUSED.get(words.getFirst().toLowerCase(Locale.ROOT));
    if (instead != null) {
      throw new CommandException("not supported: show " + words.getFirst() + "; use " + instead);
    }
    String entity = Scontrol.keyword(words.getFirst(), ENTITIES).orElse("");
    if (isJson() && entity.matches("conf.*|host.*|topology|steps")) {
      throw new CommandException(
          "not supported: --json or --yaml with show " + entity + "; leave it out");
    }
    return switch (entity) {
      case "jobs", "jobid" -> jobs(name);
      case "nodes", "nodename" -> nodes(name);
      case "partitions", "partitionname" -> {
        List<Node> nodes = shell.client().nodes().list();
        yield named(
            "Partition",
            name.stream().toList(),
            shell.client().partitions().getPartitionsList(),
            Partition::getName,
            one -> ClusterDescriptions.of(one, nodes),
            found -> ClusterJson.partitions(found, nodes, Instant.now()));
      }
      case "reservations", "reservationname" -> {
        List<Node> nodes = shell.client().nodes().list();
        yield named(
            "Reservation",
            name.stream().toList(),
            shell.client().reservations(),
            Reservation::getName,
            one -> ClusterDescriptions.of(one, nodes, shell.timeFormat()),
            found -> ClusterJson.reservations(found, nodes, shell.now()));
      }
      case "steps" -> steps(name);
      case "licenses" -> licences(name);
      case "configuration" -> config();
      case "topology" -> {
        List<String> lines = ClusterDescriptions.of(topology(), name);
        if (lines.isEmpty()) {
          shell.error(
              name.map(wanted -> "Topology information contains no switch or node named " + wanted)
                  .orElse("No topology information available"));
        }
        yield print(lines);
      }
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
    if (found.isEmpty() && id.isPresent()) {
      return ScontrolCommand.refuse(shell, "slurm_load_jobs error: Invalid job id specified");
    }
    if (isJson()) {
      shell.print(JobJson.answer(found, shell.process().users(), Instant.now()), arguments);
      return 0;
    }
    SqueueField.Style style =
        new SqueueField.Style(shell.timeFormat(), true, false, shell.process().users());
    found.stream()
        .map(ArrayRows.shortener(shell.environment()))
        .forEach(
            job ->
                shell
                    .out()
                    .println(
                        new JobDescription(job, style, arguments.has("details"))
                                .description()
                                .text(oneLine())
                            + (oneLine() ? " " : "\n   \n")));
    return print(found.isEmpty() ? List.of("No jobs in the system") : List.of());
  }

  private int steps(Optional<String> id) {
    List<StepRef> named = id.stream().map(StepRef::parse).toList();
    JobSelection selection =
        JobSelection.of(
            JobSelection.ids(
                named.stream().map(StepRef::job).toList(), "Invalid job id specified: "),
            JobStates.HOLDING);
    SqueueField.Style style =
        new SqueueField.Style(shell.timeFormat(), true, false, shell.process().users());
    List<String> found =
        LiveSteps.of(shell, shell.client().jobs().all(selection), true).stream()
            .flatMap(
                job ->
                    JobSteps.withScript(job).stream()
                        .filter(step -> JobSteps.isNamed(named, job, JobSteps.name(step)))
                        .map(step -> StepDescription.of(job, step, style).text(oneLine())))
            .toList();
    if (found.isEmpty()) {
      print(
          List.of(
              id.map(wanted -> "Job step " + wanted + " not found")
                  .orElse("No job steps in the system")));
      return id.isPresent() ? CommandException.FAILED : 0;
    }
    found.forEach(text -> shell.out().println(text + (oneLine() ? "" : "\n")));
    return 0;
  }

  private int nodes(Optional<String> list) {
    List<Job> holding = arguments.has("details") ? holding() : List.of();
    TimeFormat times = shell.timeFormat();
    return named(
        "Node",
        list.map(HostList::expand).orElse(List.of()),
        NodeFacts.named("ALL", shell.client().nodes().list()),
        Node::getName,
        node ->
            ClusterDescriptions.of(
                node, times, arguments.last("details").map(_ -> NodeFacts.gresUsed(node, holding))),
        found -> ClusterJson.nodes(found, this::holding, Instant.now()));
  }

  private int licences(Optional<String> name) {
    Map<String, Long> totals = new TreeMap<>(policy().getLicencesMap());
    name.ifPresent(only -> totals.keySet().retainAll(Set.of(only)));
    List<Job> holding = totals.isEmpty() ? List.of() : holding();
    if (isJson()) {
      shell.print(ClusterJson.licences(totals, holding, Instant.now()), arguments);
      return 0;
    }
    totals.forEach(
        (licence, total) ->
            shell
                .out()
                .println(ClusterDescriptions.ofLicence(licence, total, holding).text(oneLine())));
    return print(totals.isEmpty() ? List.of("No licenses configured in Slurm.") : List.of());
  }

  private int config() {
    AllotClient client = shell.client();
    ConfigDescription.Sources sources =
        new ConfigDescription.Sources(
            client.host(),
            client.scheduler(),
            policy(),
            programme(),
            client.partitions().getPartitionsList(),
            client.get("/v1/qos", ListQosResponse.getDefaultInstance()).getQosList(),
            client.nodes().list(),
            topology());
    print(ConfigDescription.lines(sources, shell.timeFormat(), shell.process().users()));
    return print(List.of("", ScontrolCommand.pingLine(shell, true)));
  }

  /** Tools read the configuration as they start, which must not wait for accounting. */
  private Optional<Programme> programme() {
    try {
      return Optional.of(
          shell
              .client()
              .withRetryLimit(Duration.ZERO)
              .get("/v1/programme", Programme.getDefaultInstance()));
    } catch (ApiException e) {
      shell.warn("PriorityDecayHalfLife is left out: " + e.getMessage());
      return Optional.empty();
    }
  }

  /** Shows those that are named, or all if none is. */
  private <T> int named(
      String kind,
      List<String> names,
      List<T> all,
      Function<T, String> nameOf,
      Function<T, KeyValueRecord> description,
      Function<List<T>, JsonAnswer> json) {
    Map<String, T> byName = all.stream().collect(Collectors.toMap(nameOf, one -> one));
    List<T> found =
        names.isEmpty()
            ? all
            : names.stream().flatMap(name -> Stream.ofNullable(byName.get(name))).toList();
    List<String> missing =
        names.stream()
            .filter(name -> !byName.containsKey(name))
            .map(name -> kind + " " + name + " not found")
            .toList();
    if (isJson()) {
      JsonAnswer answer = json.apply(found);
      missing.forEach(line -> answer.error(line, -1, line, "scontrol"));
      shell.print(answer, arguments);
    } else {
      found.forEach(
          one ->
              shell
                  .out()
                  .println(description.apply(one).text(oneLine()) + (oneLine() ? "" : "\n")));
      print(
          all.isEmpty() && names.isEmpty()
              ? List.of("No " + kind.toLowerCase(Locale.ROOT) + "s in the system")
              : missing);
    }
    return missing.isEmpty() ? 0 : CommandException.FAILED;
  }

  private List<Job> holding() {
    return shell.client().jobs().all(JobSelection.of(List.of(), JobStates.HOLDING));
  }

  private Topology topology() {
    return shell.client().get("/v1/topology", Topology.getDefaultInstance());
  }

  private boolean oneLine() {
    return arguments.has("oneliner");
  }

  private boolean isJson() {
    return JsonAnswer.isAskedFor(arguments);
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
