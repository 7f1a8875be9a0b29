package dev.allot.standalone;

import com.google.common.collect.Iterables;
import dev.allot.accounting.AccountingApplication;
import dev.allot.nodes.NodeApplication;
import dev.allot.scheduler.SchedulerApplication;
import dev.allot.scheduler.leader.Leader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs the three services in this JVM. They still talk to each other by gRPC on loopback. */
final class LocalServices implements AutoCloseable {
  static {
    // Each application would otherwise set logging up anew, under the feet of the other two.
    System.setProperty("org.springframework.boot.logging.LoggingSystem", "none");
  }

  private final List<CompletableFuture<ConfigurableApplicationContext>> contexts;

  /**
   * Begins to start all three at once. Each loads what it can, and then waits for the database.
   *
   * @param shared arguments for every service
   */
  LocalServices(Addresses addresses, List<String> shared, CompletableFuture<?> database) {
    contexts =
        List.of(
            start(
                SchedulerApplication.application()
                    .properties(
                        "allot.scheduler.charge-interval=5s",
                        "allot.scheduler.accounts-interval=15s"),
                Iterables.concat(shared, addresses.schedulerArguments()),
                database),
            start(
                NodeApplication.application(),
                Iterables.concat(shared, addresses.nodesArguments()),
                database),
            start(
                AccountingApplication.application(),
                Iterables.concat(shared, addresses.accountingArguments()),
                database));
  }

  /** Waits until all have started, and returns the scheduler's leader. */
  Leader await() {
    contexts.forEach(CompletableFuture::join);
    return contexts.getFirst().join().getBean(Leader.class);
  }

  /** Stops the scheduler first, so that it does not see the others go. */
  @Override
  public void close() {
    for (CompletableFuture<ConfigurableApplicationContext> context : contexts) {
      context.thenAccept(ConfigurableApplicationContext::close).exceptionally(_ -> null).join();
    }
  }

  private static CompletableFuture<ConfigurableApplicationContext> start(
      SpringApplicationBuilder application,
      Iterable<String> arguments,
      CompletableFuture<?> database) {
    BeanPostProcessor gate =
        new BeanPostProcessor() {
          @Override
          public Object postProcessAfterInitialization(Object bean, String name) {
            if (bean instanceof DataSource) {
              database.join();
            }
            return bean;
          }
        };
    application
        .registerShutdownHook(false)
        .initializers(context -> context.getBeanFactory().addBeanPostProcessor(gate));
    return CompletableFuture.supplyAsync(
        () -> application.run(Iterables.toArray(arguments, String.class)),
        task -> Thread.ofPlatform().name("start-service").start(task));
  }
}
