package dev.allot.scheduler.api.policy;

import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.policy.Policy;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.commit.Answer;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.leader.RefusalErrors;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/**
 * Changes the policy. It reads the present version, edits it, and has the writer store the result
 * as the next version.
 */
@Component
record PolicyEditor(Leader leader) {
  private static final int TRIES = 5;

  Policy present() {
    return leader.snapshot().policy();
  }

  /**
   * Edits take turns. One is stale only if an earlier one that timed out, or another leader's, was
   * stored meanwhile, and is then made again on top of that.
   */
  synchronized Policy change(Consumer<StoredPolicy.Builder> edit) {
    for (int tries = 0; tries < TRIES; tries++) {
      StoredPolicy.Builder draft = PolicyMessages.stored(present()).toBuilder();
      edit.accept(draft);
      Policy next = PolicyMessages.read(draft.setVersion(draft.getVersion() + 1).build());
      Answer answer = leader.offer(List.of(new Event.SetPolicy(next))).getFirst();
      if (!(answer instanceof Answer.Refused(Outcome.Refused refusal))) {
        return next;
      }
      if (refusal.kind() != Outcome.Kind.STALE) {
        throw RefusalErrors.error(refusal, "");
      }
    }
    throw ApiErrors.unavailable("The policy keeps changing under this request. Try again shortly.");
  }
}
