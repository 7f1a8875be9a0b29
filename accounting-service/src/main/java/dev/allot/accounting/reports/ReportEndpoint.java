package dev.allot.accounting.reports;

import dev.allot.accounting.store.Transaction;
import dev.allot.accounting.store.Transactions;
import dev.allot.api.v1.GetReportRequest;
import dev.allot.api.v1.Report;
import dev.allot.api.v1.ReportServiceGrpc;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;
import java.util.List;
import org.springframework.dao.DataAccessException;
import org.springframework.grpc.server.service.GrpcService;

/** The report method of the public API. */
@GrpcService
class ReportEndpoint extends ReportServiceGrpc.ReportServiceImplBase {
  /** Under gRPC's default limit on a message. */
  private static final int MAX_BYTES = 4_000_000;

  private final Transactions transactions;

  ReportEndpoint(Transactions transactions) {
    this.transactions = transactions;
  }

  @Override
  public void getReport(GetReportRequest request, StreamObserver<Report> observer) {
    Report report;
    try {
      report = transactions.read(transaction -> report(transaction, request));
    } catch (DataAccessException failure) {
      throw Transactions.ranTooLong(failure)
          ? ApiErrors.invalid(
              "", "The report takes too long. Name an account, or give a period of whole months.")
          : failure;
    }
    if (report.getSerializedSize() > MAX_BYTES) {
      throw ApiErrors.invalid(
          "groupBy",
          "gives %,d rows, which is over 4 MB. Group by less, or name an account or a shorter period."
              .formatted(report.getRowsCount()));
    }
    Replies.reply(observer, report);
  }

  private static Report report(Transaction transaction, GetReportRequest request) {
    // A report takes one core, so that the scheduler's commits have the others, and compiling it
    // would take longer than running it.
    transaction
        .sql(
            "SET LOCAL max_parallel_workers_per_gather = 0; SET LOCAL jit = off; SET LOCAL work_mem = '64MB'")
        .update();
    return switch (request.getKind()) {
      case REPORT_KIND_UNSPECIFIED, REPORT_KIND_USAGE ->
          UsageSums.report(Question.of(transaction, request, UsageSums.USUAL, UsageSums.ALLOWED));
      case REPORT_KIND_CLUSTER ->
          ClusterTime.report(
              Question.of(
                  transaction, request, List.copyOf(ClusterTime.ALLOWED), ClusterTime.ALLOWED));
      case REPORT_KIND_WAITS ->
          Waits.report(Question.of(transaction, request, Waits.USUAL, Waits.ALLOWED));
      case REPORT_KIND_AWARDS ->
          AwardsDelivered.report(
              Question.of(transaction, request, AwardsDelivered.USUAL, AwardsDelivered.ALLOWED));
      case REPORT_KIND_WASTE ->
          Waste.report(Question.of(transaction, request, Waste.USUAL, Waste.ALLOWED));
      case UNRECOGNIZED ->
          throw ApiErrors.invalid(
              "kind", "is unknown. Use usage, cluster, waits, awards or waste.");
    };
  }
}
