package dev.allot.scheduler.settings;

import dev.allot.engine.events.EngineSettings;
import dev.allot.platform.errors.SettingException;
import dev.allot.slurm.values.HostList;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code allot.scheduler}.
 *
 * @param url the HTTP API's address as jobs and login nodes reach it, or empty
 * @param nodeService where the node service listens, as host:port
 * @param accountingService where the accounting service listens, as host:port
 * @param chargeInterval how often running jobs are charged
 * @param accountsInterval how often decayed usage is read from accounting
 * @param maxActiveJobs how many jobs may be pending or running at once
 * @param maxActiveJobsPerUser how many of those may be one user's
 */
@ConfigurationProperties(prefix = "allot.scheduler", ignoreUnknownFields = false)
public record SchedulerSettings(
    @DefaultValue("") String url,
    @DefaultValue("127.0.0.1:6821") String nodeService,
    @DefaultValue("127.0.0.1:6822") String accountingService,
    @DefaultValue("60s") Duration chargeInterval,
    @DefaultValue("60s") Duration accountsInterval,
    @DefaultValue("2000000") int maxActiveJobs,
    @DefaultValue("500000") int maxActiveJobsPerUser) {
  public SchedulerSettings {
    if (!url.isEmpty() && !url.matches("https?://[^\\s?#@/][^\\s?#@]*")) {
      throw new SettingException(
          "allot.scheduler.url is not an HTTP address.", "Give one such as http://head:6820.");
    }
    if (chargeInterval.toSeconds() < 1) {
      throw new SettingException(
          "allot.scheduler.charge-interval is under a second.", "Give a duration such as 60s.");
    }
    if (accountsInterval.toSeconds() < 1) {
      throw new SettingException(
          "allot.scheduler.accounts-interval is under a second.", "Give a duration such as 60s.");
    }
    if (maxActiveJobs < 1) {
      throw new SettingException(
          "allot.scheduler.max-active-jobs allows no job.", "Give a positive number.");
    }
    if (maxActiveJobsPerUser < 1) {
      throw new SettingException(
          "allot.scheduler.max-active-jobs-per-user allows no job.", "Give a positive number.");
    }
  }

  public EngineSettings engine() {
    return new EngineSettings(
        chargeInterval.toMillis(), maxActiveJobs, maxActiveJobsPerUser, HostList.ORDER);
  }
}
