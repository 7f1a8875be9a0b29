package dev.allot.engine.accounts;

/** One number for each {@link Ranking}. */
public record Amounts(double cpu, double gpu) {
  public static final Amounts NONE = new Amounts(0, 0);

  public static Amounts of(Ranking ranking, double amount) {
    return ranking == Ranking.CPU ? new Amounts(amount, 0) : new Amounts(0, amount);
  }

  public double get(Ranking ranking) {
    return ranking == Ranking.CPU ? cpu : gpu;
  }

  public Amounts plus(Amounts other) {
    return new Amounts(cpu + other.cpu, gpu + other.gpu);
  }

  public Amounts times(double factor) {
    return new Amounts(cpu * factor, gpu * factor);
  }
}
