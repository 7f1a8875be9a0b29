package dev.allot.scheduler.commit;

import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.jobs.Job;
import java.util.List;
import java.util.Map;

/** The writer's answer to a command. */
public sealed interface Answer {
  /** It is on disk. These are the jobs that it was about, as they are now. */
  record Done(List<Job> jobs, Map<Long, List<Outcome.RuleNote>> notes) implements Answer {}

  /** Nothing was stored. */
  record Refused(Outcome.Refused refusal) implements Answer {}
}
