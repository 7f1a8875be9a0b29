package dev.allot.nodes.drivers.managers;

import dev.allot.platform.errors.SettingException;
import java.math.BigDecimal;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A test of a node's metric, such as "load_one > 40". It fails for a node that lacks the metric.
 */
record MetricCondition(String metric, String operator, double bound) {
  private static final Pattern FORM =
      Pattern.compile("\\s*([^\\s<>=]+)\\s*([<>]=?)\\s*(-?\\d+(?:\\.\\d+)?)\\s*");

  static MetricCondition of(String setting, String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new SettingException(
          setting + " has the condition \"" + text + "\".",
          "Write a metric, <, <=, > or >=, and a number, as in \"load_one > 40\".");
    }
    return new MetricCondition(parts.group(1), parts.group(2), Double.parseDouble(parts.group(3)));
  }

  boolean holds(Map<String, Double> metrics) {
    Double value = metrics.get(metric);
    int order = value == null ? 0 : Double.compare(value, bound);
    return value != null
        && (order == 0 ? operator.endsWith("=") : operator.startsWith(">") == (order > 0));
  }

  String describe() {
    return metric
        + " "
        + operator
        + " "
        + BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
  }
}
