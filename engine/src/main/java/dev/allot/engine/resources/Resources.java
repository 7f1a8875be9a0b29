package dev.allot.engine.resources;

import java.util.Arrays;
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

  public static final Resources NONE = new Resources(new String[0], new long[0]);

  // Sorted by name, with no zeros. Vectors have a handful of entries, so scans beat hashing.
  private final String[] names;
  private final long[] amounts;

  private Resources(String[] names, long[] amounts) {
    this.names = names;
    this.amounts = amounts;
  }

  public static Resources of(long cpus, long memoryMib) {
    return NONE.plus(CPU, cpus).plus(MEMORY, memoryMib);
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
    return combine(new Resources(new String[] {name}, new long[] {amount}), 1);
  }

  public Resources plus(Resources other) {
    return combine(other, 1);
  }

  public Resources minus(Resources other) {
    return combine(other, -1);
  }

  /** Whether this has at least as much of everything as the other. */
  public boolean covers(Resources other) {
    for (int i = 0; i < other.names.length; i++) {
      if (get(other.names[i]) < other.amounts[i]) {
        return false;
      }
    }
    return true;
  }

  /** Visits the quantities by name. */
  public void forEach(ObjLongConsumer<String> visitor) {
    for (int i = 0; i < names.length; i++) {
      visitor.accept(names[i], amounts[i]);
    }
  }

  private Resources combine(Resources other, int sign) {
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
    return other instanceof Resources that
        && Arrays.equals(names, that.names)
        && Arrays.equals(amounts, that.amounts);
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
