package dev.allot.engine.model.accounts;

import dev.allot.engine.model.resources.Resources;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The shares, QOS and limits of an account or a member. Limits have the same names as in a QOS. A
 * value that is empty, 0 seconds or not named is inherited from the account above, except in {@code
 * total}.
 *
 * @param shares its weight among its siblings where no award decides
 * @param fromParent an account's children are then ranked with its siblings, and a member ranks
 *     first in the account
 * @param total for it and all below it together
 */
public record Terms(
    long shares,
    boolean fromParent,
    Set<String> qos,
    String defaultQos,
    long maxSeconds,
    Resources perJob,
    Resources perUser,
    Resources total) {
  public static final Terms PLAIN = ofShares(1);

  public static Terms ofShares(long shares) {
    return new Terms(
        shares, false, Set.of(), "", 0, Resources.NONE, Resources.NONE, Resources.NONE);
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

  boolean hasLimits() {
    return !perJob.isEmpty() || !perUser.isEmpty() || !total.isEmpty();
  }

  /** These terms, with what they leave open taken from those above. */
  Terms under(Terms above) {
    boolean nothingAbove =
        above.qos.isEmpty()
            && above.defaultQos.isEmpty()
            && above.maxSeconds == 0
            && above.perJob.isEmpty()
            && above.perUser.isEmpty();
    return nothingAbove
        ? this
        : new Terms(
            shares,
            fromParent,
            qos.isEmpty() ? above.qos : qos,
            defaultQos.isEmpty() ? above.defaultQos : defaultQos,
            maxSeconds == 0 ? above.maxSeconds : maxSeconds,
            filled(perJob, above.perJob),
            filled(perUser, above.perUser),
            total);
  }

  private static Resources filled(Resources own, Resources above) {
    Resources all = own;
    for (String name : above.names()) {
      all = own.get(name) == 0 ? all.plus(name, above.get(name)) : all;
    }
    return all;
  }
}
