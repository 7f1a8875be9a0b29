package dev.allot.cli.allot;

import com.google.protobuf.FieldMask;
import dev.allot.api.v1.GpuRequest;
import dev.allot.api.v1.GpuScope;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.ResourceRequest;
import dev.allot.cli.client.Jobs;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.values.Counts;
import dev.allot.slurm.values.Memory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Change jobs that have not ended.",
      "Partition, account and resources change only while a job is pending."
    },
    footer = {
      "  allot update 42 --time 4:00:00",
      "  allot update 42 43 --partition long --mem 16G"
    })
final class UpdateCommand extends ControlCommand {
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
      description = "The limit: MINUTES, HH:MM:SS, DAYS-HH:MM or UNLIMITED.")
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
      paramLabel = "N",
      description = "The number of nodes.")
  @Nullable Integer nodes;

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
  @Nullable String gpus;

  @Option(names = "--exclusive", negatable = true, description = "Whether to take whole nodes.")
  @Nullable Boolean exclusive;

  @Override
  Job act(Jobs jobs, String id) {
    if (memory != null && memoryPerCpu != null) {
      throw new SyntaxException("--mem and --mem-per-cpu are mutually exclusive; remove one");
    }
    Job.Builder job = Job.newBuilder().setId(id);
    ResourceRequest.Builder resources = job.getResourcesBuilder();
    FieldMask mask =
        new Changes()
            .set("name", name, job::setName)
            .set("comment", comment, job::setComment)
            .limit("time_limit", time, job::setTimeLimit)
            .set("partition", partition, job::setPartition)
            .set("account", account, job::setAccount)
            .set("resources.nodes", nodes, resources::setNodes)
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
            .set("resources.gpus", gpus, text -> resources.setGpus(gpusPerNode(text)))
            .set("resources.exclusive", exclusive, resources::setExclusive)
            .mask();
    return jobs.update(job.build(), mask);
  }

  private static GpuRequest gpusPerNode(String text) {
    int colon = text.lastIndexOf(':');
    return GpuRequest.newBuilder()
        .setPer(GpuScope.GPU_SCOPE_NODE)
        .setType(text.substring(0, Math.max(0, colon)))
        .setCount(Counts.parse(text.substring(colon + 1), 0))
        .build();
  }
}
