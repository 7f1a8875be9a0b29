package dev.allot.scheduler.auth.audit;

import dev.allot.api.v1.Identity;
import io.grpc.Status;

/**
 * One call in the audit log.
 *
 * @param call tells it from all others, so that it may be written twice
 */
public record CallRecord(
    String call,
    long millis,
    Identity caller,
    String action,
    String target,
    String detail,
    Status.Code outcome) {
  CallRecord ended(String finalTarget, Status.Code code) {
    return new CallRecord(call, millis, caller, action, finalTarget, detail, code);
  }

  /** Who really called. */
  String sender() {
    return caller.getPortal().isEmpty() ? caller.getName() : caller.getPortal();
  }
}
