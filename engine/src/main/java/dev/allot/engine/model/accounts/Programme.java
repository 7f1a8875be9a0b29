package dev.allot.engine.model.accounts;

/**
 * The site's rules for awards and charges.
 *
 * @param capacity what there is to award; 0 for what the nodes have
 */
public record Programme(Decay decay, Tariff tariff, RankingAmounts capacity) {
  public static final Programme DEFAULT =
      new Programme(Decay.WEEK, Tariff.DEFAULT, RankingAmounts.NONE);

  public RankingAmounts toAward(RankingAmounts ofNodes) {
    return new RankingAmounts(
        capacity.cpu() > 0 ? capacity.cpu() : ofNodes.cpu(),
        capacity.gpu() > 0 ? capacity.gpu() : ofNodes.gpu());
  }
}
