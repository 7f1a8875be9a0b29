package dev.allot.engine.explain;

import dev.allot.engine.explain.estimates.LikelyStart;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.engine.explain.estimates.QueueSimulation;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.Milestone;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.queue.StartDelays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to why a job waits. A job that is not waiting has only a summary and a story.
 *
 * @param blockers the first is the one that its reason names
 * @param forecast of the queue, as far as its start
 * @param planned its start if every job runs to its limit and no other comes
 * @param suggestions the smallest change first
 * @param charge what it will cost, in words
 * @param story what has happened to it; empty if it has only waited
 */
public record Explanation(
    Job job,
    Reason reason,
    String summary,
    Outlook outlook,
    List<Blocker> blockers,
    FairShareExplanation shares,
    QueueForecast forecast,
    QueueSimulation.Result planned,
    @Nullable LikelyStart likely,
    List<StartDelays.Slip> slips,
    List<Suggestion> suggestions,
    String charge,
    List<Milestone> story) {}
