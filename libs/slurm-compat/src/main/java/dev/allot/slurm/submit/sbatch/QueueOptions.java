package dev.allot.slurm.submit.sbatch;

import static dev.allot.slurm.SyntaxException.quote;

import dev.allot.api.v1.ResourceRequest;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.slurm.RefusalException;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.options.GivenOption;
import dev.allot.slurm.values.ArraySpec;
import dev.allot.slurm.values.DependencySpec;
import dev.allot.slurm.values.HostList;
import dev.allot.slurm.values.Licences;
import dev.allot.slurm.values.Moments;
import dev.allot.slurm.values.NodeRange;
import dev.allot.slurm.values.SwitchSpec;
import dev.allot.slurm.values.Times;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The options that say when a job may start and among which nodes. */
final class QueueOptions {
  private static final int PLAIN_NICE = 100;
  private static final Pattern NICE = Pattern.compile("[+-]?\\d{1,9}");

  private QueueOptions() {}

  /** Checks the value and sets its field. False if the option is none of these. */
  static boolean read(
      GivenOption option, SubmitJobRequest.Builder fields, ResourceRequest.Builder resources) {
    String value = option.value();
    switch (option.name()) {
      case "array" -> {
        ArraySpec.parse(value);
        fields.setArray(value);
      }
      case "dependency" -> {
        DependencySpec.parse(value);
        fields.setDependency(value);
      }
      case "kill-on-invalid-dep" -> fields.setKillOnInvalidDependency(isYes(value));
      case "time-min" -> fields.setMinTime(leastTime(value));
      case "qos" -> fields.setQos(OptionSource.nonEmpty(value));
      case "reservation" -> fields.setReservation(value);
      case "nice" -> fields.setNice(nice(value));
      case "nodes" -> nodes(value).setOn(resources);
      case "constraint" -> resources.setConstraint(value);
      case "nodelist" -> resources.setNodeList(hosts(value));
      case "nodefile" ->
          resources.setNodeList(value.contains("/") ? value : "./" + OptionSource.nonEmpty(value));
      case "exclude" -> resources.setExcludedNodes(hosts(value));
      case "licenses" -> resources.clearLicences().putAllLicences(licences(value));
      case "switches" -> SwitchSpec.parse(value).setOn(resources);
      case "switch-wait" -> resources.setSwitchWait(Times.message(Times.parse(value)));
      // Their values mean nothing without the time of day: see times().
      case "begin", "deadline" -> OptionSource.nonEmpty(value);
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Sets the begin time and the deadline, if these options give them. */
  static void times(
      Collection<GivenOption> options, SubmitJobRequest.Builder fields, ZonedDateTime now) {
    for (GivenOption option : options) {
      try {
        switch (option.name()) {
          case "begin" -> fields.setBeginTime(moment(option, now));
          case "deadline" -> fields.setDeadline(moment(option, now));
          default -> {}
        }
      } catch (SyntaxException e) {
        throw option.explain(e);
      }
    }
  }

  /** Leaves out what would otherwise be mixed into a stronger source's value of the same option. */
  static void yieldTo(ResourceRequest stronger, ResourceRequest.Builder weaker) {
    if (stronger.hasNodes()) {
      weaker.clearMaxNodes();
    }
    if (stronger.hasCpusPerTask()) {
      weaker.clearCpusPerGpu();
    }
    if (stronger.hasCpusPerGpu()) {
      weaker.clearCpusPerTask();
    }
    if (stronger.getLicencesCount() > 0) {
      weaker.clearLicences();
    }
    if (stronger.hasSwitchWait() || (stronger.hasSwitches() && weaker.hasSwitches())) {
      weaker.clearSwitchWait();
    }
  }

  private static com.google.protobuf.Timestamp moment(GivenOption option, ZonedDateTime now) {
    return Moments.timestamp(Moments.parseAhead(option.value(), now));
  }

  private static com.google.protobuf.Duration leastTime(String value) {
    Duration time = Times.parseLimit(value);
    if (time.isZero()) {
      throw new SyntaxException(quote(value) + " sets no least time; give a minute or more");
    }
    return Times.message(time);
  }

  /** A value with a slash is a file, which {@link MergedOptions} reads. */
  private static String hosts(String value) {
    if (!value.contains("/")) {
      HostList.check(value);
    }
    return value;
  }

  private static NodeRange nodes(String value) {
    if (value.matches("0+(-0+)?")) {
      throw new RefusalException(
          "a job needs a node; ask for 1 or more", RejectionWords.NODE_COUNT);
    }
    try {
      return NodeRange.parse(value.replaceFirst("^0+-", "1-"));
    } catch (RefusalException e) {
      throw new SyntaxException(
          quote(value) + " is not a valid node count; write it like 4 or 2-4");
    }
  }

  private static Map<String, Long> licences(String value) {
    Map<String, Long> counts = new TreeMap<>(value.isEmpty() ? Map.of() : Licences.parse(value));
    counts.values().removeIf(count -> count == 0);
    return counts;
  }

  private static int nice(String value) {
    if (!value.isEmpty() && !NICE.matcher(value).matches()) {
      throw new SyntaxException("cannot read " + quote(value) + "; write it like 100");
    }
    return value.isEmpty() ? PLAIN_NICE : Integer.parseInt(value);
  }

  private static boolean isYes(String value) {
    if (!value.equalsIgnoreCase("yes") && !value.equalsIgnoreCase("no")) {
      throw new SyntaxException("cannot read " + quote(value) + "; write yes or no");
    }
    return value.equalsIgnoreCase("yes");
  }
}
