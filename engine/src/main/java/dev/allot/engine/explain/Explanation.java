package dev.allot.engine.explain;

import dev.allot.engine.estimates.LikelyStart;
import dev.allot.engine.estimates.Rollout;
import dev.allot.engine.jobs.Job;
import dev.allot.engine.jobs.Reason;
import dev.allot.engine.queue.Slips;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that can be said of a job's wait. Of a job that does not wait there is only a summary.
 *
 * @param blockers the first is the one that its reason names
 * @param planned its start if every job runs to its limit and no other comes
 * @param suggestions the smallest change first
 * @param charge what it will cost, in words
 */
public record Explanation(
    Job job,
    Reason reason,
    String summary,
    Outlook outlook,
    List<Blocker> blockers,
    ShareStory shares,
    Rollout.Result planned,
    @Nullable LikelyStart likely,
    List<Slips.Slip> slips,
    List<Suggestion> suggestions,
    String charge) {}
