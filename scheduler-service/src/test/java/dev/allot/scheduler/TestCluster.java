package dev.allot.scheduler;

import dev.allot.accounting.AccountingApplication;
import dev.allot.agent.Agent;
import dev.allot.agent.AgentSettings;
import dev.allot.agent.limits.Hardware;
import dev.allot.api.v1.Role;
import dev.allot.api.v1.TestJobRequest;
import dev.allot.nodes.NodeApplication;
import dev.allot.testing.Client;
import dev.allot.testing.LedgerClient;
import dev.allot.testing.Scratch;
import dev.allot.testing.SuiteCleanup;
import dev.allot.testing.TestService;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.boot.builder.SpringApplicationBuilder;

/**
 * The scheduler in this JVM, with the real accounting service, node service and four agents of one
 * CPU.
 */
final class TestCluster {
  static final String USER = System.getProperty("user.name");

  private static final List<String> NODES = List.of("n1", "n2", "n3", "n4");
  private static final long NODE_MIB = 4096;
  private static TestCluster shared;

  final Client admin;
  final LedgerClient ledger;

  private TestCluster() throws IOException, SQLException {
    Path folder = Scratch.folder("cluster");
    TestService accounting = service(AccountingApplication::application, folder);
    TestService nodes = service(NodeApplication::application, folder);
    TestService scheduler = service(SchedulerApplication::application, folder);
    CompletableFuture<?> neighbours =
        CompletableFuture.runAsync(
            () -> {
              nodes.start();
              accounting.start();
            },
            Thread.ofPlatform()::start);
    scheduler.start(
        "--management.server.port=-1",
        "--allot.scheduler.url=" + scheduler.url(),
        "--allot.scheduler.node-service=" + nodes.address(),
        "--allot.scheduler.accounting-service=" + accounting.address(),
        "--allot.scheduler.charge-interval=1s");
    neighbours.join();
    for (String name : NODES) {
      SuiteCleanup.closeAtExit(
          Agent.start(
              new AgentSettings(
                  name,
                  nodes.address(),
                  nodes.as(name, Role.ROLE_AGENT).token(),
                  folder.resolve(name),
                  1,
                  NODE_MIB,
                  Hardware.of(1, List.of(), List.of(), null),
                  USER.equals("root"),
                  AgentSettings.DEFAULT_KILL_GRACE)));
    }
    admin = scheduler.as(USER, Role.ROLE_ADMINISTRATOR);
    ledger = new LedgerClient(accounting.as("scheduler", Role.ROLE_SERVICE));
    TestJobRequest everyNode =
        TestJobRequest.newBuilder()
            .setJob(Client.script(folder, "#SBATCH -N " + NODES.size()))
            .build();
    Waiting.await()
        .ignoreExceptions()
        .until(() -> admin.jobs().testJob(everyNode).getJob().hasPlannedStart());
    Waiting.await().until(() -> admin.usage("").getJobs() == 0);
  }

  /** For all tests of this module, which leave it as they found it. */
  static synchronized TestCluster shared() {
    if (shared == null) {
      try {
        shared = new TestCluster();
      } catch (IOException | SQLException e) {
        throw new IllegalStateException(e);
      }
    }
    return shared;
  }

  private static TestService service(Supplier<SpringApplicationBuilder> application, Path folder)
      throws IOException, SQLException {
    TestService service = new TestService(application, folder.resolve("keys"));
    SuiteCleanup.closeAtExit(service);
    return service;
  }
}
