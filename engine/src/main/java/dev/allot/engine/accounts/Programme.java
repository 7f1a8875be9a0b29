package dev.allot.engine.accounts;

/**
 * The site's rules for awards and charges.
 *
 * @param capacity what there is to award; 0 for what the nodes have
 */
public record Programme(Decay decay, Tariff tariff, Amounts capacity) {
  public static final Programme DEFAULT = new Programme(Decay.WEEK, Tariff.DEFAULT, Amounts.NONE);

  public Amounts toAward(Amounts ofNodes) {
    return new Amounts(
        capacity.cpu() > 0 ? capacity.cpu() : ofNodes.cpu(),
        capacity.gpu() > 0 ? capacity.gpu() : ofNodes.gpu());
  }
}
