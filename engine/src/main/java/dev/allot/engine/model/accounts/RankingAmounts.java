package dev.allot.engine.model.accounts;

/** A pair of numbers, one for CPU jobs and one for GPU jobs. */
public record RankingAmounts(double cpu, double gpu) {
  public static final RankingAmounts NONE = new RankingAmounts(0, 0);

  public static RankingAmounts of(Ranking ranking, double amount) {
    return ranking == Ranking.CPU ? new RankingAmounts(amount, 0) : new RankingAmounts(0, amount);
  }

  public double get(Ranking ranking) {
    return ranking == Ranking.CPU ? cpu : gpu;
  }

  public RankingAmounts plus(RankingAmounts other) {
    return new RankingAmounts(cpu + other.cpu, gpu + other.gpu);
  }

  public RankingAmounts times(double factor) {
    return new RankingAmounts(cpu * factor, gpu * factor);
  }
}
