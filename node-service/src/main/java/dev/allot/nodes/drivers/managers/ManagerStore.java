package dev.allot.nodes.drivers.managers;

import dev.allot.api.internal.v1.ManagedJob;
import java.util.List;

/** The state of one manager's driver that must survive a change of leader. */
interface ManagerStore {
  List<ManagedJob> jobs();

  /**
   * Throws once a later term has begun, so a deposed leader that saves before it acts does nothing.
   */
  void save(List<ManagedJob> jobs);

  void delete(String key);

  List<String> features();

  void saveFeatures(List<String> features);
}
