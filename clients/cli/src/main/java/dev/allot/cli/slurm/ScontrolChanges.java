package dev.allot.cli.slurm;

import com.google.protobuf.Message;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Reservation;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.client.NodesClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.scontrol.Assignments;
import dev.allot.slurm.commands.scontrol.ReservationParser;
import dev.allot.slurm.commands.scontrol.UpdateParser;
import dev.allot.slurm.jobs.NodeFacts;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs the commands of scontrol that change nodes, partitions or reservations. */
record ScontrolChanges(Shell shell) {
  /** Runs update, create or delete. The target is named as "JobId=4" or as "job 4". */
  int change(String verb, List<String> given) {
    List<String> words = new ArrayList<>(given);
    boolean bare = !words.isEmpty() && !words.getFirst().contains("=");
    if (bare && words.size() > 1 && !words.get(1).contains("=")) {
      words.addFirst(words.removeFirst() + "=" + words.removeFirst());
    } else if (bare) {
      words.removeFirst();
    }
    if (verb.equals("update")
        && words.stream()
            .anyMatch(word -> word.matches("(?is)(job|jobid?|jobn|jobname|name)=.*"))) {
      return new ScontrolJobs(shell).update(words);
    }
    // A new reservation may go without a name.
    if (verb.equals("create")
        && bare
        && given.getFirst().matches("(?i)res.*")
        && words.stream().noneMatch(word -> word.matches("(?is)res\\w*=.*"))) {
      words.addFirst("ReservationName=");
    }
    Assignments assignments = new Assignments(words);
    try {
      assignments
          .take("Res|ervationName")
          .ifPresentOrElse(
              name -> reservation(verb, name, assignments),
              () ->
                  assignments
                      .take("Pa|rtitionName")
                      .ifPresentOrElse(
                          name -> partition(verb, name, assignments),
                          () -> nodes(verb, assignments)));
      return 0;
    } catch (ApiException e) {
      return ScontrolCommand.refuse(
          shell, "slurm_update error: " + (e.isDenied() ? "Invalid user id" : e.getMessage()));
    }
  }

  /** Every reboot here is Slurm's ASAP, and ends in RESUME. */
  int reboot(List<String> words) {
    List<String> rest =
        words.stream().filter(word -> !word.matches("(?i)asap|nextstate=resume")).toList();
    Assignments assignments =
        new Assignments(rest.stream().filter(word -> word.contains("=")).toList());
    String reason = assignments.take("Re|ason").orElse("Reboot ASAP");
    assignments.finish();
    List<String> names =
        rest.stream()
            .filter(word -> !word.contains("="))
            .flatMap(list -> HostList.expand(list).stream())
            .toList();
    if (names.isEmpty()) {
      throw new SyntaxException("name the nodes to reboot");
    }
    NodesClient client = shell.client().nodes();
    names.forEach(name -> client.reboot(name, reason));
    return 0;
  }

  int cancelReboot(List<String> words) {
    if (words.size() != 1) {
      throw new SyntaxException("name the nodes whose reboot is to be cancelled");
    }
    NodesClient client = shell.client().nodes();
    NodeFacts.named(words.getFirst(), client.list()).stream()
        .filter(node -> node.getDrain().getReboot())
        .forEach(node -> client.resume(node.getName()));
    return 0;
  }

  /** Gives a node that is out of service another reason. */
  private void reword(String name, String reason) {
    NodesClient client = shell.client().nodes();
    Node node = node(name);
    if (!node.hasDrain()) {
      shell.warn("Reason has no effect without State=DRAIN");
    } else if (node.getDrain().getDown()) {
      client.setDown(name, reason);
    } else if (node.getDrain().getReboot()) {
      client.reboot(name, reason);
    } else {
      client.drain(name, reason);
    }
  }

  private Node node(String name) {
    return shell.client().get(AllotClient.path("/v1/nodes", name), Node.getDefaultInstance());
  }

  private void nodes(String verb, Assignments words) {
    String list =
        words
            .take("Node|Name")
            .filter(_ -> !verb.equals("create"))
            .orElseThrow(
                () ->
                    new SyntaxException(
                        "No valid entity in "
                            + verb
                            + " command; give PartitionName= or ReservationName=, or to update, JobId= or NodeName="));
    NodesClient client = shell.client().nodes();
    List<String> names =
        list.equalsIgnoreCase("ALL")
            ? client.list().stream().map(Node::getName).toList()
            : HostList.expand(list);
    if (verb.equals("delete")) {
      words.finish();
      names.forEach(client::delete);
      return;
    }
    String state = words.take("St|ate").orElse("").toUpperCase(Locale.ROOT);
    String reason = words.take("Rea|son").orElse("");
    Node edit = UpdateParser.node(words);
    List<String> paths = state.isEmpty() && reason.isEmpty() ? changed(words) : words.finish();
    if (!state.matches("|DRAIN|DOWN|FAIL|RESUME|UNDRAIN|IDLE")) {
      throw new SyntaxException(
          "Invalid input: State=" + Printable.line(state) + "; use DRAIN, DOWN or RESUME");
    }
    boolean drains = state.matches("DRAIN|DOWN|FAIL");
    if (drains && reason.isBlank()) {
      throw new SyntaxException(
          "You must specify a reason when DOWNING or DRAINING a node. Request denied");
    }
    if (!drains && !state.isEmpty() && !reason.isEmpty()) {
      shell.warn("Reason has no effect on a node in service");
    }
    words.warnings().forEach(shell::warn);
    for (String name : names) {
      if (!paths.isEmpty()) {
        client.update(edit.toBuilder().setName(name).build(), paths);
      }
      // As in Slurm, only RESUME brings back a node that was set down.
      boolean staysDown = state.matches("DRAIN|FAIL|UNDRAIN") && node(name).getDrain().getDown();
      if (staysDown && !drains) {
        shell.warn("node " + name + " stays down; State=RESUME brings it back");
      } else if (state.equals("DOWN") || staysDown) {
        client.setDown(name, reason);
      } else if (drains) {
        client.drain(name, reason);
      } else if (state.isEmpty() && !reason.isEmpty()) {
        reword(name, reason);
      } else if (!state.isEmpty()) {
        client.resume(name);
      }
    }
  }

  private void partition(String verb, String name, Assignments words) {
    save(verb, "/v1/partitions", name, words, () -> UpdateParser.partition(name, words));
  }

  private void reservation(String verb, String given, Assignments words) {
    AllotClient client = shell.client();
    String path = "/v1/reservations";
    if (!verb.equals("create")) {
      save(
          verb,
          path,
          given,
          words,
          () ->
              ReservationParser.parse(
                  given,
                  words,
                  () -> client.get(AllotClient.path(path, given), Reservation.getDefaultInstance()),
                  shell.now()));
      shell.print(verb.equals("update") ? List.of("Reservation updated.") : List.of());
      return;
    }

    Reservation.Builder reservation =
        ReservationParser.parse(
            given,
            words,
            () -> Reservation.newBuilder().setStartTime(DateTimes.timestamp(shell.now())).build(),
            shell.now())
            .toBuilder();

    if (given.isEmpty()) {
      String stem =
          Stream.concat(
                      reservation.getAccess().getAccountsList().stream(),
                      reservation.getAccess().getUsersList().stream())
                  .findFirst()
                  .orElse("resv")
              + "_";
      Set<String> taken =
          client.reservations().stream().map(Reservation::getName).collect(Collectors.toSet());
      reservation.setName(
          IntStream.iterate(1, number -> number + 1)
              .mapToObj(number -> stem + number)
              .filter(name -> !taken.contains(name))
              .findFirst()
              .orElseThrow());
    }
    save(verb, path, reservation.getName(), words, reservation::build);
    shell.out().println("Reservation created: " + reservation.getName());
  }

  private void save(
      String verb, String collection, String name, Assignments words, Supplier<Message> read) {
    AllotClient client = shell.client();
    if (verb.equals("delete")) {
      words.finish();
      client.delete(AllotClient.path(collection, name));
      return;
    }
    Message setting = read.get();
    List<String> paths = verb.equals("create") ? words.finish() : changed(words);
    words.warnings().forEach(shell::warn);
    if (verb.equals("create")) {
      client.create(collection, setting);
    } else if (!paths.isEmpty()) {
      client.update(AllotClient.path(collection, name), setting, paths);
    }
  }

  static List<String> changed(Assignments words) {
    List<String> paths = words.finish();
    if (paths.isEmpty() && words.warnings().isEmpty()) {
      throw new SyntaxException("No changes specified");
    }
    return paths;
  }
}
