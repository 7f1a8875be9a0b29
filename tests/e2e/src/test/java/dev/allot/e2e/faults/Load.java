package dev.allot.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/** Keeps submitting jobs, each of which marks its own start and end in a file. */
final class Load {
  private static final long EVERY_MILLIS = 300;
  private static final int MOST_AT_ONCE = 8;

  /** For each job's name, the id that its client was told. */
  final Map<String, String> told = new ConcurrentHashMap<>();

  final Path marks;
  private final Site site;
  private final Portal portal;
  private final Random random;
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final Queue<Future<?>> calls = new ConcurrentLinkedQueue<>();
  private final ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor();
  private final Semaphore room = new Semaphore(MOST_AT_ONCE);
  private final AtomicInteger count = new AtomicInteger();

  Load(Site site, long seed) throws IOException {
    this.site = site;
    portal = new Portal(site);
    random = new Random(seed);
    marks = Files.createDirectory(site.folder.resolve("marks"));
  }

  /** Some jobs run through every fault, on each node and across all three. */
  void start() {
    for (String place : List.of("-w n1", "-w n2", "-w n3", "-N 3")) {
      submit(
          "long" + count.incrementAndGet(),
          place + " -o ../%x.out",
          "echo waiting; while [ ! -e ../over ]; do sleep 1; done");
    }
    Future<?> _ = clock.scheduleAtFixedRate(this::arrive, 0, EVERY_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Waits until some jobs that are yet to be submitted have run. */
  void awaitProgress() {
    int from = count.get() + 1;
    Waiting.await()
        .until(
            () ->
                IntStream.rangeClosed(from, count.get())
                        .filter(number -> Files.exists(marks.resolve("job" + number)))
                        .count()
                    >= 3);
  }

  /** Stops submitting, lets the long jobs end, and throws what any client met. */
  void finish() throws Exception {
    clock.close();
    Files.writeString(site.folder.resolve("over"), "");
    clients.close();
    for (Future<?> call : calls) {
      call.get();
    }
  }

  /** Returns the request, which may be sent any number of times. */
  String request(String name, String place, String middle) {
    String mark = " $SLURM_JOB_ID $(date +%s%3N) >> " + name + "\n";
    String script =
        "#!/bin/sh\n#SBATCH -t 120 -o /dev/null "
            + place
            + "\necho start"
            + mark
            + middle
            + "\necho end"
            + mark;
    return JsonMapper.shared()
        .writeValueAsString(
            Map.of("script", script, "workDir", marks.toString(), "name", name, "requestId", name));
  }

  void submit(String name, String place, String middle) {
    String id =
        portal.insist("POST", "/v1/jobs", request(name, place, middle)).get("id").asString();
    told.put(name, id);
    // A deposed leader that answered from its memory would not find the job.
    assertThat(portal.get("/v1/jobs/" + id).get("name").asString()).isEqualTo(name);
  }

  private void arrive() {
    if (room.tryAcquire()) {
      String name = "job" + count.incrementAndGet();
      String place = random.nextInt(8) == 0 ? "-N 2" : "-w n" + random.nextInt(1, 4);
      String work = "sleep " + random.nextInt(random.nextInt(4) == 0 ? 15 : 2);
      calls.add(
          clients.submit(
              () -> {
                try {
                  submit(name, place, work);
                } finally {
                  room.release();
                }
              }));
    }
  }
}
