package dev.allot.nodes.drivers.managers;

import dev.allot.api.v1.Finding;
import dev.allot.api.v1.Manager;
import dev.allot.api.v1.ManagerHealth;
import dev.allot.nodes.spi.Backend;
import dev.allot.nodes.spi.DriverSource;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.errors.SettingException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.InstantSource;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Plugs every manager in the settings into the node service. */
@Component
final class Managers implements DriverSource, HealthChecks, MeterBinder {
  private static final String POLICY = "allot.manager-state-policy";
  private final SortedMap<String, ManagerSettings> settings;
  private final boolean optimistic;
  private final DataSource database;
  private final InstantSource clock;
  private volatile @Nullable SortedMap<String, ManagerDriver> drivers;

  Managers(Environment environment, DataSource database, InstantSource clock) {
    this.settings = ManagerSettings.all(Binder.get(environment));
    this.database = database;
    this.clock = clock;
    String policy =
        Binder.get(environment).bind(POLICY, String.class).orElseGet(() -> "pessimistic");
    this.optimistic = policy.equalsIgnoreCase("optimistic");
    if (!optimistic && !policy.equalsIgnoreCase("pessimistic")) {
      throw new SettingException(
          POLICY + " is \"" + policy + "\".", "Give optimistic or pessimistic.");
    }
  }

  @Override
  public List<Backend> backends() {
    return settings.entrySet().stream()
        .map(one -> ManagerDriver.backend(one.getKey(), one.getValue()))
        .toList();
  }

  @Override
  public Running begin(long epoch, CoreAccess core) {
    MergedReports reports = new MergedReports(optimistic);
    SortedMap<String, ManagerDriver> begun = new TreeMap<>();
    settings.forEach(
        (name, own) ->
            begun.put(
                name,
                new ManagerDriver(
                    name, own, new JdbcManagerStore(database, name, epoch), reports, core, clock)));
    Running running =
        () -> {
          drivers = null;
          begun.values().forEach(ManagerDriver::stop);
        };
    try {
      begun.values().forEach(ManagerDriver::start);
    } catch (RuntimeException failure) {
      running.stop();
      throw failure;
    }
    drivers = begun;
    return running;
  }

  SortedMap<String, ManagerDriver> drivers() {
    SortedMap<String, ManagerDriver> present = drivers;
    if (present == null) {
      throw ApiErrors.unavailable("This node service is not the leader now. Try again shortly.");
    }
    return present;
  }

  @Override
  public List<Finding> run() {
    return views()
        .map(
            one ->
                one.getHealth() == ManagerHealth.MANAGER_HEALTH_UP
                    ? HealthChecks.ok("manager " + one.getName(), "It answers.")
                    : one.getHealth() == ManagerHealth.MANAGER_HEALTH_DOWN
                        ? HealthChecks.failed(
                            "manager " + one.getName(),
                            one.getLastError(),
                            "Run that script by hand, as the node service's user.")
                        : HealthChecks.warning(
                            "manager " + one.getName(),
                            one.getLastError().isEmpty()
                                ? "It has not answered yet."
                                : one.getLastError(),
                            "Run allot managers."))
        .toList();
  }

  @Override
  public void bindTo(MeterRegistry meters) {
    settings
        .keySet()
        .forEach(
            name ->
                Gauge.builder(
                        "allot.manager.down",
                        () ->
                            views()
                                .filter(
                                    one ->
                                        one.getName().equals(name)
                                            && one.getHealth() == ManagerHealth.MANAGER_HEALTH_DOWN)
                                .count())
                    .description("1 once a manager has been failing for its fail time")
                    .tag("manager", name)
                    .register(meters));
  }

  private Stream<Manager> views() {
    SortedMap<String, ManagerDriver> present = drivers;
    return present == null ? Stream.empty() : present.values().stream().map(ManagerDriver::view);
  }
}
