package dev.allot.nodes.output;

import dev.allot.api.internal.v1.OpenOutput;
import dev.allot.api.internal.v1.OutputQuery;
import dev.allot.api.internal.v1.ReadOutputResponse;
import dev.allot.api.internal.v1.SendOutputRequest;
import dev.allot.api.internal.v1.SendOutputResponse;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.nodes.spi.DriverOutput;
import dev.allot.nodes.spi.streams.GrpcStreamSender;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.ResponseStream;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Connects each reader of a job's output to the agent that sends the file. The bytes do not pass
 * through the core.
 */
public final class OutputRelay {

  private final Map<String, Transfer> transfers = new ConcurrentHashMap<>();
  private final TransferLimits shares = new TransferLimits();
  private final NodeLeader leader;

  private final List<DriverOutput> kept;

  public OutputRelay(NodeLeader leader, List<DriverOutput> kept) {
    this.kept = kept;
    this.leader = leader;
  }

  /** Returns at the end of the file. */
  public void read(OutputQuery query, ResponseStream<ReadOutputResponse> reader)
      throws InterruptedException {
    shares.take(query.getOwner(), query.getNode());
    try {
      Optional<DriverOutput> keeper = kept.stream().filter(one -> one.has(query)).findFirst();
      if (keeper.isPresent()) {
        keeper.get().read(query, reader);
      } else {
        fetch(query, reader);
      }
    } finally {
      shares.release(query.getOwner(), query.getNode());
    }
  }

  private void fetch(OutputQuery query, ResponseStream<ReadOutputResponse> reader)
      throws InterruptedException {
    String id = UUID.randomUUID().toString();
    Transfer transfer = new Transfer(query.getNode());
    transfers.put(id, transfer);
    try {
      OpenOutput order = OpenOutput.newBuilder().setTransferId(id).setQuery(query).build();
      leader.run(term -> term.operations().openOutput(order));
      transfer.copyTo(reader);
    } finally {
      transfers.remove(id);
      transfer.close();
    }
  }

  /** Takes a file from this node's agent, one part each time that the reader has taken the last. */
  public StreamObserver<SendOutputRequest> receive(
      String node, StreamObserver<SendOutputResponse> answer) {
    ServerCallStreamObserver<SendOutputResponse> call =
        (ServerCallStreamObserver<SendOutputResponse>) answer;
    GrpcStreamSender<SendOutputResponse> link = new GrpcStreamSender<>(call);
    call.disableAutoRequest();
    call.request(1);
    return new StreamObserver<>() {
      private @Nullable Transfer transfer;

      @Override
      public void onNext(SendOutputRequest part) {
        if (transfer != null) {
          transfer.add(part);
          return;
        }
        Transfer asked = transfers.get(part.getTransferId());
        if (asked != null && asked.claim(node, link, () -> call.request(1))) {
          transfer = asked;
        } else {
          link.close(ApiErrors.notFound("Nobody is waiting for that transfer from this node."));
        }
      }

      @Override
      public void onError(Throwable error) {
        if (transfer != null) {
          transfer.breakOff();
        }
      }

      @Override
      public void onCompleted() {
        if (transfer != null) {
          transfer.finish();
        }
        link.send(SendOutputResponse.getDefaultInstance());
        link.complete();
      }
    };
  }
}
