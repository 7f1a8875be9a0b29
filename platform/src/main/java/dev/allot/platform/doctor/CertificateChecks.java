package dev.allot.platform.doctor;

import dev.allot.api.v1.Finding;
import dev.allot.platform.auth.Tls;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether the service's certificate and its authority's are good, and for how long. */
public final class CertificateChecks implements Checks {
  private static final String CHECK = "certificates";
  private static final Duration NOTICE = Duration.ofDays(30);
  private static final String RENEW =
      "Renew them and restart the service: see docs/kubernetes.md, \"Certificates\".";

  private final Optional<Instant> end;
  private final boolean onLoopback;
  private final InstantSource clock;

  /** Reads the files once, as the server does. */
  public CertificateChecks(Tls tls, boolean onLoopback, InstantSource clock) {
    this.end =
        Stream.of(Tls.CERTIFICATE, Tls.AUTHORITY)
            .flatMap(file -> tls.certificate(file).stream())
            .map(certificate -> certificate.getNotAfter().toInstant())
            .min(Comparator.naturalOrder());
    this.onLoopback = onLoopback;
    this.clock = clock;
  }

  /** When the first of them expires; empty without TLS. */
  public Optional<Instant> end() {
    return end;
  }

  @Override
  public List<Finding> run() {
    return List.of(end.map(this::lifetime).orElseGet(this::plain));
  }

  private Finding lifetime(Instant until) {
    if (until.isBefore(clock.instant())) {
      return Checks.failed(CHECK, "They expired at " + until + ".", RENEW);
    }
    String text = "They are good until " + until + ".";
    return until.isBefore(clock.instant().plus(NOTICE))
        ? Checks.warning(CHECK, text, RENEW)
        : Checks.ok(CHECK, text);
  }

  private Finding plain() {
    return onLoopback
        ? Checks.ok(CHECK, "None are needed on loopback.")
        : Checks.warning(CHECK, "gRPC crosses the network in plain text.", "Set allot.auth.tls.");
  }
}
