package dev.allot.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.cli.FakeCluster.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ApplyTest {
  @TempDir Path directory;
  private FakeCluster cluster;

  @BeforeEach
  void start() throws IOException {
    cluster = new FakeCluster(directory);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  private Result apply(String text) {
    return cluster.run("allot apply -f -", text.getBytes(UTF_8));
  }

  @Test
  void aQosIsCreatedAfterThoseThatItPreempts() {
    cluster.refuse(404, "None.").refuse(404, "None.").answer("{}").answer("{}");

    Result result =
        apply(
            "{kind: Qos, name: high, isDefault: true, preempts: [low]}\n---\n{kind: Qos, name: low}");

    assertThat(result.out()).containsSubsequence("Created Qos low", "Created Qos high");
  }

  @Test
  void createsOrChangesInTheOrderOfNeed() {
    cluster
        .answer("{'nodes': [{'name': 'n1'}, {'name': 'n2', 'features': ['ib']}]}")
        .refuse(404, "None.")
        .answer("{'nodes': 'n1', 'maxTime': '86400s'}");
    cluster.answer("{}").answer("{}").answer("{}").answer("{}");
    Result result =
        apply(
            """
            \ufeffkind: Partition
            name: 010
            nodes: n[1-2]
            maxTime: 1-00:00
            default_time: 1:30:00
            ---
            kind: qos
            name: no
            rank: {preemption: requeue, graceTime: 30s}
            perUser: {memoryMib: 2G}
            ---
            {kind: Node, name: "n[1-2]", features: [ib]}
            ---
            """
                .replace("\n", "\r\n"));
    assertThat(result)
        .isEqualTo(
            new Result(
                0,
"""
Set Node n1
  features: unset -> [ib]
Set Node n2
Created Qos no
Set Partition 010
  nodes: n1 -> n[1-2]
  defaultTime: unset -> 5400s
""",
                ""));
    assertThat(cluster.requests.get(5).body()).contains("PREEMPTION_REQUEUE", "\"30s\"", "2048");
    assertThat(cluster.requests.getLast().body()).contains("86400s", "5400s");
    assertThat(cluster.lines().getLast()).endsWith("updateMask=nodes%2CmaxTime%2CdefaultTime");
  }

  @Test
  void takesJsonIndentedWithTabs() {
    assertThat(
            cluster
                .answer("{'paused': false}")
                .answer("{}")
                .run(
                    "allot apply -f -",
                    "[\n\t{\n\t\t\"kind\":\t\"Policy\",\n\t\t\"paused\": false\n\t}\n]"
                        .getBytes(UTF_8)))
        .isEqualTo(new Result(0, "Set Policy\n", ""));
    assertThat(cluster.lines().getLast()).contains("paused");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          kind: Qos;name: b;perUser:;  cpu: 1                | :6: document 2, field 'perUser.cpu': there is no such field
          kind: Qos;name: b;maxTime: soon                    | :5: document 2, field 'maxTime': 'soon' is not a time
          kind: Qos;name: b;rank: {graceTime: 30}            | seconds or minutes
          kind: Qos;name: b;name: c                          | given twice
          kind: Qos;name: a                                  | already set at standard input:1
          kind: Qos                                          | has no name
          kind: Queue                                        | not a kind
          name: b                                            | has no kind
          kind: Node;name: n1;state: DOWN                    | no such field to set
          kind: Policy;rules: [{match: {users: bob}}]        | 'rules[0].match.users': it takes a list
          kind: Topology;grid: {sizes: [2, 2], nodes: n1}    | 4 points and 1 nodes
          kind: Topology;grid: {};tree: {}                   | cannot go with grid
          {kind: Reservation, name: r, timeZone: '', repeat: daily} | needs 'timeZone'
          kind: [                                            | is not YAML
          &a {kind: Qos, name: b, rank: *a}                  | no such field
          """)
  void oneBadDocumentSendsNothing(String lines, String message) {
    Result result = apply("{kind: Qos, name: a}\n---\n" + lines.replace(';', '\n'));
    assertThat(result.err()).contains(message).hasLineCount(1);
    assertThat(result.status()).isEqualTo(2);
    assertThat(cluster.requests).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2030-01-21T14:00:00Z", "2030-01-21 09:00:00-05:00", "2030-01-21T09:00-0500"})
  void readsTimesWithOffsets(String time) {
    cluster.refuse(404, "None.").answer("{}");
    apply("kind: Reservation\nname: r\nnodes: ALL\nduration: 60\nstartTime: " + time);
    assertThat(cluster.requests.getLast().body()).contains("2030-01-21T14:00:00Z", "3600s");
  }

  @Test
  void anEmptyFileDoesNotWipeTheTopology() {
    assertThat(cluster.run("allot topology set -").err()).contains("defines no switch or block");
    assertThat(cluster.requests).isEmpty();
  }

  @Test
  void aLimitOfZeroIsRefusedAndNotTakenForNone() {
    for (String limit : List.of("gpus: 0", "memoryMib: 0", "gpuTypes: {a100: 0}")) {
      assertThat(apply("{kind: Qos, name: a, perJob: {" + limit + "}}").err())
          .contains("0 would set no limit", "zero: [gpus]");
    }
  }

  @Test
  void deepNestingIsRefused() {
    assertThat(apply("[".repeat(100_000)).err()).contains("YAML").hasLineCount(1);
  }

  @Test
  void aRefusalSaysHowFarItGot() {
    cluster.refuse(404, "None.").refuse(404, "None.").answer("{}").refuse(400, "No.");
    assertThat(apply("[{kind: Qos, name: a}, {kind: Qos, name: b}]").err())
        .contains("document 2 (Qos b): No.", "1 of 2 were applied");
  }

  @Test
  void whatIsListedAppliesAsItWas() {
    String policy =
        "{'paused':false,'weights':{'age':'0','maxAge':'604800s'},'backfill':{'patienceShare':1.0E-4},'licences':{'no':'3'},"
            + "'rules':[{'name':'null','match':{'users':['010'],'cpus':{}},'refuse':'a: b\\u001b\\n é'}]}";
    String yaml = cluster.answer(policy).run("allot policy --yaml").out();
    assertThat(yaml).doesNotContain("\u001b");
    cluster.answer("{}").answer("{}");
    assertThat(apply(yaml).status()).isZero();
    assertThat(cluster.requests.getLast().body()).isEqualTo(policy.replace('\'', '"'));
  }

  @Test
  void smallCommandsSendWhatTheySay() {
    cluster.answer("{}").run("allot pause");
    cluster.answer("{}").run("allot resume debug");
    cluster.answer("{}").run("allot delete QOS high");
    cluster.answer("{}").run("allot nodes update n1 --features= --weight 2");
    cluster.answer("{}").run("allot topology set -", "SwitchName=a Nodes=n1".getBytes(UTF_8));
    cluster.answer("{}").run("allot update 7 -N 2 --begin= --throttle 3");
    assertThat(cluster.lines())
        .containsExactly(
            "PATCH /v1/policy?updateMask=paused",
            "PATCH /v1/partitions/debug?updateMask=paused",
            "DELETE /v1/qos/high",
            "PATCH /v1/nodes/n1?updateMask=features%2Cweight",
            "PUT /v1/topology",
            "PATCH /v1/jobs/7?updateMask=beginTime%2Carray.throttle%2Cresources.nodes%2Cresources.maxNodes");
  }

  private static final String POLICY =
      "{'weights': {'age': 1, 'size': 2}, 'licences': {'matlab': 10, 'ansys': 2}, 'rules': [{'name': 'a', 'refuse': 'No.'}, {'name': 'b', 'match': {'users': ['bob']}, 'refuse': 'Old.'}, {'name': 'c', 'last': true}]}";

  @Test
  void whatADocumentLeavesOutStaysAtEveryLevel() {
    cluster.answer(POLICY).answer("{}");

    apply(
        "{kind: Policy, weights: {age: 5}, licences: {comsol: 1, ansys: null}, rules: [{name: new, last: true}, {name: b, refuse: New.}]}");

    assertThat(cluster.lines().getLast()).endsWith("updateMask=weights.age%2Clicences%2Crules");
    assertThat(cluster.requests.getLast().body().replace('"', '\''))
        .contains(
            "'licences':{'matlab':'10','comsol':'1'}",
            "'rules':[{'name':'a','refuse':'No.'},{'name':'new','last':true},{'name':'b','match':{'users':['bob']},'refuse':'New.'},{'name':'c','last':true}]");
  }

  @Test
  void aDryRunShowsEachValueBeforeAndAfterAndOnlyReads() {
    cluster.answer("{'nodes': 'ALL'}").answer(POLICY);

    Result result =
        cluster.run(
            "allot apply --dry-run -f -",
            "[{kind: Policy, licences: {}, rules: [{name: b, refuse: New.}]}, {kind: Partition, name: p, nodes: ALL}]"
                .getBytes(UTF_8));

    assertThat(result.out())
        .isEqualTo(
"""
Would keep Partition p
Would set Policy
  licences.ansys: 2 -> unset
  licences.matlab: 10 -> unset
  rules[b].refuse: Old. -> New.
""");
    assertThat(cluster.lines()).allMatch(line -> line.startsWith("GET"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
"""
--replace -f | {kind: Partition, name: p, nodes: ALL}
-f           | {apiVersion: allot.dev/v1, kind: Partition, metadata: {name: p}, spec: {nodes: ALL}}
""")
  void replacingAndACustomResourceOwnAllButAPause(String options, String document) {
    cluster.answer("{'nodes': 'ALL', 'paused': true, 'maxNodes': 2}").answer("{}");

    assertThat(cluster.run("allot apply " + options + " -", document.getBytes(UTF_8)).out())
        .isEqualTo("Set Partition p\n  maxNodes: 2 -> unset\n");
    assertThat(cluster.lines().getLast())
        .contains("maxNodes", "allowedQos")
        .doesNotContain("paused");
  }

  @Test
  void onlyANewSettingMustBeComplete() {
    cluster.answer("{'nodes': 'ALL'}").refuse(404, "None.");

    assertThat(
            apply(
                    "[{kind: Partition, name: old, maxNodes: 2}, {kind: Partition, name: new, maxNodes: 2}]")
                .err())
        .contains("document 2: field 'nodes' is missing");
    assertThat(cluster.lines()).allMatch(line -> line.startsWith("GET"));
  }

  @Test
  void anAccountKeepsItsPlaceItsTermsAndItsOtherMembers() {
    cluster
        .answer(
            "{'accounts': [{'name': 'a', 'parent': 'top', 'terms': {'shares': 5}}, {'name': 'top', 'parent': 'root'}]}")
        .answer(
            "{'members': [{'account': 'a', 'user': 'ada', 'terms': {'shares': 2}}, {'account': 'a', 'user': 'bob'}]}")
        .answer("{}");

    assertThat(
            apply("{kind: Account, name: a, terms: {perUser: {cpus: 4}}, members: [ada, eve]}")
                .out())
        .isEqualTo(
            "Set Account a\n  terms.perUser.cpus: unset -> 4\n  members[eve]: absent -> present\n");
    assertThat(cluster.requests.getLast().body())
        .contains("\"updateMask\":\"terms.perUser.cpus\"", "createMember")
        .doesNotContain("deleteMember", "updateMember");
  }

  @Test
  void aKindLeavesTheOtherDocumentsAlone() {
    cluster.answer("{'nodes': [{'name': 'n1', 'weight': 2}]}").answer("{}");

    assertThat(
            cluster
                .run(
                    "allot apply --kind node -f -",
                    "[{kind: Node, name: n1, weight: 2}, {kind: RecentUsage, account: a, cpu: 0}]"
                        .getBytes(UTF_8))
                .out())
        .isEqualTo("Set Node n1\n");
    assertThat(cluster.requests).hasSize(2);
  }
}
