package dev.allot.scheduler.api.policy;

import dev.allot.api.v1.GetPolicyRequest;
import dev.allot.api.v1.Policy;
import dev.allot.api.v1.PolicyServiceGrpc;
import dev.allot.api.v1.UpdatePolicyRequest;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.mapping.policy.PriorityMessages;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.UpdateMasks;
import io.grpc.stub.StreamObserver;
import java.util.List;
import org.springframework.grpc.server.service.GrpcService;

/** The public methods for the settings of the whole queue. */
@GrpcService
class PolicyEndpoint extends PolicyServiceGrpc.PolicyServiceImplBase {
  private static final List<String> CHANGEABLE =
      List.of("paused", "weights", "backfill", "licences", "rules", "hide_others_jobs");

  private final PolicyEditor editor;

  PolicyEndpoint(PolicyEditor editor) {
    this.editor = editor;
  }

  @Override
  public void getPolicy(GetPolicyRequest request, StreamObserver<Policy> observer) {
    Replies.reply(observer, view(editor.present()));
  }

  @Override
  public void updatePolicy(UpdatePolicyRequest request, StreamObserver<Policy> observer) {
    Policy given = request.getPolicy();
    List<String> paths = UpdateMasks.paths(request.getUpdateMask(), given, "", CHANGEABLE);
    Replies.reply(
        observer,
        view(editor.change(draft -> UpdateMasks.merge(paths, given, draft.getPolicyBuilder()))));
  }

  private static Policy view(dev.allot.engine.model.policy.Policy policy) {
    return PolicyMessages.stored(policy).getPolicy().toBuilder()
        .setPaused(policy.paused())
        .setWeights(PriorityMessages.message(policy.weights()))
        .setBackfill(PriorityMessages.message(policy.backfill()))
        .build();
  }
}
