package dev.allot.scheduler.mapping;

import dev.allot.api.v1.Capability;
import dev.allot.engine.model.resources.Backend;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/** Converts a backend from the node service's form to the engine's. */
public final class BackendMessages {
  private BackendMessages() {}

  /** Capabilities that only a newer node service knows are left out. */
  public static Backend backend(dev.allot.api.v1.Backend given) {
    return new Backend(
        given.getKind(),
        given.getName(),
        Arrays.stream(Backend.Capability.values())
            .filter(
                one ->
                    given.getCapabilitiesList().contains(Capability.valueOf("CAPABILITY_" + one)))
            .collect(Collectors.toSet()),
        Set.copyOf(given.getUnfitPodTemplatesList()));
  }
}
