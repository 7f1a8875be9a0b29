package dev.allot.engine.queue.eligibility;

import dev.allot.engine.model.jobs.Reason;
import java.util.Locale;

/**
 * A reason why a job cannot run, such as a limit or a missing permission, as opposed to a lack of
 * free nodes.
 *
 * @param field the part of the request that runs into it
 * @param word Slurm's word for a job that waits because of it
 * @param message in lower case, to follow the field's name
 * @param limited for a limit, the name of what it limits
 */
public record Obstacle(String field, String word, String message, String limited) {
  public Obstacle(String field, String word, String message) {
    this(field, word, message, "");
  }

  public Reason reason() {
    return new Reason(
        word, message.substring(0, 1).toUpperCase(Locale.ROOT) + message.substring(1));
  }
}
