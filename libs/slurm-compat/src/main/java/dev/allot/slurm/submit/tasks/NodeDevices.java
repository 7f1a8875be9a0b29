package dev.allot.slurm.submit.tasks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a node tells srun of the job's share of it.
 *
 * @param variables those that it sets for every task
 * @param cpus by slot; none if it does not bind jobs
 * @param gpus by slot
 * @param deniesGpus whether a step cannot open the GPUs that it does not hold
 * @param hasPmix whether it has the PMIx library
 * @param apptainer the path of that program, or empty
 */
public record NodeDevices(
    Map<String, String> variables,
    List<Cpu> cpus,
    List<Gpu> gpus,
    boolean deniesGpus,
    boolean hasPmix,
    String apptainer) {
  /** One of the job's CPUs, which is a core or one thread of it. */
  public record Cpu(int socket, int numaNode, int core, List<Integer> threads) {
    String text() {
      return socket
          + ":"
          + numaNode
          + ":"
          + core
          + ":"
          + threads.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    static Cpu parse(String text) {
      String[] parts = text.split(":", 4);
      return new Cpu(
          Integer.parseInt(parts[0]),
          Integer.parseInt(parts[1]),
          Integer.parseInt(parts[2]),
          Stream.of(parts[3].split(",", -1)).map(Integer::valueOf).toList());
    }
  }

  /**
   * One of the job's GPUs.
   *
   * @param variable the one that its driver reads
   * @param device its place among the devices of that driver, of which slices share one
   * @param numaNode -1 if it is not known
   * @param id what the variable calls it while all of the job's can be opened
   */
  public record Gpu(String variable, int device, int numaNode, String id) {
    String text() {
      return variable + ":" + device + ":" + numaNode + ":" + id;
    }

    static Gpu parse(String text) {
      String[] parts = text.split(":", 4);
      return new Gpu(parts[0], Integer.parseInt(parts[1]), Integer.parseInt(parts[2]), parts[3]);
    }
  }

  /** All but the variables as "key=value", which the node passes on unread. */
  public List<String> fields() {
    List<String> fields = new ArrayList<>();
    cpus.forEach(cpu -> fields.add("cpu=" + cpu.text()));
    gpus.forEach(gpu -> fields.add("gpu=" + gpu.text()));
    fields.addAll(
        List.of("denies_gpus=" + deniesGpus, "pmix=" + hasPmix, "apptainer=" + apptainer));
    return fields;
  }

  /**
   * Reads those fields, and one "env" for each variable. The function gives the values of a key.
   */
  public static NodeDevices parse(Function<String, List<String>> values) {
    Map<String, String> variables = new HashMap<>();
    values.apply("env").stream()
        .map(entry -> entry.split("=", 2))
        .forEach(entry -> variables.put(entry[0], entry[1]));
    return new NodeDevices(
        variables,
        values.apply("cpu").stream().map(Cpu::parse).toList(),
        values.apply("gpu").stream().map(Gpu::parse).toList(),
        values.apply("denies_gpus").contains("true"),
        values.apply("pmix").contains("true"),
        String.join("", values.apply("apptainer")));
  }
}
