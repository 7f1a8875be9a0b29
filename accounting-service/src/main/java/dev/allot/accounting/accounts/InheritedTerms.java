package dev.allot.accounting.accounts;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.allot.accounting.store.AccountTable;
import dev.allot.api.v1.Terms;
import dev.allot.slurm.values.LimitAmounts;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The QOS and limits in force for an account, including those that it inherits. A sub-account's
 * terms override these, so what a coordinator sets must stay within them. Totals and budgets are
 * left out, because those of every level are enforced anyway.
 *
 * @param qos the allowed QOS, or empty if all are allowed
 * @param limits keyed by their paths within the terms, such as "perJob.cpus"
 */
record InheritedTerms(Set<String> qos, Map<String, Long> limits) {
  static final InheritedTerms NONE = new InheritedTerms(Set.of(), Map.of());
  private static final String QOS = "qos";
  private static final String DEFAULT_QOS = "defaultQos";
  private static final String MAX_TIME = "maxTime";

  static InheritedTerms of(AccountTable tree, String account) {
    InheritedTerms inherited = NONE;
    for (String name : tree.pathToRoot(account).reversed()) {
      inherited = inherited.below(tree.get(name).getTerms());
    }
    return inherited;
  }

  /** What is in force for a direct sub-account that has these terms of its own. */
  InheritedTerms below(Terms terms) {
    Map<String, Long> all = new HashMap<>(limits);
    all.putAll(limitsOf(terms));
    return new InheritedTerms(terms.getQosCount() > 0 ? Set.copyOf(terms.getQosList()) : qos, all);
  }

  /** The path of a term that exceeds these, and by more than it did before the change. */
  Optional<String> breach(Terms before, Terms after) {
    Map<String, Long> was = limitsOf(before);
    Map<String, Long> is = limitsOf(after);
    return excess(after).stream()
        .filter(
            path ->
                switch (path) {
                  case QOS ->
                      !Sets.union(qos, Set.copyOf(before.getQosList()))
                          .containsAll(after.getQosList());
                  case DEFAULT_QOS -> !after.getDefaultQos().equals(before.getDefaultQos());
                  default -> is.getOrDefault(path, 0L) > was.getOrDefault(path, 0L);
                })
        .findFirst();
  }

  /** Removes each term that was within the former inherited terms but exceeds these. */
  Terms lowered(Terms terms, InheritedTerms former) {
    Set<String> paths = Sets.difference(excess(terms), former.excess(terms));
    Terms.Builder kept = terms.toBuilder();
    if (paths.contains(QOS)) {
      kept.clearQos().addAllQos(terms.getQosList().stream().filter(qos::contains).toList());
    }
    if (paths.contains(QOS) || paths.contains(DEFAULT_QOS)) {
      kept.setDefaultQos(qos.contains(terms.getDefaultQos()) ? terms.getDefaultQos() : "");
    }
    if (paths.contains(MAX_TIME)) {
      kept.clearMaxTime();
    }
    for (FieldDescriptor field : LimitAmounts.fieldsOf(terms)) {
      LimitAmounts.put(
          kept,
          field,
          Maps.filterKeys(
              LimitAmounts.of(terms, field), name -> !paths.contains(path(field, name))));
    }
    return kept.build();
  }

  private Set<String> excess(Terms terms) {
    Set<String> paths = new TreeSet<>();
    if (!qos.isEmpty() && !qos.containsAll(terms.getQosList())) {
      paths.add(QOS);
    }
    if (!qos.isEmpty()
        && !terms.getDefaultQos().isEmpty()
        && !qos.contains(terms.getDefaultQos())) {
      paths.add(DEFAULT_QOS);
    }
    paths.addAll(
        Maps.filterEntries(
                limitsOf(terms),
                limit -> limit.getValue() > limits.getOrDefault(limit.getKey(), Long.MAX_VALUE))
            .keySet());
    return paths;
  }

  private static Map<String, Long> limitsOf(Terms terms) {
    Map<String, Long> all = new HashMap<>();
    if (terms.hasMaxTime()) {
      all.put(MAX_TIME, terms.getMaxTime().getSeconds());
    }
    LimitAmounts.fieldsOf(terms).stream()
        .filter(field -> !LimitAmounts.isOfGroup(field))
        .forEach(
            field ->
                LimitAmounts.of(terms, field)
                    .forEach((name, amount) -> all.put(path(field, name), amount)));
    return all;
  }

  private static String path(FieldDescriptor field, String name) {
    return field.getJsonName() + "." + name.replace(LimitAmounts.GPU_TYPE, "gpuTypes.");
  }
}
