package dev.allot.scheduler.api.policy;

import com.google.common.collect.Sets;
import dev.allot.api.internal.v1.GroupMembers;
import dev.allot.mapping.policy.PolicyMessages;
import dev.allot.platform.background.TaskRunner;
import dev.allot.scheduler.leader.Leader;
import dev.allot.scheduler.links.directory.DirectorySettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * While this replica leads, reads again the members of the groups that access lists and rules name.
 */
@Component
public class GroupUpkeep {
  private static final Logger LOG = LoggerFactory.getLogger(GroupUpkeep.class);

  private final PolicyEditor editor;
  private List<String> logged = List.of();

  GroupUpkeep(Leader leader, PolicyEditor editor, DirectorySettings settings, TaskRunner tasks) {
    this.editor = editor;
    tasks.every(
        settings.interval(),
        "Access lists and rules go by the groups last read",
        () -> leader.epochIfLeading().ifPresent(_ -> log(refresh(false, false))));
  }

  /**
   * Returns a warning for each group that is missing. Unless forced, such a group keeps its
   * members, since a fault of the directory looks the same.
   */
  public List<String> refresh(boolean dryRun, boolean force) {
    Map<String, GroupMembers> stored = PolicyMessages.stored(editor.present()).getGroupsMap();
    Map<String, GroupMembers> found = new HashMap<>(editor.members(stored.keySet()));
    List<String> missing =
        Sets.difference(stored.keySet(), found.keySet()).stream().sorted().toList();
    if (force) {
      missing.forEach(group -> found.put(group, GroupMembers.getDefaultInstance()));
    }
    if (!dryRun && !stored.entrySet().containsAll(found.entrySet())) {
      editor.change(draft -> draft.putAllGroups(found));
    }
    return missing.stream()
        .map(
            group ->
                "An access list or a rule names the group %s, which is not in the directory. Check its spelling."
                    .formatted(group))
        .toList();
  }

  private void log(List<String> warnings) {
    warnings.stream().filter(warning -> !logged.contains(warning)).forEach(LOG::warn);
    logged = warnings;
  }
}
