package dev.allot.engine.model.resources;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** An immutable vector of named quantities. A name that is absent has the amount 0. */
public final class Resources {
  public static final String CPU = "cpu";

  /** In MiB. */
  public static final String MEMORY = "memory";

  /** All GPUs, whatever their type. A GPU of a stated type also counts under {@link #gpu}. */
  public static final String GPU = "gpu";

  /**
   * Before the name of a generic resource. One of a stated type counts both with and without it.
   */
  public static final String GENERIC = "gres:";

  /** A node that has this takes only so many runs, as Kubernetes takes only so many pods. */
  public static final String RUNS = "runs";

  /** Of memory, in MB/s. */
  public static final String BANDWIDTH = "bandwidth";

  /** Of the last-level cache. */
  public static final String WAYS = "cache_ways";

  public static final Resources NONE = new Resources(new String[0], new long[0]);

  // Sorted by name, with no zeros. Vectors have a handful of entries, so scans beat hashing.
  private final String[] names;
  private final long[] amounts;

  private Resources(String[] names, long[] amounts) {
    this.names = names;
    this.amounts = amounts;
  }

  public static Resources of(long cpus, long memoryMib) {
    return of(new String[] {CPU, MEMORY}, new long[] {cpus, memoryMib});
  }

  /** The names must be sorted. */
  public static Resources of(String[] names, long[] amounts) {
    int size = 0;
    for (long amount : amounts) {
      size += amount == 0 ? 0 : 1;
    }
    String[] keptNames = new String[size];
    long[] kept = new long[size];
    for (int i = amounts.length - 1; i >= 0; i--) {
      if (amounts[i] != 0) {
        size--;
        keptNames[size] = names[i];
        kept[size] = amounts[i];
      }
    }
    return new Resources(keptNames, kept);
  }

  public boolean isEmpty() {
    return names.length == 0;
  }

  /** The first name of which the other has more than this. */
  public Optional<String> firstLack(Resources other) {
    for (int i = 0; i < other.names.length; i++) {
      if (get(other.names[i]) < other.amounts[i]) {
        return Optional.of(other.names[i]);
      }
    }
    return Optional.empty();
  }

  /** The sum of all whose names begin so. */
  public long sumOf(String prefix) {
    long sum = 0;
    for (int i = 0; i < names.length; i++) {
      sum += names[i].startsWith(prefix) ? amounts[i] : 0;
    }
    return sum;
  }

  /** Only those whose names begin so. */
  public Resources only(String prefix) {
    long[] kept = new long[names.length];
    Arrays.setAll(kept, i -> names[i].startsWith(prefix) ? amounts[i] : 0);
    return isEmpty() ? this : of(names, kept);
  }

  public List<String> names() {
    return List.of(names);
  }

  /** The name under which GPUs of a type are counted; an empty type means any. */
  public static String gpu(String type) {
    return type.isEmpty() ? GPU : GPU + ":" + type;
  }

  public long get(String name) {
    for (int i = 0; i < names.length; i++) {
      if (names[i].equals(name)) {
        return amounts[i];
      }
    }
    return 0;
  }

  public Resources plus(String name, long amount) {
    return amount == 0 ? this : plus(new Resources(new String[] {name}, new long[] {amount}));
  }

  public Resources plus(Resources other) {
    return combine(other, 1);
  }

  public Resources minus(Resources other) {
    return combine(other, -1);
  }

  /** Whether this has at least as much of everything as the other. */
  public boolean covers(Resources other) {
    return firstLack(other).isEmpty();
  }

  /** Visits the quantities by name. */
  public void forEach(ObjLongConsumer<String> visitor) {
    for (int i = 0; i < names.length; i++) {
      visitor.accept(names[i], amounts[i]);
    }
  }

  private Resources combine(Resources other, int sign) {
    if (other.isEmpty() || (isEmpty() && sign > 0)) {
      return other.isEmpty() ? this : other;
    }
    String[] sumNames = new String[names.length + other.names.length];
    long[] sums = new long[sumNames.length];
    int size = 0;
    int mine = 0;
    int theirs = 0;
    while (mine < names.length || theirs < other.names.length) {
      int order =
          mine == names.length
              ? 1
              : theirs == other.names.length ? -1 : names[mine].compareTo(other.names[theirs]);
      sumNames[size] = order <= 0 ? names[mine] : other.names[theirs];
      sums[size] = order <= 0 ? amounts[mine++] : 0;
      sums[size] += order >= 0 ? sign * other.amounts[theirs++] : 0;
      if (sums[size] != 0) {
        size++;
      }
    }
    return new Resources(Arrays.copyOf(sumNames, size), Arrays.copyOf(sums, size));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Resources that
            && Arrays.equals(names, that.names)
            && Arrays.equals(amounts, that.amounts));
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(names) + Arrays.hashCode(amounts);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",");
    forEach((name, amount) -> text.add(name + "=" + amount));
    return text.toString();
  }
}
