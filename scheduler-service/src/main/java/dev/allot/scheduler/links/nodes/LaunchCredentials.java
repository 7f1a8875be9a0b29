package dev.allot.scheduler.links.nodes;

import dev.allot.api.internal.v1.Launch;
import dev.allot.api.v1.Pods;
import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.platform.auth.JobTokens;
import dev.allot.platform.auth.tls.Tls;
import dev.allot.scheduler.settings.SchedulerSettings;
import dev.allot.scheduler.store.UserTable;
import java.util.HashMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/**
 * Adds to a run's launch what is not stored with the job: its token, the cluster's address and, for
 * a container, its image and uid.
 */
@Component
public class LaunchCredentials {
  public static final String TOKEN = "ALLOT_TOKEN";

  private final JobTokens tokens;
  private final String url;

  private final UserTable users;
  private final Tls tls;

  LaunchCredentials(JobTokens tokens, UserTable users, SchedulerSettings settings, Tls tls) {
    this.tls = tls;
    this.users = users;
    this.tokens = tokens;
    this.url = settings.url();
  }

  public Launch additions(Job job, Policy policy) {
    Launch.Builder launch = Launch.newBuilder().putAllAccess(variables(job));
    policy
        .partition(job.presentRun().partition())
        .map(Partition::containers)
        .ifPresent(
            containers -> {
              String own = job.spec().payload().image();
              launch
                  .getContainersBuilder()
                  .setImage(own.isEmpty() ? containers.image() : own)
                  .setPodTemplate(containers.podTemplate())
                  .setScriptOn(containers.supervised() ? Pods.PODS_FIRST_POD : Pods.PODS_EVERY_POD);
              users.find(job.spec().owner()).ifPresent(launch::setUser);
            });
    return launch.build();
  }

  private Map<String, String> variables(Job job) {
    String token = tokens.sign(new JobTokens.Holder(job.spec().owner(), job.id(), job.attempt()));
    Map<String, String> variables =
        new HashMap<>(Map.of(TOKEN, token, "ALLOT_URL", url, "ALLOT_CA", tls.publicAuthorities()));
    variables.values().removeIf(String::isEmpty);
    return variables;
  }
}
