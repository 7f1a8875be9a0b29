package dev.allot.scheduler.commit;

import static java.util.Objects.requireNonNull;

import dev.allot.engine.Engine;
import dev.allot.engine.events.Decisions;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;

/** Applies the commands of one transaction to the engine, and works out their answers. */
final class Batch {
  private final Engine engine;
  private final long nowMillis;

  /** The jobs that the batch read from storage, and after the decisions those that it changed. */
  private final Map<Long, Job> jobs = new HashMap<>();

  private final Map<Store.RequestKey, Earlier> requests = new HashMap<>();
  private final SequencedMap<String, Content> contents = new LinkedHashMap<>();

  /** The job that a request id has already given. */
  private record Earlier(long jobId, String scriptHash) {}

  /** Reads what the commands need from storage: at most three queries, however many they are. */
  Batch(Engine engine, Store store, List<Command> commands, long nowMillis) {
    this.engine = engine;
    this.nowMillis = nowMillis;
    JobTable active = engine.snapshot().jobs();
    List<Store.RequestKey> keys = new ArrayList<>();
    List<Long> mentioned = new ArrayList<>();
    for (Command command : commands) {
      if (command instanceof Command.Submit submit) {
        submit.jobs().stream().map(Batch::key).flatMap(Optional::stream).forEach(keys::add);
        mentioned.addAll(
            new Event.Submit(submit.jobs().stream().map(Command.NewJob::submission).toList())
                .mentions());
      } else if (command instanceof Command.Apply apply) {
        mentioned.addAll(apply.event().mentions());
      }
    }
    for (Job job : keys.isEmpty() ? List.<Job>of() : store.findByRequest(keys)) {
      jobs.put(job.id(), job);
      requests.put(
          Store.RequestKey.of(job.spec()),
          new Earlier(job.id(), job.spec().payload().scriptHash()));
    }
    for (Job job : EndedJobLoader.of(mentioned, active, store::findById)) {
      jobs.put(job.id(), job);
      engine.apply(new Event.Recall(job), nowMillis);
    }
  }

  Outcome apply(Command command) {
    return switch (command) {
      case Command.Submit submit -> submit(submit.jobs());
      case Command.Apply apply -> engine.apply(apply.event(), nowMillis);
      case Command.Attach _ -> new Outcome.Accepted(List.of());
    };
  }

  /** The contents of the jobs that were admitted. */
  List<Content> contents() {
    return List.copyOf(contents.values());
  }

  void decided(Decisions decisions) {
    decisions.jobs().forEach(job -> jobs.put(job.id(), job));
  }

  Answer answer(Outcome outcome, JobTable active) {
    return switch (outcome) {
      case Outcome.Refused refused -> new Answer.Refused(refused);
      case Outcome.Accepted accepted ->
          new Answer.Done(
              accepted.jobIds().stream()
                  .map(id -> requireNonNull(jobs.containsKey(id) ? jobs.get(id) : active.get(id)))
                  .toList(),
              accepted.notes());
    };
  }

  private Outcome submit(List<Command.NewJob> asked) {
    Long[] ids = new Long[asked.size()];
    List<Integer> fresh = new ArrayList<>();
    for (int item = 0; item < asked.size(); item++) {
      Earlier earlier = key(asked.get(item)).map(requests::get).orElse(null);
      if (earlier == null) {
        fresh.add(item);
      } else if (earlier.scriptHash().equals(scriptHash(asked.get(item)))) {
        ids[item] = earlier.jobId();
      } else {
        String message =
            "This request id gave job %d, which has another script. Use a new request id."
                .formatted(earlier.jobId());
        return new Outcome.Refused(Outcome.Kind.ALREADY_EXISTS, "requestId", message, item);
      }
    }
    List<Event.Submission> submissions =
        fresh.stream().map(i -> asked.get(i).submission()).toList();
    if (fresh.isEmpty()) {
      return new Outcome.Accepted(List.of(ids));
    }
    return switch (engine.apply(new Event.Submit(submissions), nowMillis)) {
      case Outcome.Refused refused -> refused.atItem(fresh.get(refused.item()));
      case Outcome.Accepted accepted -> {
        for (int i = 0; i < fresh.size(); i++) {
          ids[fresh.get(i)] = accepted.jobIds().get(i);
          admitted(asked.get(fresh.get(i)), accepted.jobIds().get(i));
        }
        yield new Outcome.Accepted(List.of(ids), accepted.notes());
      }
    };
  }

  private void admitted(Command.NewJob job, long id) {
    key(job).ifPresent(key -> requests.put(key, new Earlier(id, scriptHash(job))));
    job.contents().forEach(content -> contents.put(content.hash(), content));
  }

  private static String scriptHash(Command.NewJob job) {
    return job.submission().spec().payload().scriptHash();
  }

  private static Optional<Store.RequestKey> key(Command.NewJob job) {
    return Optional.of(Store.RequestKey.of(job.submission().spec()))
        .filter(key -> !key.requestId().isEmpty());
  }
}
