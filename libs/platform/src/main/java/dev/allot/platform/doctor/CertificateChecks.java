package dev.allot.platform.doctor;

import dev.allot.api.v1.Finding;
import dev.allot.platform.auth.tls.Certificates;
import dev.allot.platform.auth.tls.Tls;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/** Whether the service's certificates and their authority's are good, and for how long. */
public record CertificateChecks(Tls tls, boolean onLoopback, InstantSource clock)
    implements HealthChecks {
  private static final String CHECK = "certificates";
  private static final Duration NOTICE = Duration.ofDays(30);
  private static final String RENEW =
      "Replace their files; no restart is needed. See docs/running/tls.md.";

  @Override
  public List<Finding> run() {
    return List.of(tls.certificates().map(this::lifetime).orElseGet(this::plain));
  }

  private Finding lifetime(Certificates certificates) {
    Instant until = certificates.end();
    if (until.isBefore(clock.instant())) {
      return HealthChecks.failed(CHECK, "They expired at " + until + ".", RENEW);
    }
    if (!certificates.problem().isEmpty()) {
      return HealthChecks.warning(
          CHECK,
          "Their files have changed and cannot be used, so the next start will fail.",
          certificates.problem());
    }
    String text =
        "They are good until "
            + until
            + (certificates.canSign() ? ", and the service renews its own." : ".");
    return until.isBefore(clock.instant().plus(NOTICE))
        ? HealthChecks.warning(CHECK, text, RENEW)
        : HealthChecks.ok(CHECK, text);
  }

  private Finding plain() {
    return onLoopback
        ? HealthChecks.ok(CHECK, "None are needed on loopback.")
        : HealthChecks.warning(
            CHECK,
            "Calls cross the network in plain text.",
            "Set allot.auth.tls: see docs/running/tls.md.");
  }
}
