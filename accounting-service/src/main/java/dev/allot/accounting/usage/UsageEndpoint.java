package dev.allot.accounting.usage;

import dev.allot.api.v1.GetUsageRequest;
import dev.allot.api.v1.Usage;
import dev.allot.api.v1.UsageGrouping;
import dev.allot.api.v1.UsageReport;
import dev.allot.api.v1.UsageServiceGrpc;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.calls.Replies;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import dev.allot.platform.fields.Times;
import io.grpc.stub.StreamObserver;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.springframework.grpc.server.service.GrpcService;

/** Reports usage by user and account. */
@GrpcService
class UsageEndpoint extends UsageServiceGrpc.UsageServiceImplBase {
  private record Row(String account, String user) {}

  private final UsageRepository ledger;

  UsageEndpoint(UsageRepository ledger) {
    this.ledger = ledger;
  }

  @Override
  public void getUsage(GetUsageRequest request, StreamObserver<UsageReport> observer) {
    long since = request.hasSince() ? Times.millis("since", request.getSince()) : 0;
    long until = request.hasUntil() ? Times.millis("until", request.getUntil()) : Long.MAX_VALUE;
    if (until < since) {
      throw ApiErrors.invalid("until", "is before since. Swap them.");
    }
    String account = request.getAccount();
    List<UsageRepository.Sum> sums =
        ledger.sum(
            visibleUser(request.getUser()),
            account.isEmpty() ? "" : Names.name("account", account).toLowerCase(Locale.ROOT),
            since,
            until);
    SortedMap<Row, List<UsageRepository.Sum>> rows =
        new TreeMap<>(Comparator.comparing(Row::account).thenComparing(Row::user));
    for (UsageRepository.Sum sum : sums) {
      rows.computeIfAbsent(row(sum, request.getGroupBy()), _ -> new ArrayList<>()).add(sum);
    }
    UsageReport.Builder report = UsageReport.newBuilder().setTotal(total(sums));
    rows.forEach(
        (row, parts) -> report.addRows(total(parts).setUser(row.user()).setAccount(row.account())));
    Replies.reply(observer, report.build());
  }

  private static String visibleUser(String asked) {
    Caller caller = Caller.current();
    if (asked.isEmpty()) {
      return caller.isAdministrator() ? "" : caller.name();
    }
    if (!caller.actsFor(Names.name("user", asked))) {
      throw ApiErrors.denied("Only an administrator sees another user's usage.");
    }
    return asked;
  }

  private static Row row(UsageRepository.Sum sum, UsageGrouping grouping) {
    return switch (grouping) {
      case USAGE_GROUPING_UNSPECIFIED -> new Row(sum.account(), sum.user());
      case USAGE_GROUPING_USER -> new Row("", sum.user());
      case USAGE_GROUPING_ACCOUNT -> new Row(sum.account(), "");
      case UNRECOGNIZED -> throw ApiErrors.invalid("groupBy", "is unknown. Use user or account.");
    };
  }

  private static Usage.Builder total(List<UsageRepository.Sum> sums) {
    return Usage.newBuilder()
        .setJobs(sums.stream().mapToLong(UsageRepository.Sum::jobs).sum())
        .setRunSeconds(seconds(sums, UsageRepository.Sum::run))
        .setCpuSeconds(seconds(sums, UsageRepository.Sum::cpu))
        .setMemoryMibSeconds(seconds(sums, UsageRepository.Sum::memoryMib))
        .setGpuSeconds(seconds(sums, UsageRepository.Sum::gpu));
  }

  private static double seconds(
      List<UsageRepository.Sum> sums, Function<UsageRepository.Sum, BigInteger> millis) {
    return sums.stream().map(millis).reduce(BigInteger.ZERO, BigInteger::add).doubleValue() / 1000;
  }
}
