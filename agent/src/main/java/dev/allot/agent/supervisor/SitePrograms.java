package dev.allot.agent.supervisor;

import static java.util.Objects.requireNonNull;

import dev.allot.agent.care.CareSettings;
import dev.allot.agent.core.AgentCore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;

/** Runs the site's programs that belong to no job: the health check and the reboot. */
public final class SitePrograms {
  /** A failing node is checked this often, so that it returns soon after a repair. */
  private static final Duration WHILE_FAILING = Duration.ofSeconds(30);

  private final CareSettings care;
  private final List<String> variables;
  private final SupervisorProgram program;
  private final ExecutorService threads;
  private final Consumer<Consumer<AgentCore>> toCore;

  /** Shutting the threads down ends the checks. */
  public SitePrograms(
      CareSettings care,
      String node,
      SupervisorProgram program,
      ExecutorService threads,
      Consumer<Consumer<AgentCore>> toCore) {
    this.care = care;
    this.variables = CareSettings.variables(node);
    this.program = program;
    this.threads = threads;
    this.toCore = toCore;
  }

  /** What the node says of its health until the first check has ended. */
  public String firstProblem() {
    return care.healthCheck() == null ? "" : "The first health check has not finished.";
  }

  public void startChecking() {
    Path check = care.healthCheck();
    if (check == null) {
      return;
    }
    Duration interval = care.periods().healthInterval();
    inBackground(
        () -> {
          while (true) {
            String problem = run("The health check", check);
            toCore.accept(core -> core.onHealth(problem));
            Thread.sleep(
                problem.isEmpty() ? interval : Collections.min(List.of(interval, WHILE_FAILING)));
          }
        });
  }

  public void reboot() {
    inBackground(
        () -> {
          String problem = run("The reboot program", requireNonNull(care.rebootProgram()));
          if (!problem.isEmpty()) {
            toCore.accept(core -> core.onRebootFailure(problem));
          }
        });
  }

  /** Returns why it failed, or the empty string. */
  private String run(String title, Path hook) throws InterruptedException {
    try {
      program.hook(title, hook, care.periods().hook(), variables);
      return "";
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }

  private interface Task {
    void run() throws InterruptedException;
  }

  private void inBackground(Task task) {
    threads.execute(
        () -> {
          try {
            task.run();
          } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
          }
        });
  }
}
