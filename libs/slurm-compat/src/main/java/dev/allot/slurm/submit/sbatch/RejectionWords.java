package dev.allot.slurm.submit.sbatch;

import java.util.regex.Pattern;

/** Slurm's exact messages for a refused job, which workflow tools look for. */
public final class RejectionWords {
  public static final String OUTAGE = "Socket timed out on send/recv operation";
  public static final String NOT_AT_ONCE = "Immediate execution impossible, insufficient priority";
  static final String GRES = "Invalid generic resource (gres) specification";
  static final String NODE_COUNT = "Node count specification invalid";
  private static final String PARTITION = "Invalid partition name specified";
  private static final String ACCOUNT =
      "Invalid account or account/partition combination specified";
  private static final String ARRAY = "Invalid job array specification";
  private static final String DEPENDENCY = "Job dependency problem";
  private static final String FEATURE = "Invalid feature specification";
  private static final String LICENCE = "Invalid license specification";
  private static final String NODE_NAME = "Invalid node name specified";
  private static final String NO_SUCH_NODES = "Requested node configuration is not available";
  private static final String POLICY =
      "Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)";

  /** A refusal by a limit of a QOS or an account ends with Slurm's word for that limit. */
  private static final Pattern LIMIT_WORD = Pattern.compile("\\((QOS|Assoc|Max)\\w+\\)$");

  private RejectionWords() {}

  /** Slurm's message for a bad value of this option, or empty if it has no fixed one. */
  static String ofOption(String name) {
    return switch (name) {
      case "partition" -> PARTITION;
      case "array" -> ARRAY;
      case "dependency" -> DEPENDENCY;
      case "constraint" -> FEATURE;
      case "licenses" -> LICENCE;
      case "nodelist", "exclude" -> NODE_NAME;
      case "tres-per-task", "gres", "gpus", "gpus-per-node", "gpus-per-task", "gpus-per-socket" ->
          GRES;
      default -> "";
    };
  }

  /** Slurm's message for a refusal by the cluster, or empty if there is no match. */
  public static String ofRefusal(String message) {
    if (LIMIT_WORD.matcher(message).find()) {
      return POLICY;
    }
    String field = field(message);
    boolean unknown = message.startsWith(": there is no ", field.length());
    return switch (field) {
      case "partition" -> {
        if (message.contains("is not open to")) {
          yield ACCOUNT;
        }
        yield message.contains("has no node") ? NO_SUCH_NODES : PARTITION;
      }
      case "account" -> ACCOUNT;
      case "qos" -> "Invalid qos specification";
      case "reservation" ->
          message.contains("open to")
              ? "Access denied to requested reservation"
              : "Requested reservation is invalid";
      case "timeLimit", "deadline" ->
          "Requested time limit is invalid (missing or exceeds some limit)";
      case "minTime" -> "Invalid time-min specification (exceeds job's time or other limits)";
      case "array" -> ARRAY;
      case "dependency" -> DEPENDENCY;
      case "resources.licences" -> LICENCE;
      case "resources.excludedNodes" -> NODE_NAME;
      case "resources.nodeList" -> unknown ? NODE_NAME : NO_SUCH_NODES;
      case "resources.constraint" -> unknown ? FEATURE : NO_SUCH_NODES;
      case "resources.genericResources" ->
          message.contains("could never run") ? NO_SUCH_NODES : GRES;
      case "resources.gpus" -> message.contains(" cannot ") ? GRES : ofSize(message);
      default -> {
        if (field.startsWith("resources")) {
          yield ofSize(message);
        }
        if (field.startsWith("QOS") || field.startsWith("Assoc")) {
          yield POLICY;
        }
        yield message.contains("negative nice") ? "Invalid --nice value" : "";
      }
    };
  }

  /** The cluster's refusal, after the words that Slurm puts before its verdict on such a job. */
  public static String cause(String message) {
    String field = field(message);
    if (message.startsWith("partition: there is no partition")) {
      return "invalid partition specified: "
          + message.substring("partition: there is no partition ".length());
    }
    if (!message.contains("could never run")) {
      return message;
    }
    if (field.startsWith("resources.memory")) {
      return "Memory specification can not be satisfied: " + message;
    }
    return switch (field) {
      case "resources.cpusPerTask", "resources.minCpusPerNode" ->
          "CPU count per node can not be satisfied: " + message;
      default -> message;
    };
  }

  private static String ofSize(String message) {
    if (message.contains("limits a job's nodes")) {
      return NODE_COUNT;
    }
    return message.contains(": partition ") || message.contains(" cannot ")
        ? NO_SUCH_NODES
        : POLICY;
  }

  private static String field(String message) {
    return message.substring(0, Math.max(0, message.indexOf(':')));
  }
}
