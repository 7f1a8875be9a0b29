package dev.allot.scheduler.api.access;

import com.google.common.base.Ascii;
import dev.allot.api.v1.AuditRecord;
import dev.allot.api.v1.AuditServiceGrpc;
import dev.allot.api.v1.ListAuditRecordsRequest;
import dev.allot.api.v1.ListAuditRecordsResponse;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.scheduler.auth.audit.AuditLog;
import dev.allot.scheduler.auth.audit.AuditTable;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.Arrays;
import org.springframework.grpc.server.service.GrpcService;

/** The audit log in the public API. */
@GrpcService
class AuditEndpoint extends AuditServiceGrpc.AuditServiceImplBase {

  /** Keeps a page under gRPC's default limit on a message. */
  private static final int MAX_PAGE = 1000;

  private final AuditLog log;
  private final AuditTable table;

  AuditEndpoint(AuditLog log, AuditTable table) {
    this.log = log;
    this.table = table;
  }

  @Override
  public void listAuditRecords(
      ListAuditRecordsRequest request, StreamObserver<ListAuditRecordsResponse> observer) {
    checkOutcome(request.getOutcome());
    long before = Pages.lastKey(request.getPageToken(), Long::valueOf).orElse(Long.MAX_VALUE);
    int size = Math.min(Pages.size(request.getPageSize()), MAX_PAGE);
    log.flush();
    Pages.Page<AuditRecord> page =
        Pages.of(
            table.latest(request, before, size + 1), size, record -> Long.toString(record.getId()));
    Replies.reply(
        observer,
        ListAuditRecordsResponse.newBuilder()
            .addAllRecords(page.items())
            .setNextPageToken(page.nextToken())
            .build());
  }

  /** A misspelt one would match nothing, and so pass for a clean log. */
  private static void checkOutcome(String outcome) {
    if (!outcome.isEmpty()
        && Arrays.stream(Status.Code.values())
            .noneMatch(code -> Ascii.equalsIgnoreCase(code.name(), outcome))) {
      throw ApiErrors.invalid(
          "outcome",
          ApiErrors.quote(outcome)
              + " is not a gRPC code. Give one such as ok, permission_denied or unauthenticated.");
    }
  }
}
