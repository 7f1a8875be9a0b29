package dev.allot.slurm.imports;

import dev.allot.api.v1.Preemption;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.site.ImportReport;
import dev.allot.slurm.site.ImportedSite;
import dev.allot.slurm.values.TimeSpans;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Imports the priority weights, backfill settings, licences and half-life of slurm.conf. */
final class QueueSettings {
  private static final int MAX_DEPTH = 10_000;
  private static final Duration LONGEST = Duration.ofDays(36_500);
  private static final Pattern LICENCE = Pattern.compile("([^:*]+)(?:[:*](\\d{1,10}))?");

  private final ConfEntries pairs;
  private final ImportedSite site;

  private QueueSettings(ConfEntries pairs, ImportedSite site) {
    this.pairs = pairs;
    this.site = site;
  }

  static void read(ConfEntries pairs, ImportedSite site) {
    QueueSettings settings = new QueueSettings(pairs, site);
    settings.weights();
    pairs.take("schedulerparameters").ifPresent(given -> given.parts().forEach(settings::backfill));
    pairs.take("privatedata").ifPresent(given -> given.parts().forEach(settings::privacy));
    pairs.take("licenses").ifPresent(settings::licences);
    pairs.take("prioritydecayhalflife").ifPresent(settings::halfLife);
    pairs
        .take("priorityflags")
        .ifPresent(
            flags ->
                flags.parts().stream()
                    .filter(flag -> !flag.key().matches("max_tres|fair_tree"))
                    .forEach(
                        flag ->
                            site.report.differs(
                                flag.shown(),
                                "Allot ranks by Fair Tree and scales every factor from 0 to 1; compare the order with \"sprio\"")));
  }

  static Preemption preemption(ConfEntry mode, ImportReport report) {
    Preemption found = Preemption.PREEMPTION_UNSPECIFIED;
    for (String word : mode.items()) {
      switch (word.toLowerCase(Locale.ROOT)) {
        case "requeue" -> found = Preemption.PREEMPTION_REQUEUE;
        case "cancel" -> found = Preemption.PREEMPTION_CANCEL;
        case "suspend" -> found = Preemption.PREEMPTION_SUSPEND;
        case "off", "cluster" -> {}
        default ->
            report.differs(
                mode.shown(),
                SyntaxException.quote(word)
                    + " has no counterpart: jobs never take turns, and give way only to a higher tier; choose requeue, cancel or suspend");
      }
    }
    return found;
  }

  private void weights() {
    Optional<ConfEntry> type = pairs.take("prioritytype");
    boolean basic = type.filter(given -> given.is(".*basic")).isPresent();
    if (!basic
        && Stream.of("age", "fairshare", "jobsize", "partition", "qos")
            .allMatch(factor -> pairs.peek("priorityweight" + factor).isEmpty())) {
      type.ifPresent(
          given ->
              site.report.differs(
                  given.shown(),
                  "no weight is set, so Allot's own apply; for the order of arrival, set the Policy's weights to 0"));
      return;
    }
    // Slurm lets no job go first for having waited long, beyond its points for age.
    site.policy.getBackfillBuilder().setGuardOldest(false);
    // With priority/basic, Slurm passes over the weights too.
    ConfEntries given = basic ? new ConfEntries() : pairs;
    site.policy
        .getWeightsBuilder()
        .setAge(weight(given, "age"))
        .setFairShare(weight(given, "fairshare"))
        .setSize(weight(given, "jobsize"))
        .setPartition(weight(given, "partition"))
        .setQos(weight(given, "qos"))
        .setBrevity(0)
        .setExpansion(0)
        .setFavourLarge(given.take("priorityfavorsmall").filter(ConfEntry::yes).isEmpty())
        .setMaxAge(
            TimeSpans.message(
                given
                    .take("prioritymaxage")
                    .map(ConfEntry::time)
                    .filter(Duration::isPositive)
                    .orElse(Duration.ofDays(7))));
  }

  private static long weight(ConfEntries pairs, String factor) {
    Optional<ConfEntry> given = pairs.take("priorityweight" + factor);
    if (given.isPresent() && given.get().number() > 1L << 32) {
      throw given.get().wrong("give at most 4294967295");
    }
    return given.map(ConfEntry::number).orElse(0L);
  }

  private void backfill(ConfEntry part) {
    boolean usable = part.is("[1-9]\\d{0,6}");
    if (part.key().equals("bf_window")) {
      site.report.needless(part.shown(), "a start is planned however far off it is");
    } else if (usable && part.key().equals("bf_max_job_test")) {
      site.policy.getBackfillBuilder().setDepth((int) Math.min(part.number(), MAX_DEPTH));
      if (part.number() > MAX_DEPTH) {
        site.report.differs(part.shown(), "it becomes 10,000, the greatest backfill depth");
      }
    } else if (part.key()
        .matches(
            "bf_(continue|interval|max_time|resolution|yield_.*)|.*sched_.*|max_rpc_cnt|defer.*|default_queue_depth")) {
      site.report.needless(part.shown(), "the whole queue is walked on every change");
    } else {
      site.report.differs(
          part.shown(),
          "of SchedulerParameters only bf_max_job_test has a counterpart; see the Policy's backfill and the limits of a QOS");
    }
  }

  private void privacy(ConfEntry part) {
    if (part.key().equals("jobs")) {
      site.policy.setHideOthersJobs(true);
    } else {
      site.report.differs(
          part.shown(),
          "of PrivateData only jobs has a counterpart; who sees the rest follows each token's role, so check that against the site's rules");
    }
  }

  private void licences(ConfEntry given) {
    for (String item : new ConfEntry("", given.value().replace(';', ','), "").items()) {
      Matcher match = LICENCE.matcher(item);
      if (!match.matches()) {
        throw given.wrong("write licences like matlab:10,ansys:2");
      }
      String name = match.group(1);
      if (site.report.allows(given.place(), "licence", name)) {
        site.policy.putLicences(
            name,
            site.policy.getLicencesOrDefault(name, 0)
                + (match.group(2) == null ? 1 : Long.parseLong(match.group(2))));
      }
    }
  }

  private void halfLife(ConfEntry given) {
    Duration time = given.time();
    if (time.toHours() == 0) {
      time = time.isZero() ? LONGEST : Duration.ofHours(1);
      site.report.differs(
          given.shown(),
          "a half-life is from an hour to 100 years, so it becomes the nearest; change it with \"allot programme\"");
    }
    site.programme.setHalfLife(TimeSpans.message(time));
  }
}
