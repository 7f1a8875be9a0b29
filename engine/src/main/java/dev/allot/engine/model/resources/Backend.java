package dev.allot.engine.model.resources;

import java.util.EnumSet;
import java.util.Set;

/**
 * What runs the jobs of some nodes, and what it can do. The engine decides by the capabilities, and
 * only ever prints the kind.
 *
 * @param name what a partition calls it to have its nodes; empty for the site's own nodes
 * @param unfitPodTemplates those whose pods its node cannot take
 */
public record Backend(
    String kind, String name, Set<Capability> capabilities, Set<String> unfitPodTemplates) {
  /** The backend of a simulated node, which can do all that a site's own node can. */
  public static final Backend SIMULATED =
      new Backend(
          "simulation", "", EnumSet.complementOf(EnumSet.of(Capability.CONTAINERS)), Set.of());

  /** Something that a backend can do besides starting and ending jobs. */
  public enum Capability {
    SIGNALS("signal a job"),
    SUSPENSION("suspend a job"),
    CONTAINERS("run a container image"),
    REDIRECTION("join a job's input and output to files"),
    TIME_WARNING("warn a job of its time limit"),
    SPREADING("spread a job over more nodes"),
    NOTICES("write to a job's output"),
    STEPS("run steps"),
    IMAGES("run a job in an image"),
    COMPONENTS("start a heterogeneous job");

    private final String action;

    Capability(String action) {
      this.action = action;
    }
  }

  public Backend {
    capabilities = Set.copyOf(capabilities);
    unfitPodTemplates = Set.copyOf(unfitPodTemplates);
  }

  public boolean can(Capability capability) {
    return capabilities.contains(capability);
  }

  /** A clause for a message, such as "its backend, manager torque, cannot suspend a job". */
  public String lacking(Capability capability) {
    return "its backend, %s, cannot %s".formatted((kind + " " + name).strip(), capability.action);
  }
}
