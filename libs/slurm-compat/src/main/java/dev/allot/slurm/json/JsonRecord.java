package dev.allot.slurm.json;

import com.google.protobuf.Timestamp;
import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One object of Slurm's JSON, whose members keep the order in which they were set. */
public final class JsonRecord {
  private final Map<String, Object> members = new LinkedHashMap<>();

  /**
   * Sets a text, a number, a truth value, a record or a list of such. Dots in the path nest
   * objects.
   */
  @SuppressWarnings("unchecked") // Only this method puts maps on a path.
  public JsonRecord set(String path, Object value) {
    Map<String, Object> parent = members;
    int from = 0;
    for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', from)) {
      parent =
          (Map<String, Object>)
              parent.computeIfAbsent(path.substring(from, dot), _ -> new LinkedHashMap<>());
      from = dot + 1;
    }
    parent.put(path.substring(from), plain(value));
    return this;
  }

  /** Sets a number that may be absent, which Slurm wraps in an object that says so. */
  public JsonRecord number(String path, boolean present, Number value) {
    return wrapped(path, present, false, present ? value : 0);
  }

  public JsonRecord number(String path, Number value) {
    return number(path, true, value);
  }

  /** The same for a limit, which is infinite when it is absent. */
  public JsonRecord limit(String path, boolean present, long value) {
    return wrapped(path, present, !present, present ? value : 0);
  }

  /** Slurm gives a time that has not come as 0. */
  public JsonRecord time(String path, Timestamp time) {
    return number(path, time.getSeconds());
  }

  private JsonRecord wrapped(String path, boolean present, boolean infinite, Number value) {
    return set(
        path, new JsonRecord().set("set", present).set("infinite", infinite).set("number", value));
  }

  Map<String, Object> members() {
    return members;
  }

  /** A list is converted as it is read, so a long one is never in memory as JSON. */
  private static Object plain(Object value) {
    return switch (value) {
      case JsonRecord record -> record.members;
      case List<?> items -> lazily(items, JsonRecord::plain);
      default -> value;
    };
  }

  public static <T> List<Object> lazily(List<T> items, Function<? super T, ?> convert) {
    return new AbstractList<>() {
      @Override
      public Object get(int index) {
        return convert.apply(items.get(index));
      }

      @Override
      public int size() {
        return items.size();
      }
    };
  }
}
