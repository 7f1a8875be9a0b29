package dev.allot.cli.slurm;

import com.google.protobuf.Message;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobView;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Reservation;
import dev.allot.cli.shell.Shell;
import dev.allot.client.AllotClient;
import dev.allot.client.ApiException;
import dev.allot.client.JobsClient;
import dev.allot.client.NodesClient;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.commands.scontrol.Assignments;
import dev.allot.slurm.commands.scontrol.UpdateParser;
import dev.allot.slurm.jobs.JobSelection;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs the commands of scontrol that change jobs, nodes, partitions or reservations. */
record ScontrolChanges(Shell shell) {
  int control(String verb, List<String> words) {
    JobsClient jobs = shell.client().jobs();
    List<String> ids =
        JobSelection.ids(
            JobSelection.split(
                words.stream().map(word -> word.replaceFirst("(?i)^job(id)?=", "")).toList()),
            "Invalid job id specified: ");
    if (ids.isEmpty()) {
      return ScontrolCommand.refuse(shell, "too few arguments for keyword:" + verb);
    }
    int status = 0;
    for (String id : ids) {
      status |=
          onJob(
              id,
              "Invalid user id",
              verb.startsWith("requeue") ? "" : "slurm_suspend error: ",
              () -> {
                switch (verb) {
                  case "hold", "uhold" -> jobs.hold(id);
                  case "release" -> jobs.release(id);
                  case "suspend" -> jobs.suspend(id);
                  case "resume" -> jobs.resume(id);
                  default -> jobs.requeue(id);
                }
              });
    }
    return status;
  }

  /** Runs update, create or delete. The target is named as "JobId=4" or as "job 4". */
  int change(String verb, List<String> given) {
    List<String> words = new ArrayList<>(given);
    boolean bare = !words.isEmpty() && !words.getFirst().contains("=");
    if (bare && words.size() > 1 && !words.get(1).contains("=")) {
      words.addFirst(words.removeFirst() + "=" + words.removeFirst());
    } else if (bare) {
      words.removeFirst();
    }
    Assignments assignments = new Assignments(words);
    Optional<String> job = verb.equals("update") ? assignments.take("Job|Id") : Optional.empty();
    if (job.isPresent()) {
      int status = 0;
      for (String id :
          JobSelection.ids(JobSelection.split(List.of(job.get())), "Invalid job id specified: ")) {
        status |=
            onJob(id, "Access/permission denied", "", () -> updateJob(id, new Assignments(words)));
      }
      return status;
    }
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

  private void updateJob(String id, Assignments words) {
    JobsClient jobs = shell.client().jobs();
    Optional<String> _ = words.take("Job|Id");
    Job job = UpdateParser.job(id, words, () -> jobs.get(id, JobView.JOB_VIEW_BASIC), shell.now());
    jobs.update(job, changed(words));
  }

  private void nodes(String verb, Assignments words) {
    List<String> names =
        HostList.expand(
            words
                .take("Node|Name")
                .filter(_ -> !verb.equals("create"))
                .orElseThrow(
                    () ->
                        new SyntaxException(
                            "No valid entity in "
                                + verb
                                + " command; give PartitionName= or ReservationName=, or to update, JobId= or NodeName=")));
    NodesClient client = shell.client().nodes();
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
    if (!drains && !reason.isEmpty()) {
      shell.warn("Reason has no effect without State=DRAIN");
    }
    if (state.equals("DOWN")) {
      shell.warn(
          "State=DOWN only drains; requeue the node's jobs or, if it is dead, use allot nodes fence");
    }
    for (String name : names) {
      if (!paths.isEmpty()) {
        client.update(edit.toBuilder().setName(name).build(), paths);
      }
      if (drains) {
        client.drain(name, reason);
      } else if (!state.isEmpty()) {
        client.resume(name);
      }
    }
  }

  private void partition(String verb, String name, Assignments words) {
    save(verb, "/v1/partitions", name, words, () -> UpdateParser.partition(name, words));
  }

  private void reservation(String verb, String name, Assignments words) {
    save(
        verb,
        "/v1/reservations",
        name,
        words,
        () ->
            UpdateParser.reservation(
                name,
                words,
                () ->
                    verb.equals("create")
                        ? DateTimes.timestamp(shell.now())
                        : shell
                            .client()
                            .get(
                                AllotClient.path("/v1/reservations", name),
                                Reservation.getDefaultInstance())
                            .getStartTime(),
                shell.now()));
    if (!verb.equals("delete")) {
      shell
          .out()
          .println(verb.equals("create") ? "Reservation created: " + name : "Reservation updated.");
    }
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
    List<String> paths = changed(words);
    if (verb.equals("create")) {
      client.create(collection, setting);
    } else {
      client.update(AllotClient.path(collection, name), setting, paths);
    }
  }

  private static List<String> changed(Assignments words) {
    List<String> paths = words.finish();
    if (paths.isEmpty()) {
      throw new SyntaxException("No changes specified");
    }
    return paths;
  }

  /**
   * Says what went wrong in Slurm's words where it has them, and again after the summary's start if
   * there is one.
   */
  private int onJob(String id, String denied, String summary, Runnable action) {
    try {
      action.run();
      return 0;
    } catch (ApiException e) {
      if (e.affectsAllCalls()) {
        throw e;
      }
      String problem =
          e.isNotFound() ? "Invalid job id specified" : e.isDenied() ? denied : e.getMessage();
      int status = ScontrolCommand.refuse(shell, problem + " for job " + id);
      return summary.isEmpty() || !(e.isNotFound() || e.isDenied())
          ? status
          : ScontrolCommand.refuse(shell, summary + problem);
    }
  }
}
