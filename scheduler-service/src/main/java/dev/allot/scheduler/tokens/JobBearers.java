package dev.allot.scheduler.tokens;

import dev.allot.api.v1.Role;
import dev.allot.engine.jobs.Job;
import dev.allot.platform.auth.Bearers;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.JobTokens;
import dev.allot.scheduler.leader.Leader;
import io.grpc.Status;
import java.time.InstantSource;
import java.util.Optional;
import org.springframework.stereotype.Component;

/**
 * Admits a job's token while its attempt holds nodes. The other services refuse such a token, so
 * calls go on to them under one that the job never sees.
 */
@Component
class JobBearers implements Bearers {
  private final JobTokens tokens;
  private final ShortTokens onward;
  private final Leader leader;
  private final InstantSource clock;

  JobBearers(JobTokens tokens, ShortTokens onward, Leader leader, InstantSource clock) {
    this.tokens = tokens;
    this.onward = onward;
    this.leader = leader;
    this.clock = clock;
  }

  @Override
  public Optional<Bearer> recognize(String token) {
    return tokens.read(token).map(this::admit);
  }

  private Bearer admit(JobTokens.Holder holder) {
    Job job = leader.snapshot().jobs().get(holder.job());
    if (job == null
        || !job.state().holdsNodes()
        || job.attempt() != holder.attempt()
        || !job.spec().owner().equals(holder.owner())) {
      throw Status.UNAUTHENTICATED
          .withDescription(
              "The token was for attempt %d of job %d, which is over. Use a token of your own."
                  .formatted(holder.attempt(), holder.job()))
          .asRuntimeException();
    }
    return new Bearer(
        new Caller(holder.owner(), Role.ROLE_USER, clock.instant(), true),
        () -> onward.of(holder.owner()).token());
  }
}
