package dev.allot.scheduler.api.doctor;

import dev.allot.api.internal.v1.CheckSelfRequest;
import dev.allot.api.internal.v1.SelfCheckServiceGrpc;
import dev.allot.api.v1.DiagnoseRequest;
import dev.allot.api.v1.Diagnosis;
import dev.allot.api.v1.DoctorServiceGrpc;
import dev.allot.api.v1.Finding;
import dev.allot.platform.doctor.HealthChecks;
import dev.allot.platform.doctor.SelfCheck;
import dev.allot.platform.rpc.Replies;
import dev.allot.scheduler.links.ServiceChannel;
import dev.allot.scheduler.links.ServiceChannels;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** Gathers each service's checks of itself, and compares the services. */
@GrpcService
class DoctorEndpoint extends DoctorServiceGrpc.DoctorServiceImplBase {
  private final SelfCheck own;
  private final ServiceChannels peers;

  DoctorEndpoint(SelfCheck own, ServiceChannels peers) {
    this.own = own;
    this.peers = peers;
  }

  @Override
  public void diagnose(DiagnoseRequest request, StreamObserver<Diagnosis> observer) {
    Diagnosis.Builder all = own.run().toBuilder();
    add(
        all,
        "nodes",
        peers.nodes(),
        "No job starts or ends until it is back, and running jobs go on.");
    add(all, "accounting", peers.accounting(), "Scheduling goes on, and charges wait.");
    Replies.reply(observer, all.build());
  }

  private void add(
      Diagnosis.Builder all, String part, ServiceChannel serviceChannel, String meanwhile) {
    Finding finding;
    try {
      Diagnosis theirs =
          serviceChannel.call(
              SelfCheckServiceGrpc::newBlockingStub,
              peers.identity(),
              stub -> stub.checkSelf(CheckSelfRequest.getDefaultInstance()));
      all.addAllFindings(theirs.getFindingsList());
      finding =
          theirs.getVersion().equals(all.getVersion())
              ? HealthChecks.ok("version", theirs.getVersion() + ", like the scheduler.")
              : HealthChecks.warning(
                  "version",
                  "%s, and the scheduler is %s.".formatted(theirs.getVersion(), all.getVersion()),
                  "Finish the upgrade.");
    } catch (StatusRuntimeException failure) {
      finding =
          HealthChecks.failed(
              "service",
              String.valueOf(failure.getStatus().getDescription()),
              "Read its log, and check its address, keys and certificates. " + meanwhile);
    }
    all.addFindings(finding.toBuilder().setPart(part));
  }
}
