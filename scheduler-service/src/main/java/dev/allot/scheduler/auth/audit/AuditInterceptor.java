package dev.allot.scheduler.auth.audit;

import static java.util.Objects.requireNonNull;

import com.google.api.AnnotationsProto;
import com.google.api.HttpRule;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.allot.api.v1.BatchControlJobsResponse;
import dev.allot.api.v1.BatchSubmitJobsResponse;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.Token;
import dev.allot.platform.auth.Caller;
import io.grpc.ForwardingServerCall;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.ProtoMethodDescriptorSupplier;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.stereotype.Component;

/**
 * Records in the audit log every public call that may change something, and every call that a
 * method refuses for lack of permission. Refusals of the token itself are recorded by {@code
 * PublicAuthenticator}.
 */
@Component
@GlobalServerInterceptor
@Order(4)
class AuditInterceptor implements ServerInterceptor {
  private static final Set<String> TRIALS = Set.of("TestJob", "PlanJob");
  private static final Set<String> SUBMISSIONS = Set.of("SubmitJob", "BatchSubmitJobs");

  private final AuditLog log;

  AuditInterceptor(AuditLog log) {
    this.log = log;
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    if (!call.getMethodDescriptor().getFullMethodName().startsWith("allot.")) {
      return next.startCall(call, headers);
    }
    Audited<Q, A> audited = new Audited<>(call, Caller.current());
    return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(
        next.startCall(audited, headers)) {
      private boolean refused;

      @Override
      public void onMessage(Q request) {
        try {
          audited.begin((Message) requireNonNull(request));
        } catch (StatusRuntimeException failure) {
          refused = true;
          call.close(failure.getStatus(), requireNonNull(failure.getTrailers()));
          return;
        }
        super.onMessage(request);
      }

      @Override
      public void onHalfClose() {
        try {
          if (!refused) {
            super.onHalfClose();
          }
        } catch (RuntimeException failure) {
          audited.end(Status.fromThrowable(failure).getCode());
          throw failure;
        }
      }
    };
  }

  private static boolean isChange(MethodDescriptor<?, ?> method, Message request) {
    HttpRule rule =
        ((ProtoMethodDescriptorSupplier) requireNonNull(method.getSchemaDescriptor()))
            .getMethodDescriptor()
            .getOptions()
            .getExtension(AnnotationsProto.http);
    if (rule.hasGet()
        || rule.getPatternCase() == HttpRule.PatternCase.PATTERN_NOT_SET
        || TRIALS.contains(method.getBareMethodName())) {
      return false;
    }
    FieldDescriptor dryRun = request.getDescriptorForType().findFieldByName("validate_only");
    return dryRun == null || !request.hasField(dryRun);
  }

  private final class Audited<Q, A> extends ForwardingServerCall.SimpleForwardingServerCall<Q, A> {
    private final Caller caller;
    private final String action;
    private @Nullable Message request;
    private @Nullable CallRecord begun;
    private String made = "";

    Audited(ServerCall<Q, A> call, Caller caller) {
      super(call);
      this.caller = caller;
      action = requireNonNull(call.getMethodDescriptor().getBareMethodName());
    }

    /** A job's own record says who submitted it, but not through which portal. */
    void begin(Message given) {
      if (request != null) {
        // gRPC refuses a second request.
        return;
      }
      request = given;
      if (SUBMISSIONS.contains(action)
          ? !caller.credential().portal().isEmpty()
          : isChange(getMethodDescriptor(), given)) {
        CallRecord entry = entry(given);
        log.begin(entry);
        begun = entry;
      }
    }

    @Override
    public void sendMessage(A answer) {
      if (begun != null) {
        made =
            switch (requireNonNull(answer)) {
              case Token token -> token.getId();
              case Job job when SUBMISSIONS.contains(action) -> job.getId();
              case BatchSubmitJobsResponse batch ->
                  batch.getJobsList().stream().map(Job::getId).collect(Collectors.joining(","));
              case BatchControlJobsResponse batch -> String.join(",", batch.getJobIdsList());
              default -> "";
            };
      }
      super.sendMessage(answer);
    }

    @Override
    public void close(Status status, Metadata trailers) {
      end(status.getCode());
      super.close(status, trailers);
    }

    void end(Status.Code code) {
      if (begun != null) {
        log.end(begun.ended(made.isEmpty() ? begun.target() : RequestSummary.clean(made), code));
      } else if (code == Status.Code.PERMISSION_DENIED && request != null) {
        log.refused(entry(request), code);
      }
      begun = null;
      request = null;
    }

    private CallRecord entry(Message given) {
      return SUBMISSIONS.contains(action) || TRIALS.contains(action)
          ? log.entry(caller, action, "", "")
          : log.entry(caller, action, RequestSummary.target(given), RequestSummary.detail(given));
    }
  }
}
