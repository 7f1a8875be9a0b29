package dev.allot.nodes;

import static dev.allot.nodes.Messages.ended;
import static dev.allot.nodes.Messages.hello;
import static dev.allot.nodes.Messages.put;
import static dev.allot.nodes.Messages.run;
import static dev.allot.nodes.Messages.say;
import static dev.allot.nodes.Messages.synced;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.ControlRequest;
import dev.allot.api.internal.v1.ControlResponse;
import dev.allot.api.internal.v1.EndCause;
import dev.allot.api.internal.v1.Hello;
import dev.allot.api.internal.v1.NodeControlServiceGrpc;
import dev.allot.api.internal.v1.Run;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.DeleteNodeRequest;
import dev.allot.api.v1.DrainNodeRequest;
import dev.allot.api.v1.Node;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.UpdateNodeRequest;
import dev.allot.testing.Client;
import dev.allot.testing.TestService;
import dev.allot.testing.Waiting;
import io.grpc.stub.BlockingClientCall;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The running service on its database. The test plays the scheduler and an agent. */
@Timeout(300)
class NodeApplicationTest {
  private static TestService service;
  private static BlockingClientCall<ControlRequest, ControlResponse> scheduler;

  private final Client admin = service.forwarding("admin", Role.ROLE_ADMINISTRATOR);

  @BeforeAll
  static void start(@TempDir Path keys) throws Exception {
    service = new TestService(NodeApplication::application, keys);
    service.start();
    connectScheduler();
  }

  @AfterAll
  static void stop() {
    service.close();
  }

  @Test
  void whatOperatorsSetAndWhatANodeRunsOutliveARestart() throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> agent = attach(hello("kept"));
    attach(hello("retired")).cancel("The node was switched off.", null);
    scheduler.write(put(1, run(1, "kept")));
    assertThat(agent.read().getPut()).isEqualTo(run(1, "kept"));
    admin
        .nodes()
        .updateNode(
            UpdateNodeRequest.newBuilder()
                .setNode(Node.newBuilder().setName("kept").addFeatures("big"))
                .build());
    admin.nodes().drainNode(DrainNodeRequest.newBuilder().setName("kept").setReason("fan").build());
    Waiting.await()
        .ignoreExceptions()
        .untilAsserted(
            () ->
                admin
                    .nodes()
                    .deleteNode(DeleteNodeRequest.newBuilder().setName("retired").build()));
    Node before = admin.node("kept");

    service.stop();
    service.start();
    connectScheduler(run(1, "kept"));

    Node after = admin.node("kept");
    assertThat(after.getFeaturesList()).containsExactly("big");
    assertThat(after.getDrain().getReason()).isEqualTo("fan");
    assertThat(after.getDrain()).isEqualTo(before.getDrain());
    assertThatThrownBy(() -> admin.node("retired")).hasMessageStartingWith("NOT_FOUND");

    RunReport end = ended(1, EndCause.END_CAUSE_EXITED);
    attach(hello("kept").addRuns(end));
    assertThat(next(ControlResponse::hasReport).getReport()).isEqualTo(end);
  }

  @Test
  void anAgentSpeaksOnlyForTheNodeInItsToken() throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> agent =
        service.as("one", Role.ROLE_AGENT).stub(AgentServiceGrpc::newBlockingV2Stub).attach();

    agent.write(say(hello("another")));

    assertThatThrownBy(agent::read).hasMessageStartingWith("PERMISSION_DENIED");
    assertThatThrownBy(() -> admin.node("another")).hasMessageStartingWith("NOT_FOUND");
  }

  @Test
  void usersReachItOnlyThroughTheSchedulerAndOnlyOperatorsDrain() throws Exception {
    attach(hello("shown"));
    Client user = service.forwarding("ada", Role.ROLE_USER);
    DrainNodeRequest drain =
        DrainNodeRequest.newBuilder().setName("shown").setReason("mine").build();

    assertThat(user.node("shown").getName()).isEqualTo("shown");
    assertThatThrownBy(() -> user.nodes().drainNode(drain))
        .hasMessageStartingWith("PERMISSION_DENIED");
    assertThatThrownBy(() -> service.as("ada", Role.ROLE_ADMINISTRATOR).node("shown"))
        .hasMessageContaining("only from the scheduler");
  }

  private static BlockingClientCall<AttachRequest, AttachResponse> attach(Hello.Builder hello)
      throws Exception {
    BlockingClientCall<AttachRequest, AttachResponse> agent =
        service
            .as(hello.getNode(), Role.ROLE_AGENT)
            .stub(AgentServiceGrpc::newBlockingV2Stub)
            .attach();
    agent.write(say(hello));
    assertThat(agent.read().hasWelcome()).isTrue();
    return agent;
  }

  /** Opens the scheduler's stream once the service leads, with the runs that should exist. */
  private static void connectScheduler(Run... runs) {
    Client client = service.as("scheduler", Role.ROLE_SERVICE);
    Waiting.await()
        .until(
            () -> {
              scheduler = client.stub(NodeControlServiceGrpc::newBlockingV2Stub).control();
              for (Run run : runs) {
                scheduler.write(put(1, run));
              }
              scheduler.write(synced(1));
              return next(ControlResponse::hasSynced) != null;
            });
  }

  private static ControlResponse next(Predicate<ControlResponse> wanted) throws Exception {
    ControlResponse event;
    do {
      event = scheduler.read();
    } while (!wanted.test(event));
    return event;
  }
}
