package dev.allot.nodes.spi;

import dev.allot.api.internal.v1.LicenceReport;
import dev.allot.api.internal.v1.RunId;
import dev.allot.api.internal.v1.RunReport;
import dev.allot.api.v1.NodeSystem;
import dev.allot.api.v1.Topology;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What a driver tells the core about its nodes. */
public interface DriverEvents {
  /**
   * Stores a machine that is about to be attached.
   *
   * @throws io.grpc.StatusRuntimeException if it may not take that name now
   */
  void admit(Machine machine);

  /** A machine that is about to be admitted knows that any earlier identity of its name is gone. */
  void replaces(Machine machine);

  /** An admitted node takes orders. The runs are all it has, whoever started them. */
  void attached(String node, Driver driver, List<RunReport> runs, String healthProblem);

  /** An attached node is alive. */
  void heard(String node);

  /** Why an attached node's health check last failed, or the empty string. */
  void checked(String node, String problem);

  /** What an attached node says of its machine. It adds to what it has said before. */
  void measured(String node, NodeSystem system);

  /** An attached node should take no jobs until someone has looked at it. */
  void unfit(String node, String cause);

  void reported(String node, RunReport report);

  /** Nothing is left of a dropped run. */
  void forgotten(String node, RunId id);

  /** Nothing is known of the node until it is attached again. */
  void silent(String node);

  /** What others hold of an admitted node, and whether they keep work off it. */
  void shared(String node, ExternalUse externalUse);

  /** The node no longer exists, and nothing of it runs. It is deleted once its runs are dropped. */
  void gone(String node);

  /** The nodes that a driver has admitted, in this term or an earlier one. */
  Set<String> admittedBy(Backend backend);

  /** How a driver finds its nodes connected. An administrator's topology overrides it. */
  void connected(Topology topology);

  /** The backend that has admitted a node. */
  Optional<Backend> backendOf(String node);

  /** It is ignored for a node that no driver has admitted. */
  void observed(String node, Observation observation);

  /** All that the licence servers say. */
  void licences(LicenceReport report);
}
