package dev.allot.scheduler.nodes;

import dev.allot.engine.jobs.Job;
import dev.allot.platform.auth.JobTokens;
import dev.allot.scheduler.SchedulerSettings;
import java.util.Map;
import org.springframework.stereotype.Component;

/** The variables by which a job calls the cluster. They are made for each order, and never kept. */
@Component
public class JobAccess {
  public static final String TOKEN = "ALLOT_TOKEN";

  private final JobTokens tokens;
  private final String url;

  JobAccess(JobTokens tokens, SchedulerSettings settings) {
    this.tokens = tokens;
    this.url = settings.url();
  }

  public Map<String, String> variables(Job job) {
    String token = tokens.sign(new JobTokens.Holder(job.spec().owner(), job.id(), job.attempt()));
    return url.isEmpty() ? Map.of(TOKEN, token) : Map.of(TOKEN, token, "ALLOT_URL", url);
  }
}
