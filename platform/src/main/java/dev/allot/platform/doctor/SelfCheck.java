package dev.allot.platform.doctor;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.internal.v1.CheckSelfRequest;
import dev.allot.api.internal.v1.SelfCheckServiceGrpc;
import dev.allot.api.v1.Diagnosis;
import dev.allot.platform.Services;
import dev.allot.platform.calls.Replies;
import io.grpc.stub.StreamObserver;
import java.time.InstantSource;

/** Runs all of a service's checks. */
public final class SelfCheck extends SelfCheckServiceGrpc.SelfCheckServiceImplBase {
  private final String service;
  private final Iterable<Checks> checks;
  private final InstantSource clock;

  public SelfCheck(String service, Iterable<Checks> checks, InstantSource clock) {
    this.service = service;
    this.checks = checks;
    this.clock = clock;
  }

  public Diagnosis run() {
    Diagnosis.Builder diagnosis = Diagnosis.newBuilder().setVersion(Services.version());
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
