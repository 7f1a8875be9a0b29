package dev.allot.scheduler.api.policy;

import com.google.protobuf.Empty;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.api.v1.CreateQosRequest;
import dev.allot.api.v1.DeleteQosRequest;
import dev.allot.api.v1.GetQosRequest;
import dev.allot.api.v1.ListQosRequest;
import dev.allot.api.v1.ListQosResponse;
import dev.allot.api.v1.Qos;
import dev.allot.api.v1.QosServiceGrpc;
import dev.allot.api.v1.UpdateQosRequest;
import dev.allot.engine.model.accounts.Association;
import dev.allot.engine.model.policy.Policy;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.scheduler.leader.Leader;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.grpc.server.service.GrpcService;

/** The QOS methods of the public API. */
@GrpcService
class QosEndpoint extends QosServiceGrpc.QosServiceImplBase {
  private final PolicyEditor editor;
  private final Leader leader;
  private final PolicyListMethods<Qos> catalogue;

  QosEndpoint(PolicyEditor editor, Leader leader) {
    this.leader = leader;
    this.editor = editor;
    this.catalogue =
        new PolicyListMethods<>(
            editor, "QOS", Qos.class, StoredPolicy.QOS_FIELD_NUMBER, (_, qos) -> qos);
  }

  @Override
  public void getQos(GetQosRequest request, StreamObserver<Qos> observer) {
    Replies.reply(observer, catalogue.get(editor.present(), request.getName()));
  }

  @Override
  public void listQos(ListQosRequest request, StreamObserver<ListQosResponse> observer) {
    List<Qos> all = catalogue.list(editor.present());
    Replies.reply(observer, ListQosResponse.newBuilder().addAllQos(all).build());
  }

  @Override
  public void createQos(CreateQosRequest request, StreamObserver<Qos> observer) {
    Qos given = request.getQos();
    Replies.reply(observer, catalogue.get(catalogue.create(given), given.getName()));
  }

  @Override
  public void updateQos(UpdateQosRequest request, StreamObserver<Qos> observer) {
    Qos given = request.getQos();
    Policy changed = catalogue.update(given, request.getUpdateMask());
    Replies.reply(observer, catalogue.get(changed, given.getName()));
  }

  @Override
  public void deleteQos(DeleteQosRequest request, StreamObserver<Empty> observer) {
    String name = catalogue.get(editor.present(), request.getName()).getName();
    for (Association association : leader.snapshot().accounts().associations()) {
      if (Stream.concat(Stream.of(""), association.partitions().stream())
          .map(association::termsIn)
          .anyMatch(terms -> terms.qos().contains(name) || terms.defaultQos().equals(name))) {
        throw ApiErrors.precondition(
            "The QOS %s is still needed. Take it out of the terms of %s first."
                .formatted(name, association.label()));
      }
    }
    catalogue.delete(name);
    Replies.reply(observer, Empty.getDefaultInstance());
  }
}
