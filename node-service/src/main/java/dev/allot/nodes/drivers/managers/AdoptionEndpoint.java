package dev.allot.nodes.drivers.managers;

import dev.allot.api.internal.v1.AdoptionServiceGrpc;
import dev.allot.api.internal.v1.ExchangeRequest;
import dev.allot.api.internal.v1.ExchangeResponse;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;
import org.springframework.grpc.server.service.GrpcService;

/** Tells the scheduler of the jobs that were found in managers. */
@GrpcService
class AdoptionEndpoint extends AdoptionServiceGrpc.AdoptionServiceImplBase {
  private final Managers managers;

  AdoptionEndpoint(Managers managers) {
    this.managers = managers;
  }

  @Override
  public void exchange(ExchangeRequest request, StreamObserver<ExchangeResponse> observer) {
    ExchangeResponse.Builder all = ExchangeResponse.newBuilder();
    for (ManagerDriver driver : managers.drivers().values()) {
      driver.learn(request.getAdoptionsList());
      all.mergeFrom(driver.picture()).setHasManagers(true);
    }
    Replies.reply(observer, all.build());
  }
}
