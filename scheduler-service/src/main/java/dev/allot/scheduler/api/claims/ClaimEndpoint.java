package dev.allot.scheduler.api.claims;

import com.google.protobuf.Empty;
import dev.allot.api.v1.Claim;
import dev.allot.api.v1.ClaimServiceGrpc;
import dev.allot.api.v1.DeleteClaimRequest;
import dev.allot.api.v1.ListClaimsRequest;
import dev.allot.api.v1.ListClaimsResponse;
import dev.allot.api.v1.SetClaimRequest;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.Replies;
import dev.allot.platform.rpc.fields.Names;
import io.grpc.stub.StreamObserver;
import java.util.List;
import org.springframework.grpc.server.service.GrpcService;

/** The claim methods of the public API. */
@GrpcService
class ClaimEndpoint extends ClaimServiceGrpc.ClaimServiceImplBase {
  private static final List<String> KINDS =
      List.of("Partition", "Qos", "Reservation", "Account", "Award", "User");
  private static final int MAX_SOURCE = 512;

  private final ClaimTable claims;

  ClaimEndpoint(ClaimTable claims) {
    this.claims = claims;
  }

  @Override
  public void listClaims(ListClaimsRequest request, StreamObserver<ListClaimsResponse> observer) {
    Replies.reply(observer, ListClaimsResponse.newBuilder().addAllClaims(claims.all()).build());
  }

  @Override
  public void setClaim(SetClaimRequest request, StreamObserver<Claim> observer) {
    Claim given = request.getClaim();
    ChangedSetting changedSetting = checked(given.getKind(), given.getName());
    if (Names.text("claim.source", given.getSource(), MAX_SOURCE).isBlank()) {
      throw ApiErrors.invalid("claim.source", "is empty. Say where the setting comes from.");
    }
    Claim claim =
        given.toBuilder().setName(changedSetting.name()).setHolder(Caller.current().name()).build();
    if (!claims.set(claim)) {
      throw ClaimGuard.refusal(
          claims.named(List.of(changedSetting.name())).stream()
              .filter(changedSetting::breaks)
              .findFirst()
              .orElse(claim));
    }
    Replies.reply(observer, claim);
  }

  @Override
  public void deleteClaim(DeleteClaimRequest request, StreamObserver<Empty> observer) {
    ChangedSetting changedSetting = checked(request.getKind(), request.getName());
    if (!claims.remove(changedSetting.kind(), changedSetting.name())) {
      throw ApiErrors.notFound(
          "%s %s is not claimed.".formatted(changedSetting.kind(), changedSetting.name()));
    }
    Replies.reply(observer, Empty.getDefaultInstance());
  }

  private static ChangedSetting checked(String kind, String name) {
    if (!KINDS.contains(kind)) {
      throw ApiErrors.invalid(
          "kind", "cannot be claimed. Use one of " + String.join(", ", KINDS) + ".");
    }
    return new ChangedSetting(kind, Names.name("name", name), false);
  }
}
