package dev.allot.slurm.commands.sprio;

import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobPriority;
import dev.allot.api.v1.PriorityFactor;
import dev.allot.api.v1.PriorityWeights;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.ArrayRows;
import dev.allot.slurm.options.ThisCluster;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** One line of sprio's output, which is a job's priority in one partition. */
record SprioRow(Job job, JobPriority priority) {
  /** What Slurm divides a priority by to normalise it. */
  private static final double HIGHEST = 4_294_967_295.0;

  private static final Map<String, String> FACTORS =
      Map.of(
          "a",
          "age",
          "b",
          "association",
          "f",
          "fairShare",
          "j",
          "size",
          "p",
          "partition",
          "q",
          "qos",
          "v",
          "brevity",
          "x",
          "expansion");
  private static final Set<String> NAMES = Set.of("r", "u", "o", "n", "c", "t", "T");

  static String heading(String letter) {
    return switch (letter) {
      case "i" -> "JOBID";
      case "r", "p", "P" -> "PARTITION";
      case "u" -> "USER";
      case "o" -> "ACCOUNT";
      case "n" -> "QOSNAME";
      case "c" -> "CLUSTER";
      case "y", "Y" -> "PRIORITY";
      case "S" -> "SITE";
      case "a", "A" -> "AGE";
      case "b", "B" -> "ASSOC";
      case "f", "F" -> "FAIRSHARE";
      case "j", "J" -> "JOBSIZE";
      case "q", "Q" -> "QOS";
      case "v", "V" -> "BREVITY";
      case "x", "X" -> "EXPANSION";
      case "N" -> "NICE";
      case "t", "T" -> "TRES";
      default ->
          throw new SyntaxException(
              SyntaxException.quote(letter)
                  + " is not a column; use one of i r u o n c N S, or y a b f j p q v x t in either case");
    };
  }

  static String weight(String letter, PriorityWeights weights) {
    return switch (letter) {
      case "i" -> "Weights";
      case "S" -> "1";
      case "b", "B" -> "0";
      case "a", "A" -> Long.toString(weights.getAge());
      case "f", "F" -> Long.toString(weights.getFairShare());
      case "j", "J" -> Long.toString(weights.getSize());
      case "p", "P" -> Long.toString(weights.getPartition());
      case "q", "Q" -> Long.toString(weights.getQos());
      case "v", "V" -> Long.toString(weights.getBrevity());
      case "x", "X" -> Long.toString(weights.getExpansion());
      default -> "";
    };
  }

  static Comparator<SprioRow> by(String letter) {
    if (letter.equals("i")) {
      return Comparator.comparing(SprioRow::job, ArrayRows.ORDER);
    }
    return NAMES.contains(letter)
        ? Comparator.comparing(row -> row.text(letter))
        : Comparator.comparingDouble(row -> row.number(letter));
  }

  String text(String letter) {
    return switch (letter) {
      case "i" -> job.getId();
      case "r" -> priority.getPartition();
      case "u" -> job.getOwner();
      case "o" -> job.getAccount();
      case "n" -> job.getQos();
      case "c" -> ThisCluster.NAME;
      case "t", "T" -> "";
      case "Y" -> Long.toString((long) number(letter));
      case "y" -> String.format(Locale.ROOT, "%.8f", number(letter) / HIGHEST);
      default ->
          FACTORS.containsKey(letter)
              ? String.format(Locale.ROOT, "%.7f", number(letter))
              : Long.toString(Math.round(number(letter)));
    };
  }

  private double number(String letter) {
    return switch (letter) {
      case "y", "Y" -> Math.max(1, priority.getPriority());
      case "N" -> job.getNice();
      case "S" -> number("V") + number("X");
      default ->
          priority.getFactorsList().stream()
              .filter(
                  factor -> factor.getName().equals(FACTORS.get(letter.toLowerCase(Locale.ROOT))))
              .mapToDouble(
                  FACTORS.containsKey(letter)
                      ? PriorityFactor::getValue
                      : PriorityFactor::getPoints)
              .sum();
    };
  }
}
