package dev.allot.nodes.drivers.managers;

import dev.allot.api.v1.CallManagerRequest;
import dev.allot.api.v1.CallManagerResponse;
import dev.allot.api.v1.ListManagersRequest;
import dev.allot.api.v1.ListManagersResponse;
import dev.allot.api.v1.ManagerServiceGrpc;
import dev.allot.nodes.drivers.managers.formats.ManagerException;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** The administrators' calls about managers, which the scheduler forwards. */
@GrpcService
class ManagerEndpoint extends ManagerServiceGrpc.ManagerServiceImplBase {
  private static final int MAX_OUTPUT = 65_536;
  private final Managers managers;

  ManagerEndpoint(Managers managers) {
    this.managers = managers;
  }

  @Override
  public void listManagers(
      ListManagersRequest request, StreamObserver<ListManagersResponse> observer) {
    Replies.reply(
        observer,
        ListManagersResponse.newBuilder()
            .addAllManagers(managers.drivers().values().stream().map(ManagerDriver::view).toList())
            .build());
  }

  @Override
  public void callManager(
      CallManagerRequest request, StreamObserver<CallManagerResponse> observer) {
    ManagerDriver driver = managers.drivers().get(request.getName());
    if (driver == null) {
      throw ApiErrors.notFound(
          "There is no manager %s. \"allot managers\" lists them."
              .formatted(ApiErrors.quote(request.getName())));
    }
    Action action =
        switch (request.getCall()) {
          case MANAGER_CALL_NODE_POWER -> Action.NODE_POWER;
          case MANAGER_CALL_NODE_MODIFY -> Action.NODE_MODIFY;
          case MANAGER_CALL_SYSTEM_QUERY -> Action.SYSTEM_QUERY;
          case MANAGER_CALL_SYSTEM_MODIFY -> Action.SYSTEM_MODIFY;
          case MANAGER_CALL_UNSPECIFIED, UNRECOGNIZED ->
              throw ApiErrors.invalid(
                  "call",
                  "is missing. Give node power, node modify, system query or system modify.");
        };
    try {
      String output = driver.call(action, request.getArgumentsList());
      Replies.reply(
          observer,
          CallManagerResponse.newBuilder()
              .setOutput(output.substring(0, Math.min(output.length(), MAX_OUTPUT)))
              .build());
    } catch (ManagerException e) {
      throw ApiErrors.precondition(
          "%s of manager %s failed: %s."
              .formatted(action.setting(), request.getName(), e.getMessage()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw ApiErrors.precondition("The call was cut off, and may or may not have taken effect.");
    }
  }
}
