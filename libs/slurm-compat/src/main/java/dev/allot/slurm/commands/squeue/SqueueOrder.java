package dev.allot.slurm.commands.squeue;

import dev.allot.api.v1.Job;
import dev.allot.slurm.SyntaxException;
import dev.allot.slurm.jobs.ArrayRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Orders jobs as squeue's --sort asks. A job's place is worked out once, and does not hold the job.
 */
final class SqueueOrder implements Comparator<SqueueOrder.Place> {
  /** One of the things that jobs are sorted by: an amount, and then a text. */
  record Key(
      ToDoubleFunction<Job> amount, Function<Job, String> text, Comparator<String> textOrder) {}

  /** A job's amount and text for each key. */
  static final class Place {
    private final double[] amounts;
    private final String[] texts;

    private Place(int keys) {
      amounts = new double[keys];
      texts = new String[keys];
    }
  }

  private record Step(Key key, int sign) {}

  /** Above every index of a task. */
  private static final double INDICES = 1 << 23;

  private final List<Step> steps = new ArrayList<>();

  SqueueOrder(String letters, SqueueField.Style style) {
    Set<String> seen = new HashSet<>();
    Matcher key = Pattern.compile("([+-]?)([^,])").matcher(letters + ",i");
    while (key.find()) {
      if (seen.add(key.group(2))) {
        SqueueField field =
            SqueueField.byLetter(key.group(2))
                .orElseThrow(() -> new SyntaxException(SqueueField.unknown(key.group(2))));
        steps.add(new Step(field.order(style), key.group(1).equals("-") ? -1 : 1));
      }
    }
  }

  /** As {@link ArrayRows#ORDER}. */
  static Key byId() {
    return byAmount(
        job ->
            Long.parseLong(ArrayRows.arrayId(job)) * INDICES
                + (job.hasTask() ? job.getTask().getIndex() : INDICES - 1));
  }

  static Key byAmount(ToDoubleFunction<Job> amount) {
    return new Key(amount, _ -> "", Comparator.naturalOrder());
  }

  static Key byText(Function<Job, String> text, Comparator<String> order) {
    return new Key(_ -> 0, text, order);
  }

  Place placeOf(Job job) {
    Place place = new Place(steps.size());
    for (int at = 0; at < steps.size(); at++) {
      place.amounts[at] = steps.get(at).key().amount().applyAsDouble(job);
      place.texts[at] = steps.get(at).key().text().apply(job);
    }
    return place;
  }

  @Override
  public int compare(Place one, Place other) {
    for (int at = 0; at < one.amounts.length; at++) {
      int order = Double.compare(one.amounts[at], other.amounts[at]);
      if (order == 0 && !one.texts[at].equals(other.texts[at])) {
        order = steps.get(at).key().textOrder().compare(one.texts[at], other.texts[at]);
      }
      if (order != 0) {
        return order * steps.get(at).sign();
      }
    }
    return 0;
  }
}
