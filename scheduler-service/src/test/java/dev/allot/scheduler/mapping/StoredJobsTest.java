package dev.allot.scheduler.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.JobStep;
import dev.allot.engine.model.jobs.ArrayProgress;
import dev.allot.engine.model.jobs.ArrayTask;
import dev.allot.engine.model.jobs.Dependencies;
import dev.allot.engine.model.jobs.IndexSet;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.JobEnd;
import dev.allot.engine.model.jobs.JobPaths;
import dev.allot.engine.model.jobs.JobSpec;
import dev.allot.engine.model.jobs.JobState;
import dev.allot.engine.model.jobs.Milestone;
import dev.allot.engine.model.jobs.Rank;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.jobs.Step;
import dev.allot.engine.model.resources.Constraints;
import dev.allot.engine.model.resources.NodeAllocation;
import dev.allot.engine.model.resources.Request;
import dev.allot.engine.model.resources.Resources;
import dev.allot.mapping.JobAttributes;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Jobs with every field drawn at random come back from storage as they went in. */
class StoredJobsTest {
  private final Random random = new Random(3);

  @Test
  void everyFieldSurvives() {
    for (int i = 0; i < 1000; i++) {
      Job job = job();
      assertThat(StoredJobs.decode(StoredJobs.encode(job))).isEqualTo(job);
    }
  }

  @Test
  void aMillionTasksTakeAFewBytes() {
    ArrayProgress tasks =
        ArrayMessages.read("array", "0-2000000:2%5").after(0, null, JobState.RUNNING, 1);
    Job array =
        Job.submitted(1, JobSpec.of("ada", Request.ofTasks(1)), Job.Hold.NONE, 1).withArray(tasks);

    assertThat(StoredJobs.encode(array).length).isLessThan(200);
    assertThat(JobMessages.facts(array).getArray().getWaiting()).isEqualTo("2-2000000:2");
  }

  @Test
  void anArrayCountsEachTaskOnce() {
    ArrayProgress tasks =
        ArrayMessages.read("array", "1-6")
            .after(1, null, JobState.CANCELLED, 1)
            .after(2, null, JobState.REQUEUING, 1)
            .after(3, null, JobState.PENDING, 1)
            .dropping(IndexSet.EMPTY.with(6));

    assertThat(ArrayMessages.array(job().withState(JobState.PENDING), tasks).getCountsList())
        .extracting(count -> count.getState() + "=" + count.getTasks())
        .containsExactly("JOB_STATE_PENDING=3", "JOB_STATE_COMPLETING=1", "JOB_STATE_CANCELLED=2");
  }

  private Job job() {
    return new Job(
        large(),
        large(),
        spec(),
        any(JobState.values()),
        any(Job.Hold.values()),
        small(),
        maybe(this::run),
        maybe(
            () ->
                new JobEnd(
                    large(),
                    new Reason(text(), text()),
                    maybe(this::small),
                    maybe(this::small),
                    null,
                    some(
                        () ->
                            new Step(
                                JobStep.newBuilder()
                                    .setName(text())
                                    .setTasks(small())
                                    .build()
                                    .toByteString()
                                    .toString(StandardCharsets.ISO_8859_1))))),
        text(),
        text(),
        small(),
        random.nextBoolean() ? Job.NOT_ELIGIBLE : large(),
        new Dependencies(some(this::term), random.nextBoolean(), random.nextBoolean()),
        maybe(this::array),
        maybe(() -> new ArrayTask(large(), small(), small(), small(), small(), small())),
        some(() -> new Milestone(small(), small(), text())));
  }

  private JobSpec spec() {
    return new JobSpec(
        text(),
        text(),
        some(this::text),
        text(),
        text(),
        request(),
        large(),
        new JobSpec.Timing(large(), large(), large()),
        small() - 5,
        any(JobSpec.Requeue.values()),
        text(),
        text(),
        new JobSpec.Payload(
            text(),
            text(),
            text(),
            paths(),
            text(),
            JobAttributes.pack(
                dev.allot.api.v1.Job.newBuilder()
                    .setCommand(text())
                    .setSubmitLine(text())
                    .setStdinPath(text())
                    .setPlacement(text()))),
        null);
  }

  private Request request() {
    Request.Memory memory =
        any(
            new Request.Memory[] {
              Request.Memory.UNSTATED,
              new Request.Memory(Request.Memory.Per.NODE, large()),
              new Request.Memory(Request.Memory.Per.CPU, large())
            });
    Request.Gpus gpus =
        random.nextBoolean()
            ? Request.Gpus.NONE
            : new Request.Gpus(any(Request.Gpus.Scope.values()), 1 + small(), text());
    Constraints.Features features =
        any(
            new Constraints.Features[] {
              Constraints.Features.ANY,
              new Constraints.Features(
                  "a&(b|c)", List.of(List.of("a", "b"), List.of("a", "c")), false, List.of()),
              new Constraints.Features(
                  "[b|c]", List.of(List.of("b"), List.of("c")), true, List.of())
            });
    int switches = small();
    Constraints constraints =
        new Constraints(features, nodes(), nodes(), switches, switches == 0 ? 0 : small(), 0);
    return new Request(
        small(),
        small(),
        small(),
        small(),
        small(),
        memory,
        gpus,
        random.nextBoolean(),
        resources(),
        constraints,
        Request.Cpus.BY_TASKS,
        Resources.NONE,
        false);
  }

  private Run run() {
    return new Run(
        text(),
        some(() -> new NodeAllocation(text(), small(), resources(), some(this::small))),
        large(),
        large(),
        maybe(this::paths),
        large(),
        small(),
        maybe(() -> new Run.Eviction(large(), any(Rank.Preemption.values()), large())),
        random.nextBoolean(),
        large(),
        maybe(this::large));
  }

  private Dependencies.Term term() {
    return new Dependencies.Term(
        any(Dependencies.Kind.values()),
        large(),
        small() - 1,
        large(),
        new Dependencies.Verdict(any(Dependencies.Status.values()), large(), text()),
        indices());
  }

  private ArrayProgress array() {
    Map<JobState, Integer> jobs = new EnumMap<>(JobState.class);
    some(() -> any(JobState.values())).forEach(state -> jobs.put(state, 1 + small()));
    return new ArrayProgress(
        indices(), small(), indices(), indices(), indices(), indices(), jobs, large());
  }

  private IndexSet indices() {
    return IndexSet.of(BitSet.valueOf(new long[] {large()}));
  }

  private Set<String> nodes() {
    return Set.copyOf(some(() -> any(new String[] {"n", "n0", "r1-n"}) + random.nextInt(12)));
  }

  private Resources resources() {
    return Resources.of(small(), large()).plus(Resources.GPU, small()).plus("gpu:t4", small());
  }

  private JobPaths paths() {
    return new JobPaths(text(), text(), text());
  }

  private String text() {
    return random.nextInt(5) == 0 ? "" : "é" + random.nextInt();
  }

  private int small() {
    return random.nextInt(10);
  }

  private long large() {
    return random.nextInt(5) == 0 ? 0 : random.nextLong(1L << 45);
  }

  private <T> T any(T[] values) {
    return values[random.nextInt(values.length)];
  }

  private <T> T maybe(Supplier<T> value) {
    return random.nextBoolean() ? value.get() : null;
  }

  private <T> List<T> some(Supplier<T> value) {
    return Stream.generate(value).limit(random.nextInt(4)).toList();
  }
}
