package dev.allot.accounting.ledger;

import dev.allot.api.internal.v1.LedgerServiceGrpc;
import dev.allot.api.internal.v1.RecordChargesRequest;
import dev.allot.api.internal.v1.RecordChargesResponse;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.grpc.server.service.GrpcService;

/** Receives the charges that the scheduler sends. */
@GrpcService
class LedgerEndpoint extends LedgerServiceGrpc.LedgerServiceImplBase {
  private final Ledger ledger;
  private final Counter recorded;
  private final Counter repeated;

  LedgerEndpoint(Ledger ledger, MeterRegistry meters) {
    this.ledger = ledger;
    this.recorded = meters.counter("allot.ledger.charges", "outcome", "recorded");
    this.repeated = meters.counter("allot.ledger.charges", "outcome", "repeated");
  }

  @Override
  public void recordCharges(
      RecordChargesRequest request, StreamObserver<RecordChargesResponse> observer) {
    int added = ledger.record(request.getChargesList());
    recorded.increment(added);
    repeated.increment(request.getChargesCount() - added);
    Replies.reply(observer, RecordChargesResponse.newBuilder().setRecorded(added).build());
  }
}
