package dev.allot.cli.allot.jobs;

import com.google.protobuf.FieldMask;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.cli.allot.parsing.ChangedFields;
import dev.allot.cli.allot.parsing.SbatchStyleCommand;
import dev.allot.cli.shell.Shell;
import dev.allot.client.JobsClient;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.DateTimes;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Memory;
import dev.allot.slurm.values.NodeRange;
import dev.allot.slurm.values.SwitchSpec;
import dev.allot.slurm.values.TimeSpans;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Change jobs that have not ended.",
      "Only name, comment and time limit change once a job has started. An empty value clears a field."
    },
    footer = {
      "  allot update 42 --time 4:00:00",
      "  allot update 42 43 --partition long --mem 16G"
    })
public final class UpdateCommand extends ControlCommand {
  @Option(
      names = {"-J", "--name"},
      paramLabel = "NAME",
      description = "The job's name.")
  @Nullable String name;

  @Option(names = "--comment", paramLabel = "TEXT", description = "A note kept with the job.")
  @Nullable String comment;

  @Option(
      names = {"-t", "--time"},
      paramLabel = "TIME",
      description = "The limit: 90m, 2h, 7d, MINUTES, HH:MM:SS, DAYS-HH:MM or UNLIMITED.")
  @Nullable String time;

  @Option(
      names = {"-p", "--partition"},
      paramLabel = "NAME",
      description = "The partition to run in.")
  @Nullable String partition;

  @Option(
      names = {"-A", "--account"},
      paramLabel = "NAME",
      description = "The account to charge.")
  @Nullable String account;

  @Option(
      names = {"-N", "--nodes"},
      paramLabel = "MIN[-MAX]",
      description = "The number of nodes.")
  @Nullable String nodes;

  @Option(
      names = {"-n", "--ntasks"},
      paramLabel = "N",
      description = "The number of tasks.")
  @Nullable Integer tasks;

  @Option(names = "--ntasks-per-node", paramLabel = "N", description = "Tasks on each node.")
  @Nullable Integer tasksPerNode;

  @Option(
      names = {"-c", "--cpus-per-task"},
      paramLabel = "N",
      description = "CPUs for each task.")
  @Nullable Integer cpusPerTask;

  @Option(names = "--mem", paramLabel = "SIZE", description = "Memory on each node, such as 4G.")
  @Nullable String memory;

  @Option(names = "--mem-per-cpu", paramLabel = "SIZE", description = "Memory for each CPU.")
  @Nullable String memoryPerCpu;

  @Option(names = "--gpus-per-node", paramLabel = "[TYPE:]N", description = "GPUs on each node.")
  @Nullable String gpusPerNode;

  @Option(names = "--gpus-per-task", paramLabel = "[TYPE:]N", description = "GPUs for each task.")
  @Nullable String gpusPerTask;

  @Option(
      names = {"-G", "--gpus"},
      paramLabel = "[TYPE:]N",
      description = "GPUs in all.")
  @Nullable String gpusInAll;

  @Option(names = "--exclusive", negatable = true, description = "Whether to take whole nodes.")
  @Nullable Boolean exclusive;

  @Option(
      names = {"-C", "--constraint"},
      paramLabel = "FEATURES",
      description = "What its nodes must have.")
  @Nullable String constraint;

  @Option(
      names = {"-w", "--nodelist"},
      paramLabel = "HOSTS",
      description = "Nodes that it must have.")
  @Nullable String nodeList;

  @Option(
      names = {"-x", "--exclude"},
      paramLabel = "HOSTS",
      description = "Nodes that it must not have.")
  @Nullable String excluded;

  @Option(
      names = {"-L", "--licenses"},
      paramLabel = "LIST",
      description = "Licences, such as matlab:2.")
  @Nullable String licences;

  @Option(names = "--switches", paramLabel = "N[@TIME]", description = "The most leaf switches.")
  @Nullable String switches;

  @Option(
      names = {"-q", "--qos"},
      paramLabel = "NAME",
      description = "The quality of service.")
  @Nullable String qos;

  @Option(names = "--reservation", paramLabel = "NAME", description = "The reservation to run in.")
  @Nullable String reservation;

  @Option(names = "--nice", paramLabel = "N", description = "Points off its priority.")
  @Nullable Integer nice;

  @Option(
      names = {"-b", "--begin"},
      paramLabel = "TIME",
      description = "Start no sooner.")
  @Nullable String begin;

  @Option(
      names = "--deadline",
      paramLabel = "TIME",
      description = "Start only if it can end by then.")
  @Nullable String deadline;

  @Option(
      names = "--time-min",
      paramLabel = "TIME",
      description = "The least that the limit may be cut to.")
  @Nullable String minTime;

  @Option(
      names = {"-d", "--dependency"},
      paramLabel = "LIST",
      description = "What it waits for.")
  @Nullable String dependency;

  @Option(
      names = "--throttle",
      paramLabel = "N",
      description = "How many tasks of an array may run at once; 0 is any number.")
  @Nullable Integer throttle;

  private ZonedDateTime now = Instant.EPOCH.atZone(ZoneOffset.UTC);

  @Override
  public int run(Shell shell) {
    now = shell.now();
    return super.run(shell);
  }

  @Override
  Job act(JobsClient jobs, String id) {
    if (memory != null && memoryPerCpu != null) {
      throw new SyntaxException("--mem and --mem-per-cpu are mutually exclusive; remove one");
    }
    if (Stream.of(gpusInAll, gpusPerNode, gpusPerTask).filter(Objects::nonNull).count() > 1) {
      throw new SyntaxException(
          "--gpus, --gpus-per-node and --gpus-per-task are mutually exclusive; keep one");
    }
    Job.Builder job = Job.newBuilder().setId(id);
    ResourceRequest.Builder resources = job.getResourcesBuilder();
    FieldMask mask =
        new ChangedFields()
            .set("name", name, job::setName)
            .set("comment", comment, job::setComment)
            .limit("time_limit", time, job::setTimeLimit)
            .set("partition", partition, job::setPartition)
            .set("account", account, job::setAccount)
            .set("qos", qos, job::setQos)
            .set("reservation", reservation, job::setReservation)
            .set("nice", nice, job::setNice)
            .text("begin_time", begin, text -> job.setBeginTime(moment(text)))
            .text("deadline", deadline, text -> job.setDeadline(moment(text)))
            .text(
                "min_time",
                minTime,
                text -> job.setMinTime(TimeSpans.message(TimeSpans.parseLimitWithUnits(text))))
            .set("dependency", dependency, job::setDependency)
            .set("array.throttle", throttle, most -> job.getArrayBuilder().setThrottle(most))
            .set("resources.nodes", nodes, text -> NodeRange.parse(text).setOn(resources))
            .along("resources.max_nodes", nodes)
            .text("resources.constraint", constraint, resources::setConstraint)
            .text("resources.node_list", nodeList, resources::setNodeList)
            .text("resources.excluded_nodes", excluded, resources::setExcludedNodes)
            .text(
                "resources.licences",
                licences,
                text -> resources.putAllLicences(Licences.parse(text)))
            .text(
                "resources.switches",
                switches,
                text -> SwitchSpec.parse(SbatchStyleCommand.withoutUnit(text)).setOn(resources))
            .along("resources.switch_wait", switches)
            .set("resources.tasks", tasks, resources::setTasks)
            .set("resources.tasks_per_node", tasksPerNode, resources::setTasksPerNode)
            .set("resources.cpus_per_task", cpusPerTask, resources::setCpusPerTask)
            .set(
                "resources.memory_per_node_mib",
                memory,
                size -> resources.setMemoryPerNodeMib(Memory.parseMib(size)))
            .set(
                "resources.memory_per_cpu_mib",
                memoryPerCpu,
                size -> resources.setMemoryPerCpuMib(Memory.parseMib(size)))
            .set(
                "resources.gpus",
                gpusPerNode,
                text -> resources.setGpus(gpus(GpuScope.GPU_SCOPE_NODE, text)))
            .set(
                "resources.gpus",
                gpusPerTask,
                text -> resources.setGpus(gpus(GpuScope.GPU_SCOPE_TASK, text)))
            .set(
                "resources.gpus",
                gpusInAll,
                text -> resources.setGpus(gpus(GpuScope.GPU_SCOPE_JOB, text)))
            .set("resources.exclusive", exclusive, resources::setExclusive)
            .mask();
    return jobs.update(job.build(), mask.getPathsList());
  }

  private com.google.protobuf.Timestamp moment(String text) {
    return DateTimes.timestamp(DateTimes.parseAhead(text, now));
  }

  private static GpuRequest gpus(GpuScope per, String text) {
    int colon = text.lastIndexOf(':');
    return GpuRequest.newBuilder()
        .setPer(per)
        .setType(text.substring(0, Math.max(0, colon)))
        .setCount(Counts.parse(text.substring(colon + 1), 0))
        .build();
  }
}
