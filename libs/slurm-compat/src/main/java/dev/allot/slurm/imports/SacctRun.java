package dev.allot.slurm.imports;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.protobuf.Timestamp;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.Quantities;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.Printable;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.JobStates;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.TimeSpans;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One row of sacct's output, by its columns' names in lower case, as a job. */
record SacctRun(Map<String, String> row, ZoneId zone) {
  private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?)([KMGTP]?)");

  boolean isStep() {
    return text("jobidraw").contains(".");
  }

  /** That of a step's largest task, times its tasks. */
  long peakBytes() {
    return text("maxrss").isEmpty() ? 0 : amount(text("maxrss"), "") * Math.max(1, count("ntasks"));
  }

  /** Empty if it has not ended. */
  Optional<Job.Builder> job() {
    String state =
        text("state")
            .toUpperCase(Locale.ROOT)
            .replaceFirst("[ +].*", "")
            .replace("BOOT_FAIL", "NODE_FAIL")
            .replace("RESIZING", "REQUEUED")
            .replace("REVOKED", "CANCELLED");
    Optional<JobState> ended =
        JobStates.parse(List.of(state)).stream()
            .filter(one -> !JobStates.ACTIVE.contains(one))
            .findFirst();
    Optional<Timestamp> end = time("end");
    if (ended.isEmpty() || end.isEmpty()) {
      return Optional.empty();
    }
    Job.Builder job =
        Job.newBuilder()
            .setId(text("jobidraw"))
            .setState(ended.get())
            .setOwner(text("user"))
            .setAccount(text("account"))
            .setPartition(text("partition").replaceFirst(",.*", ""))
            .setQos(text("qos"))
            .setReservation(text("reservation"))
            .setName(label("jobname"))
            .setWckey(label("wckey"))
            .setSubmitTime(
                time("submit")
                    .orElseThrow(() -> new SyntaxException("it has no time of submission")))
            .setEndTime(end.get());
    time("eligible").ifPresent(job::setEligibleTime);
    length("timelimit").ifPresent(job::setTimeLimit);
    if (text("state").contains(" by ")) {
      job.setCancelledBy(text("state").substring(text("state").indexOf(" by ") + " by ".length()));
    }
    List<String> exit = Splitter.on(':').splitToList(text("exitcode"));
    if (exit.size() == 2) {
      job =
          exit.getLast().equals("0")
              ? job.setExitCode(Integer.parseInt(exit.getFirst()))
              : job.setSignal(Integer.parseInt(exit.getLast()));
    }
    Map<String, Long> held = resources("alloctres");
    if (!row.containsKey("alloctres")) {
      held.putAll(resources("reqtres"));
      held.put("cpu", Math.max(count("alloccpus"), count("ncpus")));
    }
    Optional<Timestamp> start =
        time("start")
            .filter(
                _ -> held.getOrDefault("cpu", 0L) > 0 && !text("nodelist").equals("None assigned"));
    start.ifPresent(job::setStartTime);
    size(job, start.isPresent() ? held : resources("reqtres"), start.isPresent());
    return Optional.of(job);
  }

  /** sacct gives only the sums over a job's nodes, so they are dealt out evenly. */
  private void size(Job.Builder job, Map<String, Long> sums, boolean ran) {
    List<String> listed =
        ran && !text("nodelist").isEmpty() ? HostList.expand(text("nodelist")) : List.of();
    int nodes =
        listed.isEmpty()
            ? Math.clamp(Math.max(sums.getOrDefault("node", 1L), count("nnodes")), 1, 100_000)
            : listed.size();
    long cpus = sums.getOrDefault("cpu", 1L);
    long mib = sums.getOrDefault("mem", 0L) >> 20;
    long gpus =
        sums.getOrDefault(
            "gres/gpu",
            sums.entrySet().stream()
                .filter(sum -> sum.getKey().startsWith("gres/gpu:"))
                .mapToLong(Map.Entry::getValue)
                .sum());
    ResourceRequest.Builder request =
        job.getResourcesBuilder()
            .setNodes(nodes)
            .setTasks(Math.clamp(cpus, nodes, Integer.MAX_VALUE));
    if (mib > 0) {
      request.setMemoryPerNodeMib(Math.ceilDiv(mib, nodes));
    }
    if (gpus > 0) {
      request
          .getGpusBuilder()
          .setCount(Math.clamp(gpus, 1, Integer.MAX_VALUE))
          .setPer(GpuScope.GPU_SCOPE_JOB);
    }
    Maps.filterKeys(sums, name -> name.startsWith("license/"))
        .forEach((name, count) -> request.putLicences(name.substring("license/".length()), count));
    for (int index = 0; ran && index < nodes; index++) {
      int place = index;
      LongUnaryOperator part = sum -> sum / nodes + (place < sum % nodes ? 1 : 0);
      Quantities.Builder held =
          job.addAllocationBuilder()
              .setNode(listed.isEmpty() ? "unknown" + (index + 1) : listed.get(index))
              .setTasks(1)
              .getResourcesBuilder();
      held.setCpus((int) part.applyAsLong(cpus))
          .setMemoryMib(part.applyAsLong(mib))
          .setGpus((int) part.applyAsLong(gpus));
      Maps.filterKeys(sums, name -> name.startsWith("gres/") && !name.equals("gres/gpu"))
          .forEach(
              (name, sum) ->
                  held.putOthers(
                      name.replace("gres/gpu:", "gpu:").replace("gres/", "gres:"),
                      part.applyAsLong(sum)));
    }
    if (ran) {
      Optional.ofNullable(sums.get("billing")).ifPresent(job::setBilling);
      length("elapsed").ifPresent(job::setRunTime);
      // Without its steps, sacct gives 0 for a job's CPU time.
      length("totalcpu")
          .filter(time -> time.getSeconds() > 0)
          .ifPresent(time -> job.getConsumptionBuilder().setUserCpuTime(time));
    }
  }

  /** Memory is in bytes. */
  private Map<String, Long> resources(String column) {
    Map<String, Long> amounts = new HashMap<>();
    for (String item : Splitter.on(',').omitEmptyStrings().split(text(column))) {
      String name = item.substring(0, Math.max(0, item.indexOf('='))).toLowerCase(Locale.ROOT);
      if (name.matches("cpu|mem|node|billing|gres/.+|license/.+")) {
        amounts.put(name, amount(item.substring(name.length() + 1), name.equals("mem") ? "M" : ""));
      }
    }
    return amounts;
  }

  private long count(String column) {
    return text(column).isEmpty() ? 0 : amount(text(column), "");
  }

  private static long amount(String text, String usualUnit) {
    Matcher match = AMOUNT.matcher(text.toUpperCase(Locale.ROOT));
    if (!match.matches()) {
      throw new SyntaxException(SyntaxException.quote(text) + " is not an amount");
    }
    String unit = match.group(2).isEmpty() ? usualUnit : match.group(2);
    return Math.round(
        Math.scalb(
            Double.parseDouble(match.group(1)),
            unit.isEmpty() ? 0 : 10 * (1 + "KMGTP".indexOf(unit))));
  }

  private Optional<com.google.protobuf.Duration> length(String column) {
    return Optional.of(text(column))
        .filter(text -> text.contains(":"))
        .map(text -> TimeSpans.message(TimeSpans.parse(text.replaceFirst("\\.\\d+$", ""))));
  }

  /**
   * In the hour that the clocks repeat, a start is taken for the first and an end for the second,
   * and Elapsed says how long it ran.
   */
  private Optional<Timestamp> time(String column) {
    return Optional.of(text(column))
        .filter(text -> text.matches("\\d.*"))
        .map(
            text -> {
              ZonedDateTime time =
                  text.contains(":")
                      ? LocalDateTime.parse(text.replace(' ', 'T')).atZone(zone)
                      : Instant.ofEpochSecond(Long.parseLong(text)).atZone(zone);
              return DateTimes.timestamp(
                  column.equals("end") && text.contains(":")
                      ? time.withLaterOffsetAtOverlap()
                      : time);
            });
  }

  /** Text that is only shown is no reason to stop. */
  private String label(String column) {
    return Ascii.truncate(
        Printable.line(row.getOrDefault(column, "").replace(SacctColumns.IN_DOUBT, "?")),
        200,
        "...");
  }

  private String text(String column) {
    String text = row.getOrDefault(column, "");
    if (text.equals(SacctColumns.IN_DOUBT)) {
      throw new SyntaxException("a | in a text leaves " + column + " in doubt");
    }
    return text;
  }
}
