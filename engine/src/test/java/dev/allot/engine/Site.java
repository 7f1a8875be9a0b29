package dev.allot.engine;

import dev.allot.engine.policy.Backfill;
import dev.allot.engine.policy.Partition;
import dev.allot.engine.policy.Policy;
import dev.allot.engine.policy.Qos;
import dev.allot.engine.policy.Reservation;
import dev.allot.engine.policy.Rule;
import dev.allot.engine.policy.Weights;
import dev.allot.engine.resources.Resources;
import java.util.ArrayList;
import java.util.List;

/** A policy as a test builds it: arrival order and no limits, unless told otherwise. */
public final class Site {
  private static final Policy PLAIN = Policy.plain(Weights.ARRIVAL_ORDER, Backfill.EASY);

  public final List<Partition> partitions = new ArrayList<>(PLAIN.partitions());
  public final List<Qos> qos = new ArrayList<>(PLAIN.qos());
  public final List<Reservation> reservations = new ArrayList<>();
  public final List<Rule> rules = new ArrayList<>();

  public Resources licences = Resources.NONE;
  public Weights weights = PLAIN.weights();
  public Backfill backfill = PLAIN.backfill();
  public boolean paused;

  public void useDefaults() {
    weights = Weights.DEFAULT;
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
