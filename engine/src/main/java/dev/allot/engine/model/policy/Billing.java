package dev.allot.engine.model.policy;

import dev.allot.engine.model.resources.Resources;
import java.util.Map;

/**
 * A partition's billing weights, like Slurm's TRESBillingWeights. They affect fair share, but not
 * what awards are charged.
 *
 * @param weights by resource name; memory's is for one MiB
 * @param largest whether the largest of the CPU, memory and GPU terms counts instead of their sum
 */
public record Billing(Map<String, Double> weights, Map<String, Double> licences, boolean largest) {
  /** Licences are always added. */
  public double of(Resources held, Resources heldLicences) {
    double cpus = term(weights, held, Resources.CPU);
    double memory = term(weights, held, Resources.MEMORY);
    double gpus = 0;
    for (String name : held.names()) {
      gpus += name.startsWith(Resources.GPU) ? term(weights, held, name) : 0;
    }
    double sum = largest ? Math.max(cpus, Math.max(memory, gpus)) : cpus + memory + gpus;
    for (String name : heldLicences.names()) {
      sum += term(licences, heldLicences, name);
    }
    return sum;
  }

  private static double term(Map<String, Double> prices, Resources amounts, String name) {
    return prices.getOrDefault(name, 0.0) * amounts.get(name);
  }
}
