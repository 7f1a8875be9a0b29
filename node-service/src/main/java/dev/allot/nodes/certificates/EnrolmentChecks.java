package dev.allot.nodes.certificates;

import dev.allot.api.v1.Finding;
import dev.allot.platform.auth.tls.Certificates;
import dev.allot.platform.auth.tls.Tls;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.slurm.values.HostList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Whether the nodes' certificates are being renewed. */
@Component
record EnrolmentChecks(Tls tls, Enrolments enrolments) implements HealthChecks {
  private static final String CHECK = "node certificates";
  private static final int NAMED = 50;

  @Override
  public List<Finding> run() {
    try {
      return tls
          .certificates()
          .flatMap(certificates -> finding(certificates, enrolments.lateness()))
          .stream()
          .toList();
    } catch (DataAccessException _) {
      // The database has a check of its own.
      return List.of();
    }
  }

  private static Optional<Finding> finding(
      Certificates certificates, Map<String, Boolean> lateness) {
    if (lateness.isEmpty()) {
      return Optional.empty();
    }
    if (!certificates.canSign()) {
      return Optional.of(
          HealthChecks.failed(
              CHECK,
              "None can be renewed, because the authority's key is missing.",
              "Put ca.key beside the node service's ca.crt."));
    }
    List<String> late =
        lateness.entrySet().stream()
            .filter(Map.Entry::getValue)
            .map(Map.Entry::getKey)
            .sorted(HostList.ORDER)
            .toList();
    return Optional.of(
        late.isEmpty()
            ? HealthChecks.ok(CHECK, "All " + lateness.size() + " are being renewed.")
            : HealthChecks.warning(
                CHECK,
                "Not being renewed: %s%s."
                    .formatted(
                        HostList.compress(late.stream().limit(NAMED).toList()),
                        late.size() > NAMED ? " and " + (late.size() - NAMED) + " more" : ""),
                "Start their agents or read their logs. For a node that is gone, run allot nodes revoke."));
  }
}
