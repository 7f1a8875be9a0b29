package dev.allot.mapping.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.util.JsonFormat;
import dev.allot.api.internal.v1.StoredPolicy;
import dev.allot.engine.model.policy.Backfill;
import dev.allot.engine.model.policy.Policy;
import dev.allot.engine.model.policy.PriorityWeights;
import dev.allot.engine.model.policy.Qos;
import dev.allot.engine.model.resources.Limits;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyMessagesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          partitions: [{name: 'a b', nodes: ALL}] | partition.name
          partitions: [{name: p}] | partition.nodes: is empty
          partitions: [{name: p, nodes: 'n[2-'}] | partition.nodes
          partitions: [{name: p, nodes: ALL, defaultTime: '9s', maxTime: '8s'}] | longer than maxTime
          partitions: [{name: p, nodes: ALL, allowedQos: [gold]}] | allowedQos: names the QOS "gold"
          partitions: [{name: p, nodes: ALL, rank: {graceTime: '5s'}}] | without preemption
          qos: [{name: q, isDefault: true}] | exactly one QOS
          qos: [{name: q, preempts: [gold]}] | preempts: names the QOS "gold"
          qos: [{name: q, preempts: [q]}] | in a circle
          qos: [{name: q, preempts: [r]}, {name: r, preempts: [normal, q]}] | in a circle
          qos: [{name: q, rank: {tier: -1}}] | qos.rank.tier
          qos: [{name: q, perJob: {runningJobs: 1}}] | qos.perJob: takes no count
          qos: [{name: q, perUser: {cpus: -1}}] | qos.perUser.cpus
          reservations: [{name: r, nodes: ALL}] | duration: is missing
          reservations: [{name: r, nodes: ALL, duration: '86400s', repeat: 1}] | less than a day
          reservations: [{name: r, nodes: ALL, duration: '86400s', repeat: 4}] | not a time zone
          reservations: [{name: r, nodes: ALL, duration: '1s', timeZone: UTC}] | without repeat
          policy: {weights: {age: -1}} | policy.weights.age
          policy: {backfill: {patienceShare: 1}} | patienceShare
          policy: {backfill: {patienceShare: NaN}} | patienceShare
          policy: {backfill: {minPatience: '9s', maxPatience: '8s'}} | longer than maxPatience
          policy: {licences: {matlab: -1}} | policy.licences.matlab
          qos: [{name: q, usageFactor: NaN}] | qos.usageFactor
          partitions: [{name: p, nodes: ALL, billing: {gpuTypes: {a100: -1}}}] | billing.gpuTypes.a100
          policy: {rules: [{name: r}]} | rules[0]: does nothing
          policy: {rules: [{name: r, last: true}, {name: r, last: true}]} | rules[1].name
          policy: {rules: [{name: r, route: {partitions: [gpu]}}]} | names the partition "gpu"
          policy: {rules: [{name: r, route: {qos: normal}, refuse: No}]} | have no effect
          policy: {rules: [{name: r, last: true, match: {unstated: [time]}}]} | "time" is unknown
          policy: {rules: [{name: r, last: true, match: {cpus: {min: 2, max: 1}}}]} | no job can match
          """)
  void whatIsNotSoundIsRefusedByName(String addition, String named) throws IOException {
    StoredPolicy stored = firstWith(addition);

    assertThatThrownBy(() -> PolicyMessages.read(stored))
        .hasMessageStartingWith("INVALID_ARGUMENT")
        .hasMessageContaining(named);
  }

  @Test
  void absentFieldsTakeTheEnginesDefaultsAndStayAbsent() throws IOException {
    StoredPolicy stored = firstWith("policy: {weights: {qos: 0}, backfill: {depth: 0}}");

    Policy policy = PolicyMessages.read(stored);

    assertThat(policy.weights())
        .usingRecursiveComparison()
        .ignoringFields("qos")
        .isEqualTo(PriorityWeights.DEFAULT);
    assertThat(policy.backfill())
        .usingRecursiveComparison()
        .ignoringFields("depth")
        .isEqualTo(Backfill.DEFAULT);
    assertThat(policy.weights().qos()).isZero();
    assertThat(policy.backfill().depth()).isZero();
    assertThat(PolicyMessages.stored(policy)).isEqualTo(stored);
  }

  @Test
  void aPolicyOfTheFirstReleaseOpensAndShedsItsRetiredSettings() throws IOException {
    StoredPolicy kept = firstWith("policy: {weights: {age: 7}, backfill: {maxPatience: '7200s'}}");
    StoredPolicy.Builder released = kept.toBuilder();
    // "sharesFirst: true" and "window: 60s", as that release wrote them.
    released.getPolicyBuilder().getWeightsBuilder().mergeFrom(new byte[] {0x50, 1});
    released.getPolicyBuilder().getBackfillBuilder().mergeFrom(new byte[] {0x32, 2, 8, 60});

    Policy policy = PolicyMessages.read(released.build());

    assertThat(PolicyMessages.stored(policy)).isEqualTo(kept).isNotEqualTo(released.build());
    assertThat(policy.backfill().minPatienceSeconds()).isEqualTo(7200);
  }

  @Test
  void limitsAndAccountsReachTheEngineInItsTerms() throws IOException {
    StoredPolicy stored =
        firstWith(
            "qos: [{name: q, access: {accounts: [Physics]}, perUser: {gpuTypes: {t4: 2}, nodes: 3}}]");

    Qos qos = PolicyMessages.read(stored).qos("q").orElseThrow();

    assertThat(qos.limits().of(Limits.Kind.PER_USER))
        .isEqualTo(Map.of("gpu:t4", 2L, Limits.NODES, 3L));
    assertThat(qos.access().accounts()).containsExactly("physics");
  }

  private static StoredPolicy firstWith(String fields) throws IOException {
    StoredPolicy.Builder addition = StoredPolicy.newBuilder();
    JsonFormat.parser().merge("{" + fields + "}", addition);
    return PolicyMessages.FIRST.toBuilder().mergeFrom(addition.build()).build();
  }
}
