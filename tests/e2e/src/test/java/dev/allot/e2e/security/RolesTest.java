package dev.allot.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.Resources;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.MethodDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.allot.api.v1.Role;
import dev.allot.platform.auth.BearerToken;
import dev.allot.platform.auth.Caller;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor.MethodType;
import io.grpc.Status;
import io.grpc.protobuf.ProtoUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** Calls every RPC that the descriptors have, at each service that serves it, as each caller. */
class RolesTest {
  private record Rule(String method, String who, String request) {}

  private static final String READS = "(Get|List|Watch|Explain|Test|Plan|Check).*";
  private static final String PORTAL = "portal-for-pi";
  private static final Map<String, Set<String>> ADMITTED =
      Map.of(
          "user", Set.of("user", PORTAL, "coordinator", "operator", "administrator"),
          "coordinator", Set.of("coordinator", "operator", "administrator"),
          "manager", Set.of("coordinator", "administrator"),
          "operator", Set.of("operator", "administrator"));

  private final SecuredCluster cluster = SecuredCluster.shared();
  private final Client admin = cluster.admin;

  @Test
  void everyRpcHasARuleAndEveryRuleAnRpc() throws Exception {
    assertThat(rules().stream().map(Rule::method).distinct())
        .containsExactlyInAnyOrderElementsOf(
            methods().stream().map(MethodDescriptor::getName).toList());
  }

  @Test
  void everyRpcAdmitsExactlyThoseInItsRule() throws Exception {
    Map<String, Client> callers = callers();
    Client owner = admin.as("owner", Role.ROLE_USER);
    String token = SecuredCluster.identity(owner).getCredentialId();
    for (String name : callers.keySet()) {
      admin.call("POST", "accounts/lab/members", "{'user': 'spare-" + name + "'}");
      admin.call("POST", "accounts", "{'name': 'spare-" + name + "', 'parent': 'lab'}");
      admin.call("POST", "accounts", "{'name': 'apart-" + name + "'}");
    }
    Map<String, Channel> services =
        Map.of(
            "scheduler",
            admin.channel(),
            "nodes",
            cluster.dial("nodes"),
            "accounting",
            cluster.dial("accounting"));
    SoftAssertions all = new SoftAssertions();
    for (MethodDescriptor method : methods()) {
      List<String> serving =
          services.keySet().stream()
              .filter(name -> call(services.get(name), "", method, "") != Status.Code.UNIMPLEMENTED)
              .toList();
      all.assertThat(serving).as("services with %s", method.getName()).isNotEmpty();
      for (Rule rule :
          rules().stream().filter(one -> one.method().equals(method.getName())).toList()) {
        String request = rule.request().replace("TOKEN", token);
        if (request.contains("'JOB'")) {
          request = request.replace("'JOB'", "'" + cluster.waitingJob(owner) + "'");
        }
        for (String service : serving) {
          all.assertThat(call(services.get(service), "", method, ""))
              .as("%s at %s with no token", rule, service)
              .isEqualTo(Status.Code.UNAUTHENTICATED);
          Set<String> expected =
              new HashSet<>(ADMITTED.getOrDefault(rule.who(), Set.of(rule.who())));
          if (rule.who().matches("user|coordinator") && rule.method().matches(READS)) {
            expected.add("staff");
          }
          if (!service.equals("scheduler")) {
            // People come only through the scheduler.
            expected.retainAll(Set.of("agent", "join", "login", "service"));
          } else if (rule.method().matches("(Create|List|Revoke)Tokens?")) {
            expected.remove(PORTAL);
          }
          Set<String> admitted = new HashSet<>();
          for (Map.Entry<String, Client> caller : callers.entrySet()) {
            Channel channel =
                service.equals("scheduler") ? caller.getValue().channel() : services.get(service);
            Status.Code code =
                call(
                    channel,
                    caller.getValue().token(),
                    method,
                    request.replace("NAME", caller.getKey()));
            all.assertThat(code)
                .as("%s at %s as %s", rule, service, caller.getKey())
                .isNotIn(
                    Status.Code.UNAUTHENTICATED,
                    Status.Code.INTERNAL,
                    Status.Code.UNKNOWN,
                    Status.Code.DEADLINE_EXCEEDED);
            if (code != Status.Code.PERMISSION_DENIED) {
              admitted.add(caller.getKey());
            }
          }
          all.assertThat(admitted).as("%s at %s", rule, service).isEqualTo(expected);
        }
      }
    }
    Stream.of("nodes", "accounting")
        .forEach(name -> ((ManagedChannel) services.get(name)).shutdownNow());
    all.assertAll();
  }

  /**
   * One of every role, so that a new role is tried on every method too. Those that CreateToken does
   * not give out are signed here.
   */
  private Map<String, Client> callers() throws Exception {
    Map<String, Client> callers = new LinkedHashMap<>();
    callers.put("coordinator", admin.as("pi", Role.ROLE_USER));
    for (Role role : EnumSet.complementOf(EnumSet.of(Role.ROLE_UNSPECIFIED, Role.UNRECOGNIZED))) {
      String word = role.name().substring("ROLE_".length()).toLowerCase(Locale.ROOT);
      callers.put(
          word,
          role == Role.ROLE_SERVICE || role == Role.ROLE_JOIN
              ? cluster.with(
                  cluster
                      .signer()
                      .sign(
                          UUID.randomUUID(),
                          new Caller("some-" + word, role, Instant.now().plusSeconds(3600))))
              : admin.as("some-" + word, role));
    }
    admin.call("PUT", "grants/some-portal", "{'users': ['pi']}");
    callers.put(PORTAL, SecuredCluster.actingFor(callers.get("portal"), "pi"));
    return callers;
  }

  /** A stream of requests gets none, and a watch is left once it is accepted. */
  private static Status.Code call(
      Channel channel, String token, MethodDescriptor method, String json) {
    io.grpc.MethodDescriptor<Message, Message> call =
        io.grpc.MethodDescriptor.newBuilder(
                ProtoUtils.<Message>marshaller(
                    DynamicMessage.getDefaultInstance(method.getInputType())),
                ProtoUtils.<Message>marshaller(
                    DynamicMessage.getDefaultInstance(method.getOutputType())))
            .setFullMethodName(method.getService().getFullName() + "/" + method.getName())
            .setType(MethodType.UNKNOWN)
            .build();
    CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(Waiting.PATIENCE);
    ClientCall<Message, Message> open =
        channel.newCall(
            call,
            token.isEmpty() ? options : options.withCallCredentials(new BearerToken(() -> token)));
    CompletableFuture<Status.Code> code = new CompletableFuture<>();
    open.start(
        new ClientCall.Listener<>() {
          @Override
          public void onHeaders(Metadata headers) {
            code.complete(Status.Code.OK);
          }

          @Override
          public void onClose(Status status, Metadata trailers) {
            code.complete(status.getCode());
          }
        },
        new Metadata());
    if (!method.isClientStreaming()) {
      DynamicMessage.Builder request = DynamicMessage.newBuilder(method.getInputType());
      try {
        JsonFormat.parser().merge(json.isEmpty() ? "{}" : json.replace('\'', '"'), request);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      open.sendMessage(request.build());
    }
    open.halfClose();
    open.request(Integer.MAX_VALUE);
    Status.Code answer = code.join();
    open.cancel("answered", null);
    return answer;
  }

  private static List<Rule> rules() throws IOException {
    return Resources.readLines(Resources.getResource("access-rules.txt"), StandardCharsets.UTF_8)
        .stream()
        .filter(line -> !line.startsWith("#"))
        .map(line -> (line + " ").split(" +", 3))
        .map(words -> new Rule(words[0], words[1], words[2].strip()))
        .toList();
  }

  private static List<MethodDescriptor> methods() throws Exception {
    List<MethodDescriptor> methods = new ArrayList<>();
    for (FileDescriptorProto source :
        FileDescriptorSet.parseFrom(Resources.toByteArray(Resources.getResource("allot/api.binpb")))
            .getFileList()) {
      if (source.getPackage().startsWith("allot.")) {
        String outer =
            source.getOptions().getJavaPackage()
                + "."
                + source.getOptions().getJavaOuterClassname();
        ((FileDescriptor) Class.forName(outer).getMethod("getDescriptor").invoke(null))
            .getServices()
            .forEach(service -> methods.addAll(service.getMethods()));
      }
    }
    assertThat(methods)
        .map(MethodDescriptor::getName)
        .contains("SubmitJob", "Attach", "RecordCharges");
    return methods;
  }
}
