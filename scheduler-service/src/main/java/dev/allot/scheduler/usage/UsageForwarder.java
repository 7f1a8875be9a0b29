package dev.allot.scheduler.usage;

import dev.allot.api.v1.GetUsageRequest;
import dev.allot.api.v1.UsageReport;
import dev.allot.api.v1.UsageServiceGrpc;
import dev.allot.platform.calls.Replies;
import dev.allot.scheduler.peers.Peer;
import dev.allot.scheduler.peers.Peers;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** Passes usage calls to the accounting service, which owns the ledger. */
@GrpcService
class UsageForwarder extends UsageServiceGrpc.UsageServiceImplBase {
  private final Peer accounting;

  UsageForwarder(Peers peers) {
    this.accounting = peers.accounting();
  }

  @Override
  public void getUsage(GetUsageRequest request, StreamObserver<UsageReport> observer) {
    Replies.reply(
        observer,
        accounting.forward(UsageServiceGrpc::newBlockingStub, stub -> stub.getUsage(request)));
  }
}
