package dev.allot.accounting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.allot.accounting.reports.MonthlySums;
import dev.allot.api.v1.AccountServiceGrpc;
import dev.allot.api.v1.AwardServiceGrpc;
import dev.allot.api.v1.ReportServiceGrpc;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.UsageServiceGrpc;
import dev.allot.testing.Client;
import dev.allot.testing.LedgerClient;
import dev.allot.testing.Scratch;
import dev.allot.testing.SuiteCleanup;
import dev.allot.testing.TestService;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * For tests of the running service over gRPC. They share one service, and each finds its tables as
 * new.
 */
abstract class AccountingFixture {
  static final ZoneId ZONE = ZoneId.of("America/Toronto");
  static final long HOUR = 3_600_000;
  static final long WEEK = 7 * 24 * HOUR;

  private static final String RESET =
      """
    SET search_path = accounting;
    DELETE FROM ledger; DELETE FROM runs; DELETE FROM budget_usage; DELETE FROM capacity_history;
       DELETE FROM recent_usage; DELETE FROM daily_usage;
    DELETE FROM refund_spans; DELETE FROM refunds; DELETE FROM audit;
    DELETE FROM awards; DELETE FROM former_quotas; DELETE FROM half_lives;
    DELETE FROM members WHERE account <> 'root'; DELETE FROM accounts WHERE name <> 'root';
    UPDATE report_months SET bounds = NULL;
      UPDATE programme SET record = ''; UPDATE capacity SET cores = 0, rgus = 0
    """;
  private static final TestService SERVICE = start();

  final Client admin = as("admin", Role.ROLE_ADMINISTRATOR);
  final LedgerClient ledger = new LedgerClient(SERVICE.as("scheduler", Role.ROLE_SERVICE));

  private static TestService start() {
    try {
      TestService service =
          new TestService(AccountingApplication::application, Scratch.folder("keys"));
      SuiteCleanup.closeAtExit(service);
      service.start();
      return service;
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @BeforeEach
  void reset() throws Exception {
    try (Connection connection = DriverManager.getConnection(SERVICE.database);
        Statement statement = connection.createStatement()) {
      statement.execute(RESET);
    }
    call("UpdateProgramme", "{'programme': {'timeZone': '" + ZONE + "'}}");
  }

  static Client as(String name, Role role) {
    return SERVICE.forwarding(name, role);
  }

  static Client user(String name) {
    return as(name, Role.ROLE_USER);
  }

  /** As the service does within seconds of a change of time zone. */
  static void sumByMonth() {
    SERVICE.bean(MonthlySums.class).renew();
  }

  /** Calls a public method by its name. The request is JSON with single quotes. */
  static JsonNode call(Client client, String method, String request) throws IOException {
    return JsonMapper.shared()
        .readTree(
            JsonFormat.printer()
                .alwaysPrintFieldsWithNoPresence()
                .print(send(client, method(method), request)));
  }

  JsonNode call(String method, String request) throws IOException {
    return call(admin, method, request);
  }

  /** Makes a call that must be refused with this code, and returns the message. */
  static String refusal(Status.Code code, Client client, String method, String request) {
    StatusRuntimeException refusal =
        catchThrowableOfType(StatusRuntimeException.class, () -> call(client, method, request));
    assertThat(refusal).as("%s %s", method, request).hasMessageStartingWith(code + ":");
    return refusal.getStatus().getDescription();
  }

  static List<String> column(JsonNode rows, String field) {
    return rows.valueStream().map(row -> row.get(field).asString()).toList();
  }

  static long noon(LocalDate day) {
    return day.atTime(12, 0).atZone(ZONE).toInstant().toEpochMilli();
  }

  private static MethodDescriptor<?, ?> method(String name) {
    return Stream.of(
            AccountServiceGrpc.getServiceDescriptor(),
            AwardServiceGrpc.getServiceDescriptor(),
            UsageServiceGrpc.getServiceDescriptor(),
            ReportServiceGrpc.getServiceDescriptor())
        .flatMap(service -> service.getMethods().stream())
        .filter(method -> name.equals(method.getBareMethodName()))
        .findFirst()
        .orElseThrow();
  }

  private static <Q, A> Message send(Client client, MethodDescriptor<Q, A> method, String json)
      throws IOException {
    Message.Builder request =
        ((Message) method.parseRequest(InputStream.nullInputStream())).toBuilder();
    JsonFormat.parser().merge(json.replace('\'', '"'), request);
    CallOptions options = client.stub(UsageServiceGrpc::newBlockingStub).getCallOptions();
    return (Message)
        ClientCalls.blockingUnaryCall(
            client.channel(),
            method,
            options,
            method.parseRequest(request.build().toByteString().newInput()));
  }
}
