package dev.allot.engine.explain;

import dev.allot.engine.events.Event;
import java.util.List;

/**
 * A change that would start a job sooner. A copy of the engine has confirmed that it would.
 *
 * @param options the change as sbatch takes it
 * @param startMillis if every job runs to its limit and no other comes
 */
public record Suggestion(
    String message,
    List<String> options,
    Event.Update update,
    long startMillis,
    boolean startsNow) {}
