package dev.allot.nodes.drivers.agents;

import static java.util.Objects.requireNonNull;

import dev.allot.api.internal.v1.AgentServiceGrpc;
import dev.allot.api.internal.v1.AttachRequest;
import dev.allot.api.internal.v1.AttachResponse;
import dev.allot.api.internal.v1.SendFindingsRequest;
import dev.allot.api.internal.v1.SendFindingsResponse;
import dev.allot.api.internal.v1.SendOutputRequest;
import dev.allot.api.internal.v1.SendOutputResponse;
import dev.allot.api.v1.CredentialKind;
import dev.allot.nodes.certificates.Enrolments;
import dev.allot.nodes.leader.NodeLeader;
import dev.allot.nodes.output.InspectionRelay;
import dev.allot.nodes.output.OutputRelay;
import dev.allot.nodes.spi.RunAgents;
import dev.allot.nodes.spi.streams.StreamSender;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.tls.CertificateSubject;
import dev.allot.platform.rpc.Replies;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.StreamObserver;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.grpc.server.service.GrpcService;

/** The calls by which agents attach their nodes and send files. */
@GrpcService
public class AgentEndpoint extends AgentServiceGrpc.AgentServiceImplBase {
  private final NodeLeader leader;
  private final OutputRelay relay;
  private final InspectionRelay inspections;
  private final Consumer<CertificateSubject.Node> requireGood;

  @Autowired
  AgentEndpoint(
      NodeLeader leader, OutputRelay relay, InspectionRelay inspections, Enrolments enrolments) {
    this(leader, relay, inspections, enrolments::require);
  }

  public AgentEndpoint(
      NodeLeader leader,
      OutputRelay relay,
      InspectionRelay inspections,
      Consumer<CertificateSubject.Node> requireGood) {
    this.inspections = inspections;
    this.requireGood = requireGood;
    this.leader = leader;
    this.relay = relay;
  }

  @Override
  public StreamObserver<AttachRequest> attach(StreamObserver<AttachResponse> orders) {
    Caller agent = Caller.current();
    AtomicReference<StreamSender<AttachResponse>> opened = new AtomicReference<>();
    StreamObserver<AttachRequest> requests =
        leader.stream(
            orders,
            (term, link) -> {
              opened.set(link);
              return agent.credential().kind() == CredentialKind.CREDENTIAL_KIND_JOB
                  ? term.driver(RunAgents.class).open(agent, link)
                  : term.driver(AgentDriver.class).open(agent.name(), link);
            });
    // After the stream is open and before it is read, so that a revocation either finds it or is
    // found.
    try {
      CertificateSubject.Node.current().ifPresent(requireGood);
    } catch (StatusRuntimeException refusal) {
      requests.onError(refusal);
      requireNonNull(opened.get()).close(refusal);
    }
    return requests;
  }

  @Override
  public StreamObserver<SendOutputRequest> sendOutput(StreamObserver<SendOutputResponse> answer) {
    return relay.receive(Caller.current().name(), answer);
  }

  @Override
  public void sendFindings(
      SendFindingsRequest findings, StreamObserver<SendFindingsResponse> observer) {
    inspections.receive(Caller.current().name(), findings);
    Replies.reply(observer, SendFindingsResponse.getDefaultInstance());
  }
}
