package dev.allot.slurm.imports;

import dev.allot.slurm.options.ThisCluster;
import dev.allot.slurm.site.ImportReport;
import java.util.List;
import java.util.regex.Pattern;

/** Says why each Slurm setting that Allot lacks is left out, and what to do in its place. */
final class OmittedSettings {
  /** Matched against "key=value" in any case. The first that matches counts. */
  private record Advice(Pattern setting, boolean matters, String text) {}

  private static final List<Advice> TABLE =
      List.of(
          needless(
              "(allowgroups|allocnodes)=all|(oversubscribe|hidden|exclusiveuser|exclusivetopo|lln|reqresv|disablerootjobs|trackwckey)=(no|0)|preemptmode=off"
                  + "|(inactivelimit|waittime|vsizefactor|overtimelimit|resvoverrun|gracetime|usepam|priorityweight\\w+)=0|priorityusageresetperiod=none|(max|def)mem\\w+=(0|unlimited)|maxcpusper\\w+=unlimited"
                  + "|schedulertype=.*backfill|selecttype=.*cons_t?res|selecttypeparameters=cr_(core|cpu)_memory|enforcepartlimits=(yes|all|any)|mpidefault=(none|pmi2|pmix\\w*)|\\w+=",
              "Allot does this unasked"),
          needless(
              "selecttype=.*linear|accountingstorageenforce=.*\\b(all|limits|safe)\\b.*",
              "Allot does this with the settings that were imported"),
          differs(
              "exclusiveuser|exclusivetopo",
              "a node is shared by all users' jobs or by none; set OverSubscribe=EXCLUSIVE, or have jobs give --exclusive"),
          differs(
              "maxcpusper\\w+",
              "a partition limits CPUs only for each node, and only where jobs share nodes; limit a QOS instead"),
          differs(
              "hidden|alternate",
              "every partition is shown, and none passes its jobs on; narrow its access, or route jobs with a submission rule"),
          differs(
              "lln", "jobs go to the fullest node that holds them; steer them with node weights"),
          differs(
              "preemptmode|gracetime|preemptexempttime|preemptparameters",
              "it has no effect with this PreemptType, or no counterpart; see rank.preemption and rank.graceTime"),
          differs(
              "selecttype|selecttypeparameters",
              "CPUs, memory and GPUs are always booked one by one; a job takes whole nodes with --exclusive"),
          differs("schedulertype", "Allot always backfills; give each partition a defaultTime"),
          differs(
              "priority(?!calcperiod)\\w+|fairsharedampeningfactor",
              "this factor or period is not used; see the Policy's weights, and compare the order with \"sprio\""),
          differs(
              "accountingstorageenforce",
              "accounts and their limits are enforced once any exist, such as those of a \"sacctmgr dump\""),
          differs(
              "enforcepartlimits",
              "a job past its partition's limits is always refused; tell users who rely on it waiting"),
          differs(
              "jobsubmitplugins|clifilterplugins|plugstackconfig",
              "plugins are not run; write the site's checks as submission rules"),
          differs(
              "\\w+(prolog|epilog)|(prolog|epilog)(slurmctld)?",
              "only a node's own prologs and epilogs are run, each named in full; give the agent a --prolog or --epilog for each program"),
          differs(
              "corespeccount|cpuspeclist|memspeclimit",
              "this is not set aside for the system; lower the agent's --cpus or --memory by as much"),
          differs(
              "tmpdisk|tmpfs|jobcontainertype|namespacetype",
              "local disk is not booked; mark nodes with a feature, and see the agent's scratch folders"),
          differs(
              "downnodes",
              "a node takes jobs once its agent runs; start none there, or use \"allot nodes drain\""),
          differs(
              "suspend\\w+|resume\\w+|power\\w+|cpufreq\\w+",
              "nodes are not powered up, down or throttled; do that outside Allot"),
          differs(
              "mailprog|maildomain",
              "no program is run for mail; name a mail server in the scheduler's notice settings"),
          new Advice(
              Pattern.compile("(?is)jobrequeue=1"),
              true,
              "a job is requeued if its node is known to be dead, and not if it is only silent; jobs that may run twice give --requeue"),
          needless(
              "x11parameters=.*|prologflags=((alloc|contain),)*x11(,(alloc|contain))*",
              "srun and salloc take --x11 without a setting"),
          new Advice(
              Pattern.compile("(?is)launchparameters=.*use_interactive_step.*"),
              true,
              "salloc opens its shell where it is called; set SALLOC_ON_NODE=1 on the login hosts to have it on the job's first node"),
          differs(
              "jobrequeue|requeueexit\\w*|killonbadexit|waittime|inactivelimit|jobfileappend|mpidefault|mpiparams|propagateprioprocess|cpubind|dependencyparameters",
              "there is no such default for the cluster; jobs that need it give sbatch's or srun's own option"),
          differs(
              "resvoverrun",
              "a job starts in a reservation only if its time limit ends within it; lengthen the reservation"),
          differs("overtimelimit", "jobs end at their limit; lengthen the agent's --kill-grace"),
          differs(
              "max(arraysize|jobcount|jobid|stepcount|taskspernode|nodecount)|firstjobid|vsizefactor|disablerootjobs|trackwckey|usepam|mcs\\w+|burstbuffertype|federationparameters|scronparameters|nodefeaturesplugins|topologyparam|topology",
              "Allot has no such setting; see its own limits and behaviour in docs/reference/compatibility.md"),
          needless(
              "(slurmdtimeout|returntoservice|healthcheck\\w+|unkillablestep\\w+|batchstarttimeout)=.*",
              "the node service has its own timeout, and takes back a node that returns"),
          needless(
              "(node(addr|hostname)|bcast\\w+|port|reason|frontend\\w+|control\\w+|backup\\w+|slurm\\w+|srunportrange|treewidth|routeplugin|\\w+timeout|communicationparameters|keepalivetime|schedulerport)=.*",
              "Allot's services and agents have their own addresses, folders and logs"),
          needless(
              "clustername=.*",
              "the cluster is called "
                  + ThisCluster.NAME
                  + ", and commands take any other name for it with a warning"),
          needless(
              "(auth\\w+|cred\\w+|crypto\\w+|jobcredential\\w+|tls\\w+|hashplugin|cert\\w+)=.*",
              "users and nodes have tokens"),
          needless(
              "(accounting\\w+|defaultstorage\\w+|jobcomp\\w+|jobacct\\w+|acctgather\\w+|extsensors\\w+|statesavelocation|minjobage|maxdbdmsgs|debugflags|logtimeformat|prioritycalcperiod)=.*",
              "jobs and their usage are kept in PostgreSQL"),
          needless(
              "(autodetect|cores|cpus|links|flags|multiplefiles|grestypes)=.*",
              "the agent finds its CPUs and GPUs, or is told of them"),
          needless(
              "(proctracktype|taskplugin\\w*|switch\\w+|launch\\w+|plugindir|cachegroups|groupupdate\\w+|fastschedule|\\w*checkpoint\\w+|completewait|prologflags|epilogmsgtime|schedulertimeslice|corespecplugin|gpufreqdef)=.*",
              "Allot has no plugins to choose or tune"),
          differs(".*", "Allot does not know this setting; check its spelling"));

  private OmittedSettings() {}

  static void report(String key, ConfEntry pair, ImportReport report) {
    String setting = key + "=" + pair.value();
    Advice advice =
        TABLE.stream()
            .filter(one -> one.setting().matcher(setting).matches())
            .findFirst()
            .orElseThrow();
    if (advice.matters()) {
      report.differs(pair.shown(), advice.text());
    } else {
      report.needless(pair.shown(), advice.text());
    }
  }

  private static Advice differs(String keys, String text) {
    return new Advice(Pattern.compile("(?is)(" + keys + ")=.*"), true, text);
  }

  private static Advice needless(String settings, String text) {
    return new Advice(Pattern.compile("(?is)" + settings), false, text);
  }
}
