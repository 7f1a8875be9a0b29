package dev.allot.simulation;

import com.google.protobuf.ByteString;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Requester;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.JobPaths;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.scheduler.commit.Command;
import dev.allot.scheduler.commit.Content;
import dev.allot.scheduler.mapping.ArrayMessages;
import dev.allot.scheduler.mapping.DependencyMessages;
import java.util.Collection;
import java.util.List;
import java.util.Random;

/** Users who submit single jobs, parallel jobs, arrays and chains, and cancel some. */
final class Clients {
  static final int JOBS = 40;
  private static final Content SCRIPT = Content.of(ByteString.copyFromUtf8("#!/bin/sh\n"));
  private static final Content INVOCATION = Content.of(ByteString.EMPTY);

  private Clients() {}

  static void begin(World world, SimulatedCluster cluster) {
    for (int i = 0; i < JOBS; i++) {
      String requestId = "request-" + i;
      Event.Submission submission = submission(requestId, world.random);
      cluster.insistAfter(
          world.random.nextInt(120_000),
          () ->
              new Command.Submit(
                  List.of(newJob(submission, cluster.witness.acknowledged.values(), world.random))),
          done -> {
            long id = done.jobs().getFirst().id();
            cluster.witness.told(requestId, id);
            if (world.random.nextInt(6) == 0) {
              Event cancel = new Event.Control(id, new Requester("ada", false), Event.Verb.CANCEL);
              cluster.insistAfter(
                  world.random.nextInt(30_000), () -> new Command.Apply(cancel), _ -> {});
            }
          });
    }
  }

  private static Event.Submission submission(String requestId, Random random) {
    Request request =
        new Request(
            random.nextInt(4) == 0 ? 2 : 1,
            0,
            0,
            0,
            random.nextInt(1, 3),
            Request.Memory.UNSTATED,
            Request.Gpus.NONE,
            false,
            Resources.NONE,
            Constraints.NONE,
            Request.Cpus.BY_TASKS,
            Resources.NONE,
            false);
    JobSpec spec =
        JobSpec.of("ada", request)
            .withLimitSeconds(60)
            .withQos(List.of("low", "normal", "high").get(random.nextInt(3)))
            .withPayload(
                new JobSpec.Payload(
                    requestId, SCRIPT.hash(), INVOCATION.hash(), new JobPaths("", "", ""), "", ""));
    ArrayProgress array = random.nextInt(8) == 0 ? ArrayMessages.read("array", "0-2%2") : null;
    return new Event.Submission(spec, false, Dependencies.NONE, array, false);
  }

  /** Some jobs wait for one that has been acknowledged, and that may have ended long ago. */
  private static Command.NewJob newJob(
      Event.Submission asked, Collection<Long> earlier, Random random) {
    String dependency =
        earlier.isEmpty() || random.nextInt(4) > 0
            ? ""
            : "afterany:" + List.copyOf(earlier).get(random.nextInt(earlier.size()));
    return new Command.NewJob(
        new Event.Submission(
            asked.spec(),
            false,
            DependencyMessages.read("dependency", dependency, false),
            asked.array(),
            false),
        List.of(SCRIPT, INVOCATION));
  }
}
