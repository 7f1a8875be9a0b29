package dev.allot.slurm.values;

import dev.allot.slurm.SyntaxException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The value of --cpu-bind or --gpu-bind.
 *
 * @param type such as "cores" or "map_gpu"; empty if only verbosity was given
 * @param choices for a map or a mask, what each task on a node gets, used again from the start
 * @param count for per_task and single, the number after the colon
 * @param list the choices as they were written
 */
public record BindSpec(String type, List<BitSet> choices, int count, boolean verbose, String list) {
  public static final BindSpec UNSET = new BindSpec("", List.of(), 0, false, "");

  private static final int MAX_CHOICES = 65_536;
  private static final int MAX_INDEX = 65_535;
  private static final Pattern CHOICE =
      Pattern.compile("(0x)?(\\p{XDigit}{1,4096})(?:\\*(\\d{1,9}))?");
  private static final Map<String, String> CPU_TYPES =
      Map.ofEntries(
          Map.entry("no", "none"),
          Map.entry("none", "none"),
          Map.entry("rank", "rank"),
          Map.entry("rank_ldom", "rank_ldom"),
          Map.entry("thread", "threads"),
          Map.entry("threads", "threads"),
          Map.entry("core", "cores"),
          Map.entry("cores", "cores"),
          Map.entry("socket", "sockets"),
          Map.entry("sockets", "sockets"),
          Map.entry("ldom", "ldoms"),
          Map.entry("ldoms", "ldoms"),
          Map.entry("map_cpu", "map_cpu"),
          Map.entry("mask_cpu", "mask_cpu"),
          Map.entry("map_ldom", "map_ldom"),
          Map.entry("mask_ldom", "mask_ldom"));
  private static final Map<String, String> GPU_TYPES =
      Stream.of("none", "closest", "single", "per_task", "map_gpu", "mask_gpu")
          .collect(Collectors.toMap(type -> type, type -> type));

  public static BindSpec ofCpus(String text) {
    return parse(
        text, CPU_TYPES, "none, threads, cores, sockets, ldoms, map_cpu:0,2 or mask_cpu:0x3,0xc");
  }

  public static BindSpec ofGpus(String text) {
    return parse(
        text, GPU_TYPES, "none, closest, single:N, per_task:N, map_gpu:0,1 or mask_gpu:0x3,0xc");
  }

  public static BindSpec of(String type, int count) {
    return new BindSpec(type, List.of(), count, false, "");
  }

  private static BindSpec parse(String text, Map<String, String> types, String advice) {
    String type = "";
    boolean verbose = false;
    List<String> items = new ArrayList<>();
    for (String word : text.toLowerCase(Locale.ROOT).split(",", -1)) {
      String[] parts = word.split("[:=]", 2);
      if (word.matches("v|verbose|q|quiet")) {
        verbose = word.startsWith("v");
      } else if (types.containsKey(parts[0])) {
        type = types.get(parts[0]);
        items = new ArrayList<>(List.of(parts).subList(1, parts.length));
      } else {
        items.add(word);
      }
    }
    boolean listed = type.matches("(map|mask)_.*");
    boolean counted = type.matches("single|per_task");
    if (listed
        ? items.isEmpty() || !items.stream().allMatch(CHOICE.asMatchPredicate())
        : items.size() != (counted ? 1 : 0)) {
      throw new SyntaxException("cannot read " + SyntaxException.quote(text) + "; write " + advice);
    }
    return new BindSpec(
        type,
        listed ? choices(items, type.startsWith("mask")) : List.of(),
        counted ? Counts.parse(items.getFirst(), 1) : 0,
        verbose,
        listed ? String.join(",", items) : "");
  }

  private static List<BitSet> choices(List<String> items, boolean masks) {
    List<BitSet> choices = new ArrayList<>();
    for (String item : items) {
      MatchResult parts = CHOICE.matcher(item).results().findFirst().orElseThrow();
      BitSet choice = new BitSet();
      if (masks) {
        choice = Masks.parse(parts.group(2));
      } else {
        choice.set(index(parts.group(2), parts.group(1) == null ? 10 : 16));
      }
      int times = parts.group(3) == null ? 1 : Counts.parse(parts.group(3), 1);
      if (choice.isEmpty() || times > MAX_CHOICES - choices.size()) {
        throw new SyntaxException("give at most 65,536 choices, and no empty mask");
      }
      choices.addAll(Collections.nCopies(times, choice));
    }
    return choices;
  }

  private static int index(String digits, int radix) {
    if (digits.length() > 5
        || (radix == 10 && !digits.matches("\\d+"))
        || Integer.parseInt(digits, radix) > MAX_INDEX) {
      throw new SyntaxException(
          SyntaxException.quote(digits) + " is not a number from 0 to 65,535");
    }
    return Integer.parseInt(digits, radix);
  }

  /** What a map or a mask gives the task with this index on its node. */
  public BitSet choice(int local) {
    return (BitSet) choices.get(local % choices.size()).clone();
  }
}
