package dev.allot.engine;

import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Partition;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.PriorityWeights;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.policy.Reservation;
import dev.allot.engine.model.policy.SubmissionRule;
import dev.allot.engine.model.resources.Resources;
import java.util.ArrayList;
import java.util.List;

/** A policy as a test builds it: arrival order and no limits, unless told otherwise. */
public final class Site {
  private static final Policy PLAIN = Policy.plain(PriorityWeights.ARRIVAL_ORDER, Backfill.EASY);

  public final List<Partition> partitions = new ArrayList<>(PLAIN.partitions());
  public final List<Qos> qos = new ArrayList<>(PLAIN.qos());
  public final List<Reservation> reservations = new ArrayList<>();
  public final List<SubmissionRule> rules = new ArrayList<>();

  public Resources licences = Resources.NONE;
  public PriorityWeights weights = PLAIN.weights();
  public Backfill backfill = PLAIN.backfill();
  public boolean paused;

  public void useDefaults() {
    weights = PriorityWeights.DEFAULT;
    backfill = Backfill.DEFAULT;
  }

  Policy policy(long version) {
    return new Policy(
        version,
        "",
        List.copyOf(partitions),
        List.copyOf(qos),
        "normal",
        List.copyOf(reservations),
        licences,
        List.copyOf(rules),
        weights,
        backfill,
        paused,
        false);
  }
}
