package dev.allot.scheduler.mapping;

import com.google.protobuf.util.Timestamps;
import dev.allot.api.v1.PlannedStart;
import dev.allot.engine.explain.estimates.QueueForecast;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.Reason;
import dev.allot.engine.queue.WaitReasons;
import dev.allot.mapping.ResourceMessages;

/**
 * Shows a forecast of the queue on jobs, as their planned starts and in their messages.
 *
 * @param stale whether the queue has changed since the forecast was made
 */
public record ForecastMessages(QueueForecast forecast, boolean stale) {
  /** A start that an old forecast had put in the past has not come true, and is left out. */
  public dev.allot.api.v1.Job.Builder addTo(
      dev.allot.api.v1.Job.Builder view, Job job, long nowMillis) {
    WaitReasons.Start start = forecast.startOf(job).orElse(null);
    if (start == null || (stale && start.startMillis() < nowMillis)) {
      return view;
    }
    PlannedStart.Builder planned = message(start).setAtEarliest(forecast.isAtEarliest(job));
    if (stale) {
      planned.setForecastTime(Timestamps.fromMillis(forecast.millis()));
    }
    if (job.array() != null) {
      forecast.tasksOf(job.id()).entrySet().stream()
          .limit(QueueForecast.TASKS)
          .forEach(
              task ->
                  planned
                      .addTasksBuilder()
                      .setIndex(task.getKey())
                      .setTime(Timestamps.fromMillis(task.getValue().startMillis())));
    }
    if (!view.getMessage().isEmpty() && !planned.getAtEarliest()) {
      String lead = stale ? "At " + Reason.time(forecast.millis()) + " it was" : "It is";
      view.setMessage(view.getMessage() + sentence(lead, start.startMillis()));
    }
    return view.setPlannedStart(planned);
  }

  public static PlannedStart.Builder message(WaitReasons.Start start) {
    return PlannedStart.newBuilder()
        .setTime(Timestamps.fromMillis(start.startMillis()))
        .setPartition(start.partition())
        .addAllAllocation(ResourceMessages.messages(start.parts()));
  }

  static String sentence(String lead, long startMillis) {
    return " " + lead + " planned to start at " + Reason.time(startMillis) + ".";
  }
}
