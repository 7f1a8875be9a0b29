package dev.allot.slurm.submit.tasks;

import dev.allot.slurm.RefusalException;
import dev.allot.slurm.submit.steps.StepOptions;
import dev.allot.slurm.values.BindSpec;
import dev.allot.slurm.values.Distribution;
import dev.allot.slurm.values.Masks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses the hardware threads of each of a step's tasks on one node. */
final class CpuBinding {
  private final World.Member member;
  private final StepOptions.Binding binding;
  private final int tasks;
  private final int each;

  /** The CPUs on which the step may run. */
  private final List<NodeDevices.Cpu> usable;

  private CpuBinding(World.Member member, List<NodeDevices.Cpu> slots) {
    this.member = member;
    binding = member.step().options().binding();
    tasks = member.ranks().size();
    each = member.step().layout().cpusPerTask();
    usable =
        member.part().cpus().stream()
            .filter(slot -> slot < slots.size())
            .mapToObj(slots::get)
            .toList();
  }

  /** The threads of each task. None if the tasks share all of the step's. */
  static List<BitSet> of(World.Member member, List<NodeDevices.Cpu> slots) {
    return new CpuBinding(member, slots).masks();
  }

  private List<BitSet> masks() {
    BindSpec spec = binding.cpus();
    // As in Slurm, tasks are bound unasked only where several of them use up the step's CPUs.
    if (usable.isEmpty()
        || spec.type().equals("none")
        || (spec.type().isEmpty() && (tasks == 1 || (long) tasks * each != usable.size()))) {
      return List.of();
    }
    return switch (spec.type()) {
      case "map_cpu", "mask_cpu" -> listed(spec::choice);
      case "map_ldom", "mask_ldom" ->
          listed(
              local ->
                  threads(usable.stream().filter(cpu -> spec.choice(local).get(cpu.numaNode()))));
      case "rank" -> {
        int[] all = threads(usable.stream()).stream().toArray();
        yield listed(local -> Masks.of(IntStream.of(all[local % all.length])));
      }
      case "rank_ldom" -> {
        int[] domains = usable.stream().mapToInt(NodeDevices.Cpu::numaNode).distinct().toArray();
        yield listed(
            local ->
                threads(
                    usable.stream()
                        .filter(cpu -> cpu.numaNode() == domains[local % domains.length])));
      }
      case "sockets" -> widened(NodeDevices.Cpu::socket);
      case "ldoms" -> widened(NodeDevices.Cpu::numaNode);
      case "cores" -> widened(CpuBinding::core);
      default -> widened(cpu -> cpu);
    };
  }

  private List<BitSet> listed(IntFunction<BitSet> choice) {
    BitSet all =
        Masks.of(usable.stream().flatMap(cpu -> cpu.threads().stream()).mapToInt(id -> id));
    List<BitSet> masks = IntStream.range(0, tasks).mapToObj(choice).toList();
    for (BitSet mask : masks) {
      mask.and(all);
      if (mask.isEmpty()) {
        throw new RefusalException(
            "%s: CPU binding outside of job step allocation, allocated CPUs are: 0x%s; choose among those"
                .formatted(member.node(), Masks.format(all).toUpperCase(Locale.ROOT)));
      }
    }
    return masks;
  }

  /** Each task has all the usable CPUs of the domains in which it has been dealt one. */
  private <D> List<BitSet> widened(Function<NodeDevices.Cpu, D> domain) {
    Map<D, List<NodeDevices.Cpu>> domains = usable.stream().collect(Collectors.groupingBy(domain));
    return dealt().stream()
        .map(
            own ->
                threads(
                    own.stream()
                        .map(domain)
                        .distinct()
                        .flatMap(one -> domains.getOrDefault(one, List.of()).stream())))
        .toList();
  }

  private BitSet threads(Stream<NodeDevices.Cpu> cpus) {
    return Masks.of(
        cpus.flatMap(
                cpu -> cpu.threads().stream().limit(binding.oneThread() ? 1 : Integer.MAX_VALUE))
            .mapToInt(id -> id));
  }

  /** The CPUs of each task. When they have all been dealt, they are dealt again. */
  private List<List<NodeDevices.Cpu>> dealt() {
    Distribution.Order order = member.step().layout().distribution().sockets();
    List<List<NodeDevices.Cpu>> dealt = new ArrayList<>();
    List<Deque<NodeDevices.Cpu>> sockets = List.of();
    int turn = 0;
    for (int local = 0; local < tasks; local++) {
      List<NodeDevices.Cpu> own = new ArrayList<>();
      while (own.size() < Math.min(each, usable.size())) {
        if (sockets.stream().allMatch(Deque::isEmpty)) {
          sockets = bySocket();
        }
        while (sockets.get(turn % sockets.size()).isEmpty()) {
          turn++;
        }
        own.add(sockets.get(turn % sockets.size()).removeFirst());
        turn += order == Distribution.Order.FCYCLIC ? 1 : 0;
      }
      turn += order == Distribution.Order.BLOCK || order == Distribution.Order.FCYCLIC ? 0 : 1;
      dealt.add(own);
    }
    return dealt;
  }

  /** Where CPUs are threads and there are cores enough, no two tasks need share a core. */
  private List<Deque<NodeDevices.Cpu>> bySocket() {
    Map<List<Integer>, NodeDevices.Cpu> firsts = new LinkedHashMap<>();
    usable.forEach(cpu -> firsts.putIfAbsent(core(cpu), cpu));
    boolean spreads =
        (long) tasks * each <= firsts.size()
            && (binding.oneThread() || !binding.cpus().type().equals("threads"))
            && member.step().layout().distribution().cores() != Distribution.Order.BLOCK;
    Map<Integer, Deque<NodeDevices.Cpu>> sockets = new TreeMap<>();
    (spreads ? firsts.values() : usable)
        .forEach(cpu -> sockets.computeIfAbsent(cpu.socket(), _ -> new ArrayDeque<>()).add(cpu));
    return List.copyOf(sockets.values());
  }

  private static List<Integer> core(NodeDevices.Cpu cpu) {
    return List.of(cpu.socket(), cpu.numaNode(), cpu.core());
  }
}
