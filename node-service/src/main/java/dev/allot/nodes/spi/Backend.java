package dev.allot.nodes.spi;

import dev.allot.api.v1.Capability;
import java.util.List;
import java.util.Set;

/**
 * What runs the jobs of some nodes. Each driver declares its own, and everything outside that
 * driver decides by the capabilities alone.
 *
 * @param id how it is stored with each node, and shown as the node's driver
 * @param name what a partition gives as its {@code manager} to have these nodes; empty for the
 *     site's own nodes
 * @param features those that all its nodes have, for {@code --constraint}
 */
public record Backend(
    String id,
    String kind,
    String name,
    Set<Capability> capabilities,
    Set<Trait> traits,
    List<String> features) {
  /** How a backend behaves, where that matters only to the node service. */
  public enum Trait {
    /** It implements {@link Driver#openOutput}. */
    SENDS_FILES,
    /** A node that does not run the script needs only its own part of the allocation. */
    NEEDS_OWN_ALLOCATION_ONLY,
    /** A node that comes back with less memory or fewer GPUs is faulty, and is drained. */
    FIXED_HARDWARE,
    /** Each run has an agent of its own on each node, which knows of no other run. */
    AGENT_FOR_EACH_RUN
  }

  /**
   * The backend of stored nodes whose driver is no longer set up. It can do nothing, and its name
   * keeps its nodes out of other backends' partitions.
   */
  public static Backend absent(String id) {
    int colon = id.indexOf(':');
    return new Backend(
        id,
        colon < 0 ? id : id.substring(0, colon),
        id.substring(colon + 1),
        Set.of(),
        Set.of(),
        List.of());
  }

  /** One whose id is its kind, and its name after a colon if it has one. */
  public static Backend of(
      String kind,
      String name,
      Set<Capability> capabilities,
      Set<Trait> traits,
      List<String> features) {
    return new Backend(
        name.isEmpty() ? kind : kind + ":" + name, kind, name, capabilities, traits, features);
  }

  public boolean can(Capability capability) {
    return capabilities.contains(capability);
  }

  public boolean has(Trait trait) {
    return traits.contains(trait);
  }
}
