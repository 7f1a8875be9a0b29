package dev.allot.scheduler.api.doctor;

import dev.allot.api.v1.Finding;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.platform.lease.LeaderRoute;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.accounting.ChargeSender;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Whether a scheduler leads, and its charges reach the ledger. */
@Component
record SchedulerChecks(Leader leader, LeaderRoute route, ChargeSender chargeSender)
    implements HealthChecks {
  private static final Duration MOST_LAG = Duration.ofMinutes(1);

  @Override
  public List<Finding> run() {
    Duration lag = chargeSender.lag();
    return List.of(
        leader
            .epochIfLeading()
            .map(
                epoch ->
                    HealthChecks.ok(
                        "leader", "%s leads, with epoch %d.".formatted(route.ownAddress(), epoch)))
            .orElse(
                HealthChecks.failed(
                    "leader",
                    "No scheduler leads.",
                    "Wait ten seconds; then check the database, and read the schedulers' logs.")),
        lag.compareTo(MOST_LAG) < 0
            ? HealthChecks.ok("outbox", "Charges reach the ledger.")
            : HealthChecks.warning(
                "outbox",
                "Charges have waited for %d s. None is lost.".formatted(lag.toSeconds()),
                "Bring the accounting service back; they then go by themselves."));
  }
}
