package dev.allot.scheduler.api.policy;

import com.google.protobuf.Empty;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.api.v1.CreatePartitionRequest;
import dev.allot.api.v1.DeletePartitionRequest;
import dev.allot.api.v1.GetPartitionRequest;
import dev.allot.api.v1.ListPartitionsRequest;
import dev.allot.api.v1.ListPartitionsResponse;
import dev.allot.api.v1.Partition;
import dev.allot.api.v1.PartitionServiceGrpc;
import dev.allot.api.v1.Pods;
import dev.allot.api.v1.UpdatePartitionRequest;
import dev.allot.engine.model.policy.Policy;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Optional;
import org.springframework.grpc.server.service.GrpcService;

/** The partition methods of the public API. */
@GrpcService
class PartitionEndpoint extends PartitionServiceGrpc.PartitionServiceImplBase {
  private final PolicyEditor editor;
  private final PolicyListMethods<Partition> catalogue;

  PartitionEndpoint(PolicyEditor editor) {
    this.editor = editor;
    this.catalogue =
        new PolicyListMethods<>(
            editor,
            "partition",
            Partition.class,
            StoredPolicy.PARTITIONS_FIELD_NUMBER,
            PartitionEndpoint::withScriptOn);
  }

  /** Stored partitions that do not say it run the script on every pod. */
  private static Partition withScriptOn(Optional<Partition> before, Partition given) {
    if (!given.hasContainers() || given.getContainers().getScriptOn() != Pods.PODS_UNSPECIFIED) {
      return given;
    }
    Partition.Builder completed = given.toBuilder();
    completed
        .getContainersBuilder()
        .setScriptOn(
            before
                .filter(Partition::hasContainers)
                .map(old -> old.getContainers().getScriptOn())
                .orElse(Pods.PODS_FIRST_POD));
    return completed.build();
  }

  @Override
  public void getPartition(GetPartitionRequest request, StreamObserver<Partition> observer) {
    Replies.reply(observer, catalogue.get(editor.present(), request.getName()));
  }

  @Override
  public void listPartitions(
      ListPartitionsRequest request, StreamObserver<ListPartitionsResponse> observer) {
    List<Partition> all = catalogue.list(editor.present());
    Replies.reply(observer, ListPartitionsResponse.newBuilder().addAllPartitions(all).build());
  }

  @Override
  public void createPartition(CreatePartitionRequest request, StreamObserver<Partition> observer) {
    Partition given = request.getPartition();
    Replies.reply(observer, catalogue.get(catalogue.create(given), given.getName()));
  }

  @Override
  public void updatePartition(UpdatePartitionRequest request, StreamObserver<Partition> observer) {
    Partition given = request.getPartition();
    Policy changed = catalogue.update(given, request.getUpdateMask());
    Replies.reply(observer, catalogue.get(changed, given.getName()));
  }

  @Override
  public void deletePartition(DeletePartitionRequest request, StreamObserver<Empty> observer) {
    catalogue.delete(request.getName());
    Replies.reply(observer, Empty.getDefaultInstance());
  }
}
