package dev.allot.cli.allot.config.moab;

import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportReport;
import java.net.URL;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns the RMCFG lines that share a name into the settings of one manager. */
final class MoabManager {
  private static final Pattern URL =
      Pattern.compile(
          "(?:(CLUSTER|WORKLOAD|SYSTEM)(QUERY)|(JOB)(SUBMIT|START|CANCEL|MODIFY|SUSPEND|RESUME|REQUEUE|SIGNAL)|(NODE)(POWER|MODIFY)|(SYSTEM)(MODIFY))URL");
  private static final Map<String, String> WITHOUT_EQUAL =
      Map.of(
          "OMAP", "names are not translated; use the same users and nodes on both sides",
          "DATARM", "Allot stages no data; copy it in the job, or in a job that it depends on",
          "TARGETUSAGE", "Allot does not grow or shrink a manager",
          "SYNCJOBID", "a job has an id on each side; ALLOT_JOB_ID is Allot's",
          "TRANSLATIONSCRIPT", "call it from the job-submit script",
          "RESOURCECREATEURL", "Allot creates no resources in a manager",
          "SERVER", "a manager is reached only through its URLs");

  private final String label;
  private final String place;
  private final ImportReport report;
  private final Map<String, MoabLine.Attribute> attributes = new LinkedHashMap<>();
  private final Map<String, Object> settings = new LinkedHashMap<>();
  private final Map<String, Object> urls = new LinkedHashMap<>();

  /** Where each setting and URL came from. */
  private final Map<String, MoabLine.Attribute> origins = new HashMap<>();

  private String statePolicy = "";

  MoabManager(MoabLine first, ImportReport report) {
    this.label = "RMCFG[" + first.index() + "]";
    this.place = first.place();
    this.report = report;
  }

  void add(MoabLine line) {
    for (MoabLine.Attribute attribute : line.attributes()) {
      if (attribute.value().isEmpty()) {
        leftOut(attribute, "it has no value; write ATTR=VALUE");
        continue;
      }
      MoabLine.Attribute earlier = attributes.put(attribute.name(), attribute);
      if (earlier != null && !earlier.value().equals(attribute.value())) {
        leftOut(earlier, "it is set again at " + attribute.place());
      }
    }
  }

  void note(String text) {
    report.differs(place, label + " " + text);
  }

  /** Empty if it has none. It is known once the manager is converted. */
  String statePolicy() {
    return statePolicy;
  }

  /**
   * Empty if the whole manager is left out.
   *
   * @param fences the durations of reservation profiles, by their names in lower case
   */
  Map<String, Object> convert(MoabValues values, Map<String, String> fences) {
    String type =
        Optional.ofNullable(attributes.remove("TYPE"))
            .map(one -> one.value().toUpperCase(Locale.ROOT))
            .orElse("NATIVE");
    if (!type.matches("NATIVE(:.*)?")) {
      note(
          "is left out: "
              + (type.contains("SLURM")
                  ? "Slurm has ready-made settings; see docs/running/over-slurm.md"
                  : type.equals("MOAB")
                      ? "Allot has no peers"
                      : "only TYPE=NATIVE is read, not "
                          + type
                          + "; give it scripts, as in docs/reference/manager-scripts.md"));
      return Map.of();
    }
    for (MoabLine.Attribute attribute : attributes.values()) {
      try {
        take(attribute, values, fences);
      } catch (SyntaxException e) {
        leftOut(attribute, String.valueOf(e.getMessage()));
      }
    }
    dropWhatCannotWork();
    if (!urls.containsKey("cluster-query") && !urls.containsKey("metrics-query")) {
      note("is left out: it has no CLUSTERQUERYURL that Allot can call");
      return Map.of();
    }
    if (urls.containsKey("job-submit")) {
      settings.put("script-folder", values.scriptFolder());
      note(
          "gets the script-folder "
              + values.scriptFolder()
              + "; change it if the manager cannot read there");
    }
    settings.put("urls", urls);
    return settings;
  }

  private void take(MoabLine.Attribute attribute, MoabValues values, Map<String, String> fences) {
    String value = attribute.value();
    String lower = value.toLowerCase(Locale.ROOT);
    BiConsumer<String, Object> set =
        (name, setting) -> {
          settings.put(name, setting);
          origins.put(name, attribute);
        };
    switch (attribute.name()) {
      case "POLLINTERVAL" -> set.accept("poll-interval", pollInterval(attribute, report));
      case "TIMEOUT" -> set.accept("timeout", MoabValues.interval(value));
      case "FAILTIME" -> set.accept("fail-time", MoabValues.interval(value));
      case "MINETIME" -> set.accept("least-eligible-time", MoabValues.seconds(value) + "s");
      case "MAXJOBPERMINUTE", "MAXJOBSPERMINUTE" ->
          set.accept("starts-per-minute", MoabValues.count(value));
      case "MAXJOBS" -> set.accept("most-jobs", MoabValues.count(value));
      case "SOFTTERMSIG" -> set.accept("soft-term-signal", MoabValues.signal(value));
      case "JOBEXTENDDURATION" -> {
        String[] bounds = value.split(",", 2);
        long step = MoabValues.seconds(bounds[0]);
        long most = MoabValues.seconds(bounds[bounds.length - 1]);
        require(step > 0 && most >= step, "write MIN,MAX with MIN above 0 and at most MAX");
        set.accept("extension-step", step + "s");
        set.accept("most-extension", most + "s");
      }
      case "NODEFAILURERSVPROFILE" -> {
        String duration = fences.getOrDefault(lower, "");
        require(!duration.isEmpty(), "no RSVPROFILE of that name has a DURATION; set fence-time");
        set.accept("fence-time", MoabValues.seconds(duration) + "s");
      }
      case "NODESTATEPOLICY" -> {
        require(
            lower.matches("optimistic|pessimistic"), "it is neither OPTIMISTIC nor PESSIMISTIC");
        statePolicy = lower;
      }
      case "ADMINEXEC" -> {
        require(lower.equals("jobsubmit"), "only jobsubmit is known");
        set.accept("submit-as-service", true);
      }
      case "RESOURCETYPE" -> {
        require(lower.matches("license|compute"), "a manager has only nodes and licences");
        report.needless(
            attribute.place(),
            label
                + " RESOURCETYPE: its query shows what it has"
                + (lower.equals("license") ? "; declare each licence in the policy" : ""));
      }
      case "POLLTIMEISRIGID" ->
          leftOut(attribute, "the workload is always queried sooner while a job starts or stops");
      default -> url(attribute, values);
    }
  }

  static String pollInterval(MoabLine.Attribute attribute, ImportReport report) {
    int comma = attribute.value().indexOf(',');
    String interval = MoabValues.interval(attribute.value().substring(comma + 1).strip());
    if (comma >= 0) {
      report.differs(
          attribute.place(), attribute.name() + " keeps only its longer time, " + interval);
    }
    return interval;
  }

  private void url(MoabLine.Attribute attribute, MoabValues values) {
    Matcher known = URL.matcher(attribute.name());
    require(
        known.matches(), WITHOUT_EQUAL.getOrDefault(attribute.name(), "Allot has no such setting"));
    String action =
        IntStream.rangeClosed(1, known.groupCount())
            .mapToObj(known::group)
            .filter(Objects::nonNull)
            .collect(Collectors.joining("-"))
            .toLowerCase(Locale.ROOT);
    String url = values.url(attribute.value(), action.matches("(cluster|workload)-query"));
    if (url.startsWith("ganglia:")) {
      require(action.equals("cluster-query"), "Ganglia lists no jobs");
      action = "metrics-query";
    }
    urls.put(action, url);
    origins.put(action, attribute);
  }

  /** The node service refuses a setting without the scripts that it needs. */
  private void dropWhatCannotWork() {
    for (String needed : List.of("cluster-query", "workload-query", "job-cancel")) {
      need(needed, List.of("job-start"));
    }
    need(
        "job-start",
        urls.keySet().stream().filter(name -> name.matches("workload-query|job-.*")).toList());
    need("job-start", List.of("starts-per-minute", "most-jobs", "least-eligible-time"));
    need("job-resume", List.of("job-suspend"));
    need("job-signal", List.of("soft-term-signal"));
    need("job-modify", List.of("extension-step", "most-extension"));
    need("job-submit", List.of("submit-as-service"));
  }

  private void need(String action, List<String> dependents) {
    for (String name : urls.containsKey(action) ? List.<String>of() : dependents) {
      MoabLine.Attribute origin = origins.remove(name);
      if (origin != null) {
        urls.remove(name);
        settings.remove(name);
        leftOut(
            origin,
            "it needs "
                + action.replace("-", "").toUpperCase(Locale.ROOT)
                + "URL (urls."
                + action
                + ")");
      }
    }
  }

  private void leftOut(MoabLine.Attribute attribute, String reason) {
    report.differs(attribute.place(), label + " " + attribute.name() + " is left out: " + reason);
  }

  private static void require(boolean holds, String reason) {
    if (!holds) {
      throw new SyntaxException(reason);
    }
  }
}
