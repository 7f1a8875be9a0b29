package dev.allot.platform.auth;

import dev.allot.api.internal.v1.KeyRingServiceGrpc;
import dev.allot.api.internal.v1.TrimKeyRingRequest;
import dev.allot.api.internal.v1.TrimKeyRingResponse;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import io.grpc.stub.StreamObserver;

/** Lets the scheduler pass on an administrator's revocation of the earlier signing keys. */
public final class KeyRevocation extends KeyRingServiceGrpc.KeyRingServiceImplBase {
  private final KeyRing keys;

  public KeyRevocation(KeyRing keys) {
    this.keys = keys;
  }

  @Override
  public void trimKeyRing(
      TrimKeyRingRequest request, StreamObserver<TrimKeyRingResponse> observer) {
    keys.refresh();
    if (!keys.presentId().equals(request.getKeyId())) {
      throw ApiErrors.precondition(
          "The services do not all have the same key yet. Give it to each, and try again.");
    }
    keys.revokeEarlier();
    Replies.reply(observer, TrimKeyRingResponse.getDefaultInstance());
  }
}
