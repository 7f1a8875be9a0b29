package dev.allot.slurm.commands.sacctmgr;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The names that sacctmgr accepts in a condition, in a setting or as a column. */
enum Keyword {
  NAME("Name", 10, "names"),
  ACCOUNT("Account", 10, "accounts acct"),
  USER("User", 10, "users"),
  CLUSTER("Cluster", 10, "clusters"),
  PARENT("ParentName", 10, "parent parents"),
  DESCRIPTION("Descr", 20, "description descriptions"),
  ORGANIZATION("Org", 20, "organization organizations"),
  DEFAULT_ACCOUNT("Def Acct", 10, "defaultaccount defacct"),
  ADMIN("Admin", 9, "adminlevel"),
  COORDINATORS("Coord Accounts", 20, "coordinator coordinators"),
  AWARD_ONLY("AwardOnly", 9, ""),
  SHARES("Share", 9, "shares fairshare"),
  QOS("QOS", 20, "qoslevel"),
  DEFAULT_QOS("Def QOS", 9, "defaultqos defqos"),
  RAW_USAGE("RawUsage", 10, ""),
  RAW_GPU_USAGE("RawGPUUsage", 11, ""),
  MAX_WALL("MaxWall", 11, "maxwalldurationperjob"),
  GRP_JOBS("GrpJobs", "total", Part.RUNNING, ""),
  GRP_SUBMIT("GrpSubmit", "total", Part.SUBMITTED, "grpsubmitjobs"),
  GRP_TRES("GrpTRES", "total", Part.TRES, ""),
  GRP_CPUS("GrpCPUs", "total", Part.CPUS, ""),
  GRP_NODES("GrpNodes", "total", Part.NODES, ""),
  GRP_MEMORY("GrpMem", "total", Part.MEMORY, "grpmemory"),
  MAX_JOBS("MaxJobs", "per_user", Part.RUNNING, ""),
  MAX_SUBMIT("MaxSubmit", "per_user", Part.SUBMITTED, "maxsubmitjobs"),
  MAX_TRES("MaxTRES", "per_job", Part.TRES, "maxtresperjob maxtrespj"),
  MAX_CPUS("MaxCPUs", "per_job", Part.CPUS, "maxcpusperjob"),
  MAX_NODES("MaxNodes", "per_job", Part.NODES, "maxnodesperjob"),
  USER_TRES("MaxTRESPU", "per_user", Part.TRES, "maxtresperuser"),
  USER_CPUS("MaxCPUsPU", "per_user", Part.CPUS, "maxcpusperuser"),
  USER_NODES("MaxNodesPU", "per_user", Part.NODES, "maxnodesperuser"),
  USER_JOBS("MaxJobsPU", "per_user", Part.RUNNING, "maxjobsperuser"),
  USER_SUBMIT("MaxSubmitPU", "per_user", Part.SUBMITTED, "maxsubmitjobsperuser maxsubmitjobspu"),
  ACCOUNT_TRES("MaxTRESPA", "per_account", Part.TRES, "maxtresperaccount"),
  ACCOUNT_JOBS("MaxJobsPA", "per_account", Part.RUNNING, "maxjobsperaccount"),
  ACCOUNT_SUBMIT(
      "MaxSubmitPA", "per_account", Part.SUBMITTED, "maxsubmitjobsperaccount maxsubmitjobspa"),
  PRIORITY("Priority", 10, ""),
  GRACE_TIME("GraceTime", 10, ""),
  PREEMPT_MODE("PreemptMode", 11, ""),
  USAGE_FACTOR("UsageFactor", 11, ""),
  TIME("Time", 19, "timestamp"),
  ACTION("Action", 20, ""),
  ACTOR("Actor", 10, ""),
  WHERE("Where", 20, ""),
  INFO("Info", 20, ""),
  START("Start", 19, ""),
  END("End", 19, ""),
  FORMAT("Format", 10, ""),
  FILE("File", 10, ""),

  PARTITION("Partition", 10, "partitions"),
  GRP_WALL("GrpWall", 11, "budget", Part.WALL, ""),
  GRP_TRES_MINUTES("GrpTRESMins", "budget", Part.TRES, ""),
  GRP_TRES_RUN_MINUTES("GrpTRESRunMins", "running_minutes", Part.TRES, ""),
  GRP_CPU_MINUTES("GrpCPUMins", 11, "budget", Part.CPUS, ""),
  GRP_CPU_RUN_MINUTES("GrpCPURunMins", "running_minutes", Part.CPUS, ""),
  MAX_TRES_PER_NODE("MaxTRESPerNode", 14, "per_node", Part.TRES, "maxtrespn"),
  MAX_TRES_MINUTES("MaxTRESMins", "minutes_per_job", Part.TRES, "maxtresminsperjob maxtresminspj"),
  MAX_CPU_MINUTES("MaxCPUMins", 11, "minutes_per_job", Part.CPUS, "maxcpuminsperjob"),
  MIN_TRES("MinTRES", "least_per_job", Part.TRES, "mintresperjob"),
  MIN_CPUS("MinCPUs", "least_per_job", Part.CPUS, "mincpusperjob"),
  PREEMPT("Preempt", 10, ""),
  FLAGS("Flags", 40, ""),
  NODE("NodeName", 15, "node nodes"),
  TIME_START("TimeStart", 19, ""),
  TIME_END("TimeEnd", 19, ""),
  DURATION("Duration", 13, ""),
  STATE("State", 6, "states"),
  REASON("Reason", 30, ""),

  // Allot has nothing for these. They keep the other columns where scripts expect them.
  PREEMPT_EXEMPT_TIME("PreemptExemptTime", 19, ""),
  USAGE_THRESHOLD("UsageThres", 10, "usagethreshold");

  /** Which of a set of limits a key stands for. */
  enum Part {
    NONE,
    TRES,
    CPUS,
    NODES,
    MEMORY,
    RUNNING,
    SUBMITTED,
    WALL
  }

  final String heading;
  final int width;

  /** The field of Terms or Qos that holds its limit; empty if it is no limit. */
  final String scope;

  final Part part;
  private final String aliases;

  Keyword(String heading, int width, String aliases) {
    this(heading, width, "", Part.NONE, aliases);
  }

  Keyword(String heading, String scope, Part part, String aliases) {
    this(heading, part == Part.TRES ? 13 : heading.length(), scope, part, aliases);
  }

  Keyword(String heading, int width, String scope, Part part, String aliases) {
    this.heading = heading;
    this.width = width;
    this.scope = scope;
    this.part = part;
    this.aliases = " " + heading.replace(" ", "").toLowerCase(Locale.ROOT) + " " + aliases + " ";
  }

  /** By a whole name in any case, or else by a beginning that only one has. */
  static Optional<Keyword> named(String text) {
    String word = " " + text.toLowerCase(Locale.ROOT);
    for (String sought : List.of(word + " ", word)) {
      List<Keyword> found =
          Arrays.stream(values()).filter(key -> key.aliases.contains(sought)).toList();
      if (found.size() == 1) {
        return Optional.of(found.getFirst());
      }
    }
    return Optional.empty();
  }
}
