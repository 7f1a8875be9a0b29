package dev.allot.cli.allot.profiles;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.allot.api.v1.CachePoint;
import dev.allot.api.v1.Profile;
import dev.allot.client.apply.YamlReader;
import dev.allot.slurm.SyntaxException;
import java.math.BigDecimal;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads profiles in the format of "allot profile show", or of the Spread-n-Share prototype. */
public final class ProfileFiles {
  private static final Pattern PROTOTYPE = Pattern.compile("\"prog\"\\s*:");
  private static final Pattern COUNTED = Pattern.compile(".*-([1-9]\\d{0,8})");

  private ProfileFiles() {}

  /** What the prototype's lines leave out. With tasks of 0, a name such as mg-16 tells them. */
  public record Size(int tasks, int cpusPerTask, int cpusPerNode) {}

  public static boolean isPrototypes(String text) {
    return PROTOTYPE.matcher(text).find();
  }

  public static List<Profile> own(String text, String file, ZonedDateTime now) {
    // JSON may be indented with tabs, which YAML may not.
    String yaml =
        text.replace("\uFEFF", "").stripLeading().startsWith("{") ? text.replace('\t', ' ') : text;
    return YamlReader.messages(yaml, file, now, "profiles", Profile::newBuilder).stream()
        .map(Profile.Builder::build)
        .toList();
  }

  /** As in the prototype, only the first line of a program and scale counts. */
  public static List<Profile> prototypes(
      String text, String file, Size size, Consumer<String> warnings) {
    Map<String, Profile.Builder> profiles = new LinkedHashMap<>();
    List<String> lines = text.lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String place = file + ":" + (i + 1) + ": ";
      try {
        JsonElement line = JsonParser.parseString(lines.get(i));
        if (!line.isJsonNull() && !add(line, profiles, size)) {
          warnings.accept(place + "left out, as an earlier line has the same program and scale");
        }
      } catch (JsonParseException e) {
        throw new SyntaxException(place + "this is not JSON; write one whole object on each line");
      } catch (SyntaxException e) {
        throw new SyntaxException(place + e.getMessage());
      }
    }
    return profiles.values().stream().map(Profile.Builder::build).toList();
  }

  private static boolean add(JsonElement line, Map<String, Profile.Builder> profiles, Size size) {
    if (!(field(line, "prog") instanceof JsonPrimitive name)) {
      throw new SyntaxException("\"prog\" is not a name; give that of the program's jobs");
    }
    double scale = number(field(line, "scale"), "scale");
    if (!List.of(1.0, 2.0, 4.0, 8.0).contains(scale)) {
      throw new SyntaxException("\"scale\" is " + field(line, "scale") + "; give 1, 2, 4 or 8");
    }
    Profile.Builder profile =
        profiles.computeIfAbsent(
            name.getAsString(),
            program ->
                Profile.newBuilder()
                    .setProgram(program)
                    .setTasks(tasks(program, size))
                    .setCpusPerTask(size.cpusPerTask()));
    if (profile.getScalesList().stream().anyMatch(one -> one.getScale() == (int) scale)) {
      return false;
    }
    JsonElement value = field(line, "value");
    int compact =
        Math.ceilDiv(profile.getTasks(), Math.max(1, size.cpusPerNode() / size.cpusPerTask()));
    profile
        .addScalesBuilder()
        .setScale((int) scale)
        .setNodes((int) (compact * scale))
        .setSeconds(number(field(value, "time"), "time"))
        .setRuns(1)
        .addAllPoints(points(curve(value, "ipcs"), curve(value, "mbws")));
    return true;
  }

  private static int tasks(String program, Size size) {
    if (size.tasks() > 0) {
      return size.tasks();
    }
    Matcher counted = COUNTED.matcher(program);
    if (!counted.matches()) {
      throw new SyntaxException(
          SyntaxException.quote(program)
              + " does not end in its count of tasks, as mg-16 does; give --ntasks");
    }
    return Integer.parseInt(counted.group(1));
  }

  /** A point for each count of ways at which all that is measured at all is known. */
  private static List<CachePoint> points(
      SortedMap<Integer, Double> speeds, SortedMap<Integer, Double> gigabytes) {
    List<CachePoint> points =
        (speeds.isEmpty() ? gigabytes : speeds)
            .keySet().stream()
                .filter(ways -> gigabytes.isEmpty() || gigabytes.containsKey(ways))
                .map(
                    ways ->
                        CachePoint.newBuilder()
                            .setWays(ways)
                            .setSpeed(speeds.getOrDefault(ways, 0.0))
                            .setBandwidthMb(Math.round(1000 * gigabytes.getOrDefault(ways, 0.0)))
                            .build())
                .toList();
    if (points.isEmpty() && !speeds.isEmpty()) {
      throw new SyntaxException(
          "\"ipcs\" and \"mbws\" are known at different ways; index both by ways, from 0");
    }
    return points;
  }

  /** The known values by ways. */
  private static SortedMap<Integer, Double> curve(JsonElement value, String name) {
    if (!(field(value, name) instanceof JsonArray array)) {
      throw new SyntaxException("\"" + name + "\" is not a list; write [] if nothing is known");
    }
    SortedMap<Integer, Double> known = new TreeMap<>();
    for (int ways = 1; ways < array.size(); ways++) {
      double number = number(array.get(ways), name + "[" + ways + "]");
      if (number != -1) {
        known.put(ways, number);
      }
    }
    return known;
  }

  private static JsonElement field(JsonElement parent, String name) {
    if (parent instanceof JsonObject object && object.has(name)) {
      return object.get(name);
    }
    throw new SyntaxException(
        "\""
            + name
            + "\" is missing; a line is like {\"prog\": \"mg-16\", \"scale\": 1, \"value\": {\"time\": 90, \"ipcs\": [], \"mbws\": []}}");
  }

  private static double number(JsonElement element, String name) {
    try {
      return new BigDecimal(element instanceof JsonPrimitive one ? one.getAsString() : "")
          .doubleValue();
    } catch (NumberFormatException e) {
      throw new SyntaxException(
          "\""
              + name
              + "\" is "
              + SyntaxException.quote(element.toString())
              + "; give a number, such as 0.5");
    }
  }
}
