package dev.allot.scheduler.claims;

import com.google.protobuf.Empty;
import dev.allot.api.v1.Claim;
import dev.allot.api.v1.ClaimServiceGrpc;
import dev.allot.api.v1.DeleteClaimRequest;
import dev.allot.api.v1.ListClaimsRequest;
import dev.allot.api.v1.ListClaimsResponse;
import dev.allot.api.v1.SetClaimRequest;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.calls.Replies;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.fields.Names;
import io.grpc.stub.StreamObserver;
import java.util.List;
import org.springframework.grpc.server.service.GrpcService;

/** The claim methods of the public API. */
@GrpcService
class ClaimEndpoint extends ClaimServiceGrpc.ClaimServiceImplBase {
  private static final List<String> KINDS =
      List.of("Partition", "Qos", "Reservation", "Account", "Award", "User");
  private static final int MAX_SOURCE = 512;

  private final Claims claims;

  ClaimEndpoint(Claims claims) {
    this.claims = claims;
  }

  @Override
  public void listClaims(ListClaimsRequest request, StreamObserver<ListClaimsResponse> observer) {
    Replies.reply(observer, ListClaimsResponse.newBuilder().addAllClaims(claims.all()).build());
  }

  @Override
  public void setClaim(SetClaimRequest request, StreamObserver<Claim> observer) {
    Claim given = request.getClaim();
    Edit edit = checked(given.getKind(), given.getName());
    if (Names.text("claim.source", given.getSource(), MAX_SOURCE).isBlank()) {
      throw ApiErrors.invalid("claim.source", "is empty. Say where the setting comes from.");
    }
    Claim claim = given.toBuilder().setName(edit.name()).setHolder(Caller.current().name()).build();
    if (!claims.set(claim)) {
      throw ClaimGuard.refusal(
          claims.named(List.of(edit.name())).stream()
              .filter(edit::breaks)
              .findFirst()
              .orElse(claim));
    }
    Replies.reply(observer, claim);
  }

  @Override
  public void deleteClaim(DeleteClaimRequest request, StreamObserver<Empty> observer) {
    Edit edit = checked(request.getKind(), request.getName());
    if (!claims.remove(edit.kind(), edit.name())) {
      throw ApiErrors.notFound("%s %s is not claimed.".formatted(edit.kind(), edit.name()));
    }
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  private static Edit checked(String kind, String name) {
    if (!KINDS.contains(kind)) {
      throw ApiErrors.invalid(
          "kind", "cannot be claimed. Use one of " + String.join(", ", KINDS) + ".");
    }
    return new Edit(kind, Names.name("name", name), false);
  }
}
