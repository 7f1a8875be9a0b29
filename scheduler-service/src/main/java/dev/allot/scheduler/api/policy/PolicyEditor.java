package dev.allot.scheduler.api.policy;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.allot.api.internal.v1.GroupMembers;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.engine.events.Event;
import dev.allot.engine.events.Outcome;
import dev.allot.engine.model.policy.Policy;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.scheduler.commit.Answer;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.leader.RefusalErrors;
import dev.allot.scheduler.links.directory.Directory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/**
 * Changes the policy. It reads the present version, edits it, and has the writer store the result
 * as the next version.
 */
@Component
record PolicyEditor(Leader leader, Directory directory) {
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
      lookUpGroups(draft);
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

  /**
   * The members of groups by name, as a policy stores them. A group that the directory lacks is
   * left out.
   */
  Map<String, GroupMembers> members(Set<String> groups) {
    return Maps.transformValues(
        groups.isEmpty() ? Map.of() : directory.members(groups, Optional.empty()),
        people ->
            GroupMembers.newBuilder()
                .addAllUsers(
                    people.stream().map(Directory.Person::name).distinct().sorted().toList())
                .build());
  }

  /** A group that is not there yet has no members, and gets them when it comes. */
  private void lookUpGroups(StoredPolicy.Builder draft) {
    Set<String> named = PolicyMessages.groupsNamed(draft.build());
    Set.copyOf(Sets.difference(draft.getGroupsMap().keySet(), named)).forEach(draft::removeGroups);
    Set<String> fresh = Set.copyOf(Sets.difference(named, draft.getGroupsMap().keySet()));
    Map<String, GroupMembers> found = members(fresh);
    fresh.forEach(
        group ->
            draft.putGroups(group, found.getOrDefault(group, GroupMembers.getDefaultInstance())));
  }
}
