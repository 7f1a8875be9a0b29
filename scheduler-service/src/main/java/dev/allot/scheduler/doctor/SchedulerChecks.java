package dev.allot.scheduler.doctor;

import dev.allot.api.v1.Finding;
import dev.allot.platform.doctor.Checks;
import dev.allot.platform.lease.LeaderRoute;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.usage.UsageCourier;
import java.time.Duration;
import java.util.List;
import org.springframework.stereotype.Component;

/** Whether a scheduler leads, and its charges reach the ledger. */
@Component
class SchedulerChecks implements Checks {
  private static final Duration MOST_LAG = Duration.ofMinutes(1);

  private final Leader leader;
  private final LeaderRoute route;
  private final UsageCourier courier;

  SchedulerChecks(Leader leader, LeaderRoute route, UsageCourier courier) {
    this.leader = leader;
    this.route = route;
    this.courier = courier;
  }

  @Override
  public List<Finding> run() {
    Duration lag = courier.lag();
    return List.of(
        leader
            .epochIfLeading()
            .map(
                epoch ->
                    Checks.ok(
                        "leader", "%s leads, with epoch %d.".formatted(route.ownAddress(), epoch)))
            .orElse(
                Checks.failed(
                    "leader",
                    "No scheduler leads.",
                    "Wait ten seconds; then check the database, and read the schedulers' logs.")),
        lag.compareTo(MOST_LAG) < 0
            ? Checks.ok("outbox", "Charges reach the ledger.")
            : Checks.warning(
                "outbox",
                "Charges have waited for %d s. None is lost.".formatted(lag.toSeconds()),
                "Bring the accounting service back; they then go by themselves."));
  }
}
