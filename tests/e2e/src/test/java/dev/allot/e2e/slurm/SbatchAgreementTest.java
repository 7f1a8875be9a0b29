package dev.allot.e2e.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.slurm.launch.FilePattern;
import dev.allot.slurm.values.ArraySpec;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.TimeSpans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs sbatch on each recorded case, and compares all that Slurm answered and that Allot keeps. */
class SbatchAgreementTest {
  /** What Allot does better on purpose. */
  private static final Map<String, String> IMPROVED =
      Map.of(
          "time-29 time-30 time-31 time-36 size-6 size-7 size-11 placement-10 begin-21",
              "it could never start, and is refused",
          "dependency-15 dependency-16", "it depends on an unknown job, and is refused",
          "script-22 script-23 script-28", "DOS line ends and a byte-order mark are dropped",
          "paths-17", "--workdir is taken");

  /** As docs/reference/compatibility.md lists them. */
  private static final Set<String> DIFFERENT =
      Set.of("array-13", "begin-13", "gres-26", "memory-28", "placement-4", "script-36", "size-34");

  /** The parts of Slurm's errors that clients and people search for. */
  private static final Pattern MATCHED =
      Pattern.compile(
          "(Batch job submission failed|allocation failure): .*|Invalid --\\S+ specification|Invalid generic resource.*|Invalid numeric value.*"
              + "|Invalid directive found.*|(Memory specification|CPU count per node) can not be satisfied|invalid partition specified: \\w+"
              + "|unrecognized option '.*'|invalid option -- .*|is ambiguous|requires an argument|mutually exclusive|Batch script (is|contains only).*"
              + "|This does not look like a batch script|Unable to open file \\S+|Script arguments not permitted.*");

  @TempDir Path directory;

  @Test
  void agreesWithSlurmButForTheListedCases() throws IOException {
    Path recording = Path.of(System.getProperty("allot.root"), "../shared/slurm/sbatch.jsonl");
    assumeTrue(Files.exists(recording), "no recording at " + recording);
    Path work = Files.createDirectories(directory.resolve("work/sub")).getParent();
    List<String> lines = Files.readAllLines(recording);
    Map<String, List<String>> faults = new TreeMap<>();
    Set<String> improved =
        new TreeSet<>(List.of(String.join(" ", IMPROVED.keySet()).split(" ", -1)));
    Set<String> expected = new TreeSet<>();
    try (StandardCluster cluster = new StandardCluster(true)) {
      for (String line : lines) {
        JsonObject recorded =
            JsonParser.parseString(line.replace("$DIR", directory.toString())).getAsJsonObject();
        String id = recorded.get("id").getAsString();
        List<String> found = compare(recorded, cluster, work);
        if (!found.isEmpty()) {
          faults.put(id, found);
        }
        if (improved.contains(id) || DIFFERENT.contains(id)) {
          expected.add(id);
        }
      }
    }
    faults.forEach((id, found) -> System.out.println(id + ": " + found));
    assertThat(faults.keySet()).isEqualTo(expected);
    double counted = lines.size() - improved.size();
    assertThat(1 - DIFFERENT.size() / counted).isGreaterThanOrEqualTo(0.97);
  }

  private static List<String> compare(JsonObject recorded, StandardCluster cluster, Path work)
      throws IOException {
    String script = recorded.get("script").isJsonNull() ? "" : recorded.get("script").getAsString();
    Files.writeString(work.resolve("job.sh"), script);
    List<String> words = new ArrayList<>(List.of("sbatch"));
    recorded.getAsJsonArray("argv").forEach(word -> words.add(word.getAsString()));
    StandardCluster.Result result = cluster.run(words, texts(recorded.get("env")), work, script);
    Job job = cluster.made;
    if ((job != null) != recorded.get("accepted").getAsBoolean()
        || result.status() != recorded.get("exit").getAsInt()) {
      return List.of(result.toString());
    }
    List<String> faults = new ArrayList<>();
    String out = recorded.get("stdout").getAsString();
    if (!words.contains("--version")
        && !result
            .out()
            .equals(
                job == null
                    ? out
                    : out.replace(recorded.get("job_id").getAsString(), job.getId()))) {
      faults.add("printed " + result.out());
    }
    MATCHED
        .matcher(recorded.get("stderr").getAsString())
        .results()
        .map(MatchResult::group)
        .filter(text -> !result.err().contains(text))
        .forEach(text -> faults.add("lacks '" + text + "' in " + result.err()));
    if (job != null) {
      Map<String, String> theirs = texts(recorded.get("job"));
      describe(job, recorded.get("job_id").getAsString())
          .forEach(
              (field, value) -> {
                String wanted = comparable(field, theirs.getOrDefault(field, ""));
                boolean estimate = field.equals("NumNodes") && !wanted.matches("(\\d+)-\\1");
                if (!wanted.equals(value) && !estimate) {
                  faults.add(field + " is " + value + ", not " + wanted);
                }
              });
    }
    return faults;
  }

  private static String comparable(String field, String value) {
    return switch (field) {
      case "ArrayTaskId" -> value.isEmpty() ? "" : ArraySpec.parse(value).toString();
      case "Licenses" -> value.equals("(null)") ? "" : Licences.format(Licences.parse(value));
      case "StdOut", "StdErr" -> value.replace("//", "/");
      case "TresPerNode", "TresPerJob" ->
          value.endsWith(":0") ? "" : value.replaceFirst("(:gpu|:[av]100)$", "$1:1");
      case "Dependency" -> value.replaceAll("\\(\\w+\\)", "");
      case "OverSubscribe" -> value.replace("YES", "OK");
      default -> value.replace("(null)", "");
    };
  }

  /**
   * In scontrol's words. Times of day are compared where the clock is the test's, in the slurm
   * module.
   */
  private static Map<String, String> describe(Job job, String slurmsId) {
    ResourceRequest size = job.getResources();
    Map<String, String> fields = new TreeMap<>();
    fields.put("JobName", job.getName());
    fields.put("Account", job.getAccount());
    fields.put("QOS", job.getQos());
    fields.put("Partition", job.getPartition());
    fields.put("Nice", Integer.toString(job.getNice()));
    fields.put("Comment", job.getComment());
    fields.put("Requeue", job.hasRequeue() && !job.getRequeue() ? "0" : "1");
    fields.put(
        "TimeLimit",
        job.hasTimeLimit() ? TimeSpans.full(job.getTimeLimit().getSeconds()) : "UNLIMITED");
    fields.put("TimeMin", job.hasMinTime() ? TimeSpans.full(job.getMinTime().getSeconds()) : "N/A");
    fields.put("ReqNodeList", size.getNodeList());
    fields.put("ExcNodeList", size.getExcludedNodes());
    fields.put("Features", size.getConstraint().replace(',', '&'));
    fields.put("Licenses", Licences.format(size.getLicencesMap()));
    fields.put("OverSubscribe", size.getExclusive() ? "NO" : "OK");
    int cpus = Math.max(1, size.getCpusPerTask());
    fields.put("CPUs/Task", Integer.toString(cpus));
    fields.put(
        "MinCPUsNode",
        Integer.toString(
            Math.max(size.getMinCpusPerNode(), cpus * Math.max(1, size.getTasksPerNode()))));
    fields.put(
        "NumTasks",
        Integer.toString(
            size.hasTasks()
                ? size.getTasks()
                : Math.max(1, size.getNodes()) * Math.max(1, size.getTasksPerNode())));
    if (size.hasNodes() && !size.hasMaxNodes() && size.getNodes() > 1) {
      fields.put("NumNodes", size.getNodes() + "-" + size.getNodes());
    }
    if (size.hasMemoryPerGpuMib()) {
      fields.put("MemPerTres", "gres:gpu:" + size.getMemoryPerGpuMib());
    } else if (size.getMemoryPerCpuMib() > 0) {
      fields.put("MinMemoryCPU", Memory.format(size.getMemoryPerCpuMib()));
    } else {
      fields.put("MinMemoryNode", Memory.format(size.getMemoryPerNodeMib()));
    }
    fields.put("CpusPerTres", size.hasCpusPerGpu() ? "gres:gpu:" + size.getCpusPerGpu() : "");
    GpuRequest gpus = size.getGpus();
    fields.put(
        switch (gpus.getPer()) {
          case GPU_SCOPE_JOB -> "TresPerJob";
          case GPU_SCOPE_TASK -> "TresPerTask";
          default -> "TresPerNode";
        },
        gpus.getCount() == 0
            ? ""
            : "gres:gpu:"
                + (gpus.getType().isEmpty() ? "" : gpus.getType() + ":")
                + gpus.getCount());
    fields.put(
        "ArrayTaskId",
        job.hasArray()
            ? ArraySpec.parse(job.getArray().getIndices() + "%" + job.getArray().getThrottle())
                .toString()
            : "");
    // Slurm no longer shows the terms that are met.
    fields.put("Dependency", job.getDependency().replaceAll("singleton,?|^after:1$", ""));
    fields.put("Command", job.getCommand());
    fields.put("WorkDir", job.getWorkDir());
    fields.put(
        "StdIn", path(job, job.getStdinPath().isEmpty() ? "none" : job.getStdinPath(), slurmsId));
    fields.put("StdOut", path(job, job.getStdoutPath(), slurmsId));
    fields.put(
        "StdErr",
        path(
            job,
            job.getStderrPath().isEmpty() ? job.getStdoutPath() : job.getStderrPath(),
            slurmsId));
    return fields;
  }

  /** As far as scontrol expands it, which is not for a width. */
  private static String path(Job job, String pattern, String id) {
    String path =
        FilePattern.expand(
            pattern.replaceAll("%(?=\\d|N)", "%%"), job.toBuilder().setId(id).clearArray().build());
    return Path.of(job.getWorkDir()).resolve(path).toString();
  }

  private static Map<String, String> texts(JsonElement object) {
    Map<String, String> texts = new TreeMap<>();
    object.getAsJsonObject().asMap().forEach((key, value) -> texts.put(key, value.getAsString()));
    return texts;
  }
}
