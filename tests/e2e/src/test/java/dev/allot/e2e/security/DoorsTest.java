package dev.allot.e2e.security;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.v1.CreateTokenRequest;
import dev.allot.api.v1.RevokeTokenRequest;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.Token;
import dev.allot.api.v1.TokenServiceGrpc;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.standalone.Addresses;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import java.nio.file.Path;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A revocation does not depend on who is there to repeat it. */
@Tag("faults")
class DoorsTest {
  @TempDir Path folder;

  @Test
  void aRevokedAgentStaysOutOfARestartedNodeServiceWithNoSchedulerToTellIt() throws Exception {
    try (SeparateCluster cluster = new SeparateCluster(folder)) {
      cluster.start("node");
      cluster.start("scheduler");
      TokenServiceGrpc.TokenServiceBlockingStub tokens =
          cluster.admin.stub(TokenServiceGrpc::newBlockingStub);
      Token token =
          cluster.whenReachable(
              () ->
                  tokens.createToken(
                      CreateTokenRequest.newBuilder()
                          .setSubject("n9")
                          .setRole(Role.ROLE_AGENT)
                          .build()));
      var _ = tokens.revokeToken(RevokeTokenRequest.newBuilder().setId(token.getId()).build());
      ManagedChannel channel =
          Grpc.newChannelBuilder(
                  Addresses.local(cluster.addresses().nodes()), InsecureChannelCredentials.create())
              .build();
      try {
        ThrowingRunnable refused =
            () -> {
              channel.resetConnectBackoff();
              assertThatThrownBy(() -> new Client("", channel, token.getToken()).node("n9"))
                  .hasMessageContaining("was revoked");
            };
        Waiting.await().untilAsserted(refused);

        cluster.kill("scheduler");
        cluster.kill("node");
        cluster.start("node");

        Waiting.await().untilAsserted(refused);
      } finally {
        channel.shutdownNow();
      }
    }
  }
}
