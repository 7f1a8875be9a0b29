package dev.allot.engine.cluster;

import dev.allot.engine.model.jobs.Job;
import dev.allot.engine.model.jobs.Run;
import dev.allot.engine.model.resources.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a licence server reports about one licensed product, which such servers call a feature.
 *
 * @param checkouts null if the server does not say who has the seats
 */
public record LicenceFeature(
    String name, long issued, long inUse, @Nullable List<Checkout> checkouts) {
  /** Without a list of checkouts, a job is taken to have its seats once it has run for so long. */
  private static final long CHECKOUT_MILLIS = 120_000;

  /** Seats that a user has on a host. */
  public record Checkout(String user, String host, long count) {}

  /**
   * The seats that are not in use outside the cluster. A job's own count once, whether or not it
   * has checked them out yet.
   */
  public long leftForJobs(List<Job> running, long nowMillis) {
    Map<List<String>, Long> unclaimed = new HashMap<>();
    if (checkouts != null) {
      checkouts.forEach(one -> unclaimed.merge(place(one.user, one.host), one.count, Long::sum));
    }
    long ours = 0;
    for (Job job : running) {
      Resources licences = job.spec().request().licences();
      long wanted =
          licences.names().stream().filter(name::equalsIgnoreCase).mapToLong(licences::get).sum();
      Run run = job.presentRun();
      if (checkouts == null) {
        ours += run.isConfirmed() && nowMillis - run.startMillis() >= CHECKOUT_MILLIS ? wanted : 0;
      }
      for (int i = 0; checkouts != null && wanted > 0 && i < run.parts().size(); i++) {
        List<String> place = place(job.spec().owner(), run.parts().get(i).node());
        long taken = Math.min(wanted, unclaimed.getOrDefault(place, 0L));
        unclaimed.merge(place, -taken, Long::sum);
        wanted -= taken;
        ours += taken;
      }
    }
    return Math.max(0, issued - Math.max(0, inUse - ours));
  }

  private static List<String> place(String user, String host) {
    return List.of(user, host.split("\\.", 2)[0].toLowerCase(Locale.ROOT));
  }
}
