package dev.allot.nodes.drivers.managers;

import dev.allot.platform.errors.SettingException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.HostList;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.convert.DurationUnit;

/**
 * One manager's settings, under allot.managers.NAME. docs/reference/manager-scripts.md explains
 * them.
 */
record ManagerSettings(
    Map<Action, String> urls,
    @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS) Duration pollInterval,
    @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS) Duration timeout,
    @DefaultValue("300s") @DurationUnit(ChronoUnit.SECONDS) Duration failTime,
    @DefaultValue("0s") @DurationUnit(ChronoUnit.SECONDS) Duration fenceTime,
    @DefaultValue("0s") @DurationUnit(ChronoUnit.SECONDS) Duration leastEligibleTime,
    @DefaultValue("0s") @DurationUnit(ChronoUnit.SECONDS) Duration extensionStep,
    @DefaultValue("0s") @DurationUnit(ChronoUnit.SECONDS) Duration mostExtension,
    @DefaultValue("") String softTermSignal,
    @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS) Duration softTermTime,
    int startsPerMinute,
    int mostJobs,
    @DefaultValue("") String nodes,
    @DefaultValue("") String scriptFolder,
    boolean submitAsService,
    boolean allowRoot,
    @DefaultValue List<String> drainWhen,
    @DefaultValue Map<String, String> features) {

  static final String PREFIX = "allot.managers";

  /** Reads and checks all that are set. */
  static SortedMap<String, ManagerSettings> all(Binder binder) {
    SortedMap<String, ManagerSettings> all =
        new TreeMap<>(
            binder
                .bind(
                    PREFIX,
                    Bindable.mapOf(String.class, ManagerSettings.class),
                    new NoUnboundElementsBindHandler(BindHandler.DEFAULT))
                .orElseGet(Map::of));
    all.forEach((name, settings) -> settings.check(PREFIX + "." + name));
    return all;
  }

  boolean has(Action action) {
    return urls.containsKey(action);
  }

  boolean runsJobs() {
    return has(Action.JOB_START);
  }

  private void check(String path) {
    require(
        path.matches(PREFIX + "\\.[a-z][a-z0-9-]{0,31}"),
        path + " is no name of a manager.",
        "Use up to 32 small letters, digits and hyphens.");
    require(
        Objects.nonNull(urls) && urls.keySet().stream().anyMatch(Action::isPolled),
        path + " has no query.",
        "Set urls.cluster-query, urls.licence-query or urls.metrics-query.");
    urls.forEach(
        (action, url) ->
            require(
                ScriptRunner.accepts(action, url),
                "%s.urls.%s is \"%s\".".formatted(path, action.setting(), url),
                "Give exec:///PATH, with any arguments after spaces, or http://HOST/PATH; for a query also file:///PATH or ganglia://HOST:PORT."));
    Map.of("poll-interval", pollInterval, "timeout", timeout, "fail-time", failTime)
        .forEach(
            (name, time) ->
                require(
                    time.toMillis() >= 100 && time.toDays() < 30,
                    path + "." + name + " is out of range.",
                    "Give 100ms to 29d."));
    require(
        startsPerMinute >= 0
            && mostJobs >= 0
            && Stream.of(fenceTime, leastEligibleTime, extensionStep, softTermTime)
                .noneMatch(Duration::isNegative),
        path + " has a negative count or time.",
        "Give 0 for none.");
    require(
        mostExtension.compareTo(extensionStep) >= 0
            && (extensionStep.toSeconds() > 0 || mostExtension.isZero()),
        path + ".extension-step and most-extension do not agree.",
        "Give both, and the second at least as long as the first.");
    require(
        softTermSignal.matches("[A-Z0-9]{0,16}") && !softTermSignal.startsWith("SIG"),
        path + ".soft-term-signal is no signal.",
        "Write it as in USR1.");
    require(
        !has(Action.JOB_SUBMIT) || scriptFolder.startsWith("/"),
        path + ".urls.job-submit has nowhere to put scripts.",
        "Set script-folder to the absolute path of a folder that the manager can read.");
    for (Action needed : List.of(Action.CLUSTER_QUERY, Action.WORKLOAD_QUERY, Action.JOB_CANCEL)) {
      needs(path, runsJobs(), "urls.job-start", needed);
    }
    urls.keySet()
        .forEach(
            action ->
                needs(
                    path,
                    action == Action.WORKLOAD_QUERY || action.name().startsWith("JOB_"),
                    "urls." + action.setting(),
                    Action.JOB_START));
    needs(path, has(Action.JOB_SUSPEND), "urls.job-suspend", Action.JOB_RESUME);
    needs(path, !softTermSignal.isEmpty(), "soft-term-signal", Action.JOB_SIGNAL);
    needs(path, !extensionStep.isZero(), "extension-step", Action.JOB_MODIFY);
    needs(
        path,
        startsPerMinute > 0 || mostJobs > 0 || !leastEligibleTime.isZero(),
        "starts-per-minute, most-jobs or least-eligible-time",
        Action.JOB_START);
    needs(
        path,
        submitAsService || allowRoot || !scriptFolder.isEmpty(),
        "script-folder, submit-as-service or allow-root",
        Action.JOB_SUBMIT);
    require(
        has(Action.CLUSTER_QUERY)
            || has(Action.METRICS_QUERY)
            || (drainWhen.isEmpty() && features.isEmpty() && nodes.isEmpty() && fenceTime.isZero()),
        path + " has settings about nodes, and no query of them.",
        "Set urls.cluster-query or urls.metrics-query, or leave them out.");
    Stream.concat(drainWhen.stream(), features.values().stream())
        .forEach(text -> MetricCondition.of(path, text));
    try {
      HostList.expand(nodes);
    } catch (SyntaxException e) {
      throw new SettingException(
          path + ".nodes: " + e.getMessage(), "Give a host list, such as n[1-64].");
    }
  }

  private void needs(String path, boolean isSet, String what, Action action) {
    require(
        !isSet || has(action),
        "%s: %s needs urls.%s.".formatted(path, what, action.setting()),
        "Set that too, or leave it out.");
  }

  private static void require(boolean holds, String cause, String fix) {
    if (!holds) {
      throw new SettingException(cause, fix);
    }
  }
}
