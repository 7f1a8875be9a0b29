package dev.allot.engine.model.accounts;

import dev.allot.engine.model.resources.Limits;
import dev.allot.engine.model.resources.Resources;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The shares, QOS and limits of an account or a member. A value that is empty, 0 seconds or not
 * named is inherited from the account above, except for the limits that hold for a whole group.
 *
 * @param shares its weight among its siblings where no award decides
 * @param fromParent an account's children are then ranked with its siblings, and a member ranks
 *     first in the account
 */
public record Terms(
    long shares,
    boolean fromParent,
    Set<String> qos,
    String defaultQos,
    long maxSeconds,
    Limits limits,
    boolean budgetDecays) {
  public static final Terms PLAIN = ofShares(1);

  /** Terms with no limits but on what is held at once. */
  public Terms(
      long shares,
      boolean fromParent,
      Set<String> qos,
      String defaultQos,
      long maxSeconds,
      Resources perJob,
      Resources perUser,
      Resources total) {
    this(
        shares,
        fromParent,
        qos,
        defaultQos,
        maxSeconds,
        Limits.NONE
            .with(Limits.Kind.PER_JOB, perJob)
            .with(Limits.Kind.PER_USER, perUser)
            .with(Limits.Kind.TOTAL, total),
        false);
  }

  public static Terms ofShares(long shares) {
    return new Terms(shares, false, Set.of(), "", 0, Limits.NONE, false);
  }

  /**
   * The QOS of a job that names none: the first allowed of its own default, the site's, and the
   * rest by name.
   */
  public String qosGiven(String siteDefault) {
    return Stream.concat(Stream.of(defaultQos, siteDefault), qos.stream().sorted())
        .filter(name -> !name.isEmpty() && (qos.isEmpty() || qos.contains(name)))
        .findFirst()
        .orElse(siteDefault);
  }

  /** These terms, with what they leave open taken from those above. */
  Terms under(Terms above) {
    boolean nothingAbove =
        above.qos.isEmpty()
            && above.defaultQos.isEmpty()
            && above.maxSeconds == 0
            && above.limits.isEmpty();
    return nothingAbove
        ? this
        : new Terms(
            shares,
            fromParent,
            qos.isEmpty() ? above.qos : qos,
            defaultQos.isEmpty() ? above.defaultQos : defaultQos,
            maxSeconds == 0 ? above.maxSeconds : maxSeconds,
            limits.under(above.limits),
            budgetDecays);
  }
}
