package dev.allot.scheduler.api.access;

import com.google.common.base.Ascii;
import dev.allot.api.v1.AuditRecord;
import dev.allot.api.v1.AuditServiceGrpc;
import dev.allot.api.v1.ListAuditRecordsRequest;
import dev.allot.api.v1.ListAuditRecordsResponse;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Pages;
import dev.allot.platform.rpc.fields.Times;
import dev.allot.scheduler.auth.audit.AuditLog;
import dev.allot.scheduler.auth.audit.AuditTable;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.grpc.server.service.GrpcService;

/** The audit log in the public API. */
@GrpcService
class AuditEndpoint extends AuditServiceGrpc.AuditServiceImplBase {
  private static final int MAX_FILTER = 300;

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
    List<String> conditions =
        new ArrayList<>(List.of("id < :last", "millis >= :since", "millis < :until"));
    Map<String, Object> values = new HashMap<>();
    values.put("last", Pages.lastKey(request.getPageToken(), Long::valueOf).orElse(Long.MAX_VALUE));
    values.put("since", request.hasSince() ? Times.millis("since", request.getSince()) : 0);
    values.put(
        "until", request.hasUntil() ? Times.millis("until", request.getUntil()) : Long.MAX_VALUE);
    record Filter(String field, String value, String condition) {}
    for (Filter filter :
        List.of(
            new Filter(
                "actor",
                request.getActor(),
                "(actor = :actor OR (portal = :actor AND portal <> ''))"),
            new Filter("action", request.getAction(), "lower(action) = lower(:action)"),
            new Filter("target", request.getTarget(), "target = :target"),
            new Filter("outcome", request.getOutcome(), "outcome = upper(:outcome)"),
            new Filter("credentialId", request.getCredentialId(), "credential_id = :credentialId"),
            new Filter(
                "credentialKind",
                request.getCredentialKindValue() == 0 ? "" : request.getCredentialKind().name(),
                "credential_kind = :credentialKind"))) {
      if (!filter.value().isEmpty()) {
        conditions.add(filter.condition());
        values.put(filter.field(), Names.text(filter.field(), filter.value(), MAX_FILTER));
      }
    }
    int size = Math.min(Pages.size(request.getPageSize()), MAX_PAGE);
    log.flush();
    Pages.Page<AuditRecord> page =
        Pages.of(
            table.latest(conditions, values, size + 1),
            size,
            record -> Long.toString(record.getId()));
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
