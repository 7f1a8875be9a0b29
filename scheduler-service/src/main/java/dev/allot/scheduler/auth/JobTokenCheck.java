package dev.allot.scheduler.auth;

import dev.allot.api.v1.CredentialKind;
import dev.allot.api.v1.Role;
import dev.allot.engine.model.jobs.Job;
import dev.allot.platform.auth.Caller;
import dev.allot.platform.auth.Credential;
import dev.allot.platform.auth.JobTokens;
import dev.allot.scheduler.leader.Leader;
import io.grpc.Status;
import java.time.InstantSource;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Accepts a job's own token only while that run of the job holds nodes. */
@Component
record JobTokenCheck(JobTokens tokens, Leader leader, InstantSource clock) {

  /** Empty if the token is of another kind. */
  Optional<Caller> recognize(String token) {
    return tokens.read(token).map(this::admit);
  }

  private Caller admit(JobTokens.Holder holder) {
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
    // It ends with its attempt, and not with its owner's other tokens.
    Credential credential =
        new Credential(
            CredentialKind.CREDENTIAL_KIND_JOB,
            holder.job() + "." + holder.attempt(),
            Long.MAX_VALUE);
    return new Caller(holder.owner(), Role.ROLE_USER, clock.instant(), credential);
  }
}
