package dev.allot.accounting.usage;

import dev.allot.accounting.store.AccountTable;
import dev.allot.accounting.store.Transaction;
import dev.allot.accounting.store.Transactions;
import dev.allot.api.v1.GetUsageRequest;
import dev.allot.api.v1.JobCharge;
import dev.allot.api.v1.ListChargesRequest;
import dev.allot.api.v1.ListChargesResponse;
import dev.allot.api.v1.Usage;
import dev.allot.api.v1.UsageReport;
import dev.allot.api.v1.UsageServiceGrpc;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Times;
import io.grpc.stub.StreamObserver;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.springframework.grpc.server.service.GrpcService;

/** Reports usage by user, account and day, and the charges of one job. */
@GrpcService
class UsageEndpoint extends UsageServiceGrpc.UsageServiceImplBase {
  private static final Comparator<Usage> ORDER =
      Comparator.comparing(Usage::getDate)
          .thenComparing(Usage::getAccount)
          .thenComparing(Usage::getUser);

  private final Transactions transactions;

  UsageEndpoint(Transactions transactions) {
    this.transactions = transactions;
  }

  @Override
  public void getUsage(GetUsageRequest request, StreamObserver<UsageReport> observer) {
    Replies.reply(observer, transactions.read(transaction -> report(transaction, request)));
  }

  @Override
  public void listCharges(
      ListChargesRequest request, StreamObserver<ListChargesResponse> observer) {
    if (request.getJobId() <= 0) {
      throw ApiErrors.invalid("jobId", "is missing. Give a job's number.");
    }
    List<JobCharge> charges =
        transactions.read(
            transaction ->
                new JobCharges(transaction).of(request.getJobId(), request.getTaskIdsList()));
    Replies.reply(observer, ListChargesResponse.newBuilder().addAllCharges(charges).build());
  }

  private static UsageReport report(Transaction transaction, GetUsageRequest request) {
    long since = request.hasSince() ? Times.millis("since", request.getSince()) : 0;
    long until = request.hasUntil() ? Times.millis("until", request.getUntil()) : Long.MAX_VALUE;
    if (until < since) {
      throw ApiErrors.invalid("until", "is before since. Swap them.");
    }
    AccountTable tree = new AccountTable(transaction.jdbc());
    ReportScope scope = ReportScope.of(transaction, tree, request);
    UsageQuery query = new UsageQuery(transaction, scope);
    List<Usage> sums = query.between(since, until);
    List<Usage> parts =
        switch (request.getGroupBy()) {
          case USAGE_GROUPING_UNSPECIFIED -> sums;
          case USAGE_GROUPING_USER ->
              sums.stream().map(sum -> sum.toBuilder().clearAccount().build()).toList();
          case USAGE_GROUPING_ACCOUNT ->
              sums.stream()
                  .flatMap(
                      sum ->
                          scope.countsFor(sum, tree).stream()
                              .map(
                                  account ->
                                      sum.toBuilder().clearUser().setAccount(account).build()))
                  .toList();
          case USAGE_GROUPING_DAY -> query.byDay(since, until);
          case UNRECOGNIZED ->
              throw ApiErrors.invalid("groupBy", "is unknown. Use user, account or day.");
        };
    NavigableMap<Usage, Usage> rows = new TreeMap<>(ORDER);
    parts.forEach(part -> rows.merge(part, part, UsageEndpoint::plus));
    return UsageReport.newBuilder()
        .addAllRows(rows.values())
        .setTotal(sums.stream().reduce(Usage.getDefaultInstance(), UsageEndpoint::plus))
        .build();
  }

  /** The sum has the user, account and date of the first argument. */
  private static Usage plus(Usage sum, Usage more) {
    return sum.toBuilder()
        .setJobs(sum.getJobs() + more.getJobs())
        .setRunSeconds(sum.getRunSeconds() + more.getRunSeconds())
        .setCpuSeconds(sum.getCpuSeconds() + more.getCpuSeconds())
        .setMemoryMibSeconds(sum.getMemoryMibSeconds() + more.getMemoryMibSeconds())
        .setGpuSeconds(sum.getGpuSeconds() + more.getGpuSeconds())
        .setCoreEquivalentSeconds(sum.getCoreEquivalentSeconds() + more.getCoreEquivalentSeconds())
        .setRguEquivalentSeconds(sum.getRguEquivalentSeconds() + more.getRguEquivalentSeconds())
        .setUnpricedGpuSeconds(sum.getUnpricedGpuSeconds() + more.getUnpricedGpuSeconds())
        .build();
  }
}
