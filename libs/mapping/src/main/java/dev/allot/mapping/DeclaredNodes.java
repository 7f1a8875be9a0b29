package dev.allot.mapping;

import dev.allot.api.v1.Quantities;
import dev.allot.engine.model.resources.Node;
import dev.allot.engine.model.resources.Resources;
import dev.allot.platform.errors.ApiErrors;
import dev.allot.platform.rpc.fields.Names;
import dev.allot.platform.rpc.fields.Ranges;
import dev.allot.slurm.values.GenericResources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Makes the engine's nodes from what Node documents declare, where no agent reports. */
public final class DeclaredNodes {
  private static final int MAX_CPUS = 1_000_000;
  private static final int MAX_GPUS = 1024;

  private DeclaredNodes() {}

  /** None if no document gives a capacity. */
  public static List<Node> read(List<dev.allot.api.v1.Node> all) {
    return all.stream().noneMatch(dev.allot.api.v1.Node::hasCapacity)
        ? List.of()
        : all.stream().map(DeclaredNodes::node).toList();
  }

  private static Node node(dev.allot.api.v1.Node given) {
    String field = "Node " + Names.name("node.name", given.getName()) + ", capacity.";
    Quantities amounts = given.getCapacity();
    if (Ranges.within(field + "cpus", amounts.getCpus(), MAX_CPUS) == 0) {
      throw ApiErrors.invalid(field + "cpus", "is missing. Give it for every node, or for none.");
    }
    long gpus = Math.max(amounts.getGpus(), given.getGpuTypesCount());
    Ranges.within(field + "gpus", gpus, MAX_GPUS);
    Resources capacity =
        Resources.of(
                amounts.getCpus(),
                Ranges.within(field + "memoryMib", amounts.getMemoryMib(), Ranges.MAX_AMOUNT))
            .plus(Resources.GPU, gpus);
    SlurmNotation.read(
        field + "genericResources", () -> GenericResources.checked(given.getGenericResourcesMap()));
    capacity =
        capacity.plus(
            ResourceMessages.resources(
                GenericResources.quantities(given.getGenericResourcesMap())));
    List<String> types = new ArrayList<>(given.getGpuTypesList());
    if (!types.isEmpty() && types.size() < gpus) {
      throw ApiErrors.invalid(field + "gpus", "is more than gpuTypes lists. List each GPU's type.");
    }
    types.addAll(Collections.nCopies((int) gpus - types.size(), ""));
    for (String type : types) {
      capacity = type.isEmpty() ? capacity : capacity.plus(Resources.gpu(type), 1);
    }
    return new Node(
        given.getName(),
        capacity,
        types,
        Set.copyOf(given.getFeaturesList()),
        given.getWeight(),
        true);
  }
}
