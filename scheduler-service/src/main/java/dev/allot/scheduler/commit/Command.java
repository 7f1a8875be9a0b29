package dev.allot.scheduler.commit;

import dev.allot.engine.events.Event;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Something for the commit loop to do. */
public sealed interface Command {
  /** Answered after the commit; fails if the commit did, or if its fate is unknown. */
  CompletableFuture<Answer> answer();

  /** Jobs to admit, all or none, each only once for its request id. */
  record Submit(List<NewJob> jobs, CompletableFuture<Answer> answer) implements Command {
    public Submit(List<NewJob> jobs) {
      this(jobs, new CompletableFuture<>());
    }
  }

  /** One job to admit, with the contents that its hashes name. */
  record NewJob(Event.Submission submission, List<Content> contents) {}

  /** Any other event. */
  record Apply(Event event, CompletableFuture<Answer> answer) implements Command {
    public Apply(Event event) {
      this(event, new CompletableFuture<>());
    }
  }

  /** A new stream to the node service, which takes the place of the one before. */
  record Attach(OrderSink sink, CompletableFuture<Answer> answer) implements Command {
    public Attach(OrderSink sink) {
      this(sink, new CompletableFuture<>());
    }
  }
}
