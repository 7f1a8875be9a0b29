package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.jobs.Reason;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A reason why a job cannot run, such as a limit or a missing permission, as opposed to a lack of
 * free nodes.
 *
 * @param field the part of the request that runs into it
 * @param word Slurm's word for a job that waits because of it
 * @param message in lower case, to follow the field's name
 * @param limit the limit of a QOS, an account or a member, if it is one
 * @param spent whether it is a budget that would be too small even if no other job ran
 */
public record Obstacle(
    String field, String word, String message, @Nullable Limit limit, boolean spent) {
  public Obstacle(String field, String word, String message) {
    this(field, word, message, null, false);
  }

  /** Whether a job that meets it on an idle cluster is refused, and does not wait for a change. */
  public boolean refuses() {
    return limit == null || limit.refuses();
  }

  public Reason reason() {
    return new Reason(
        word, message.substring(0, 1).toUpperCase(Locale.ROOT) + message.substring(1));
  }
}
