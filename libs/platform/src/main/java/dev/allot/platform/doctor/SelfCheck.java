package dev.allot.platform.doctor;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.CheckSelfRequest;
import dev.allot.api.internal.v1.SelfCheckServiceGrpc;
import dev.allot.api.v1.Diagnosis;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;
import java.time.InstantSource;
import java.util.Objects;

/** Runs all of a service's checks. */
public final class SelfCheck extends SelfCheckServiceGrpc.SelfCheckServiceImplBase {
  private final String service;
  private final Iterable<HealthChecks> checks;
  private final InstantSource clock;

  public SelfCheck(String service, Iterable<HealthChecks> checks, InstantSource clock) {
    this.service = service;
    this.checks = checks;
    this.clock = clock;
  }

  /** This build's version. */
  public static String version() {
    return Objects.requireNonNullElse(
        SelfCheck.class.getPackage().getImplementationVersion(), "(not packaged)");
  }

  public Diagnosis run() {
    Diagnosis.Builder diagnosis = Diagnosis.newBuilder().setVersion(version());
    checks.forEach(
        some ->
            some.run()
                .forEach(finding -> diagnosis.addFindings(finding.toBuilder().setPart(service))));
    return diagnosis.setTime(Timestamps.fromMillis(clock.millis())).build();
  }

  @Override
  public void checkSelf(CheckSelfRequest request, StreamObserver<Diagnosis> observer) {
    Replies.reply(observer, run());
  }
}
