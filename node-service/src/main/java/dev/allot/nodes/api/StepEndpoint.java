package dev.allot.nodes.api;

import dev.allot.api.v1.GetStepAccessRequest;
import dev.allot.api.v1.StepAccess;
import dev.allot.api.v1.StepServiceGrpc;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** The public calls about steps, which the scheduler forwards in the caller's name. */
@GrpcService
class StepEndpoint extends StepServiceGrpc.StepServiceImplBase {
  private final NodeLeader leader;

  StepEndpoint(NodeLeader leader) {
    this.leader = leader;
  }

  @Override
  public void getStepAccess(GetStepAccessRequest request, StreamObserver<StepAccess> observer) {
    if (!request.getId().matches("\\d{1,18}")) {
      throw ApiErrors.invalid("id", "is not a job's number. Give one such as 12.");
    }
    long job = Long.parseLong(request.getId());
    String user = Caller.current().name();
    Replies.reply(observer, leader.call(term -> term.operations().stepAccess(job, user)));
  }
}
