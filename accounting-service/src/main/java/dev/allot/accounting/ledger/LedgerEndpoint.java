package dev.allot.accounting.ledger;

import dev.allot.api.internal.v1.CapacityRecord;
import dev.allot.api.internal.v1.LedgerServiceGrpc;
import dev.allot.api.internal.v1.RecordCapacityRequest;
import dev.allot.api.internal.v1.RecordCapacityResponse;
import dev.allot.api.internal.v1.RecordChargesRequest;
import dev.allot.api.internal.v1.RecordChargesResponse;
import dev.allot.platform.database.Columns;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Times;
import io.grpc.stub.StreamObserver;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import javax.sql.DataSource;
import org.springframework.grpc.server.service.GrpcService;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Receives the charges, and the cluster's capacity, that the scheduler sends. */
@GrpcService
class LedgerEndpoint extends LedgerServiceGrpc.LedgerServiceImplBase {
  private final Ledger ledger;
  private final JdbcClient jdbc;
  private final Counter recorded;
  private final Counter repeated;

  LedgerEndpoint(Ledger ledger, DataSource database, MeterRegistry meters) {
    this.jdbc = JdbcClient.create(database);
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

  @Override
  public void recordCapacity(
      RecordCapacityRequest request, StreamObserver<RecordCapacityResponse> observer) {
    Columns.of(request.getRecordsList())
        .longs(one -> Times.millis("time", one.getTime()))
        .longs(CapacityRecord::getCpus)
        .longs(CapacityRecord::getGpus)
        .longs(CapacityRecord::getDownCpus)
        .longs(CapacityRecord::getDownGpus)
        .longs(CapacityRecord::getReservedCpus)
        .longs(CapacityRecord::getReservedGpus)
        .write(
            jdbc,
            "INSERT INTO capacity_history SELECT * FROM unnest(?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[]) ON CONFLICT DO NOTHING");
    Replies.reply(observer, RecordCapacityResponse.getDefaultInstance());
  }
}
