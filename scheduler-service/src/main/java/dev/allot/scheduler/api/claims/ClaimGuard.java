package dev.allot.scheduler.api.claims;

import static java.util.Objects.requireNonNull;

import dev.allot.api.v1.Claim;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.leader.Leader;
import io.grpc.ForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.springframework.core.annotation.Order;
import org.springframework.grpc.server.GlobalServerInterceptor;
import org.springframework.stereotype.Component;

/** Refuses a change to a setting that another caller has claimed, whichever method brings it. */
@Component
@GlobalServerInterceptor
@Order(4)
record ClaimGuard(ClaimTable claims, Leader leader) implements ServerInterceptor {

  static StatusRuntimeException refusal(Claim claim) {
    return ApiErrors.precondition(
        "%s %s is managed by %s, which would undo a change made here. Change it there."
            .formatted(claim.getKind(), claim.getName(), claim.getSource()));
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    return new ForwardingServerCallListener.SimpleForwardingServerCallListener<>(
        next.startCall(call, headers)) {
      private boolean refused;

      @Override
      public void onMessage(Q request) {
        try {
          check(requireNonNull(request));
        } catch (RuntimeException failure) {
          StatusException error = ApiErrors.toStatus(failure);
          refused = true;
          call.close(
              error.getStatus(), Objects.requireNonNullElseGet(error.getTrailers(), Metadata::new));
          return;
        }
        super.onMessage(request);
      }

      @Override
      public void onHalfClose() {
        if (!refused) {
          super.onHalfClose();
        }
      }
    };
  }

  private void check(Object request) {
    // A name with a NUL is refused by its method, and cannot be sent to the database.
    Map<String, List<ChangedSetting>> edits =
        ChangedSetting.in(request, () -> leader.snapshot().policy())
            .filter(edit -> edit.name().indexOf(0) < 0)
            .collect(Collectors.groupingBy(ChangedSetting::name));
    for (Claim claim : edits.isEmpty() ? List.<Claim>of() : claims.named(edits.keySet())) {
      if (!claim.getHolder().equals(Caller.current().name())
          && edits.getOrDefault(claim.getName(), List.of()).stream()
              .anyMatch(edit -> edit.breaks(claim))) {
        throw refusal(claim);
      }
    }
  }
}
