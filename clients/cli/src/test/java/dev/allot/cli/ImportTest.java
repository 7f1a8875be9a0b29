package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.CharMatcher;
import dev.allot.api.v1.Partition;
import dev.allot.cli.FakeCluster.Result;
import dev.allot.client.apply.ApplyPlan;
import dev.allot.client.apply.Document;
import dev.allot.client.apply.SettingKind;
import dev.allot.client.apply.YamlReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class ImportTest {
  private static final Path SAMPLES =
      Path.of(System.getProperty("allot.root"), "../shared/samples").toAbsolutePath().normalize();
  private static final String CONF =
      """
      ClusterName=Lab  # ours
      DefMemPerCPU = 500
      licenses=matlab:10,ansys
      PreemptType=preempt/partition_prio PreemptMode=REQUEUE
      PriorityWeightAge= 100
      PriorityDecayHalfLife=14-0
      SchedulerParameters=bf_window=120,bf_max_job_test=50
      AccountingStoragePass=hunter2
      KillWait=45
      NodeName=DEFAULT Sockets=2 CoresPerSocket=4 RealMemory=8000
      NodeName=r[1-2]n[0-1] Feature=ib,\\
         intel Weight=5
      NodeName=g1 Procs=16 ThreadsPerCore=2 Gres=gpu:2,mps:100
      NodeSet=fast Feature=ib
      PartitionName=DEFAULT MaxTime=1-0
      PartitionName=main Nodes=fast Default=YES DefaultTime=30 AllowAccounts=Physics PriorityTier=5
      PartitionName=gpu Nodes=g1 State=DOWN GraceTime=60 AllocNodes=lab AllowQos=high \\
        TRESBillingWeights="CPU=1.0,Mem=0.25G,GRES/gpu=2"
      """;
  private static final String DUMP =
      """
      QOS - 'high':Priority=10:Preempt='low':Flags='DenyOnLimit'
      QOS - 'low':GraceTime=30
      Cluster - 'lab':QOS='normal'
      Parent - 'root'
      Account - 'physics':Fairshare=10:GrpTRES=billing=5,cpu=64
      Account - 'default'
      Parent - 'physics'
      User - 'ada':DefaultAccount='physics':QOS='+high'
      """;
  private static final String SHARES =
      """
      Account|User|RawShares|RawUsage
      root|||90
       physics||10|90
        optics||2|90
         optics|bob|parent|20
        physics|ada|1|70
      """;

  @TempDir Path folder;
  private FakeCluster cluster;

  @BeforeEach
  void start() throws IOException {
    cluster = new FakeCluster(folder);
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  private Result imported(String... texts) throws IOException {
    StringBuilder command = new StringBuilder("allot import slurm");
    for (int i = 0; i < texts.length; i++) {
      Files.writeString(folder.resolve("f" + i), texts[i]);
      command.append(" f").append(i);
    }
    return cluster.run(command.toString());
  }

  private static List<Document> documents(Result result) {
    assertThat(result.status()).as(result.err()).isZero();
    return new ApplyPlan(
            YamlReader.read(result.out(), "out", ZonedDateTime.parse("2030-01-01T00:00Z")))
        .documents();
  }

  private static Document document(Result result, String title) {
    return documents(result).stream()
        .filter(one -> one.title().equals(title))
        .findAny()
        .orElseThrow();
  }

  private static void assertHas(Result result, String yaml) {
    for (Document wanted :
        YamlReader.read(yaml, "wanted", ZonedDateTime.parse("2030-01-01T00:00Z"))) {
      Document found = document(result, wanted.title());
      assertThat(found.message()).isEqualTo(wanted.message());
      assertThat(found.members()).isEqualTo(wanted.members());
      assertThat(found.ensure()).isEqualTo(wanted.ensure());
    }
  }

  @Test
  void carriesOverWhatHasACounterpartAndReportsTheRest() throws IOException {
    Files.writeString(
        folder.resolve("gres.conf"), "NodeName=g1 Name=gpu Type=t4 File=/dev/nvidia[0-1]");
    Result result = imported(CONF);

    assertHas(
        result,
        """
        - {kind: Node, name: r2n1, features: [ib, intel], weight: 5, capacity: {cpus: 8, memoryMib: 8000}}
        - {kind: Qos, name: high, ensure: present}
        - {kind: Partition, name: batch, ensure: absent}
        - {kind: Partition, name: main, nodes: "r1n[0-1],r2n[0-1]", isDefault: true, defaultTime: 30m,
           maxTime: 1d, defaultMemoryPerCpuMib: 500, access: {accounts: [physics]},
           rank: {tier: 5, priority: 1, preemption: requeue}}
        - {kind: Partition, name: gpu, nodes: g1, paused: true, maxTime: 1d, defaultMemoryPerCpuMib: 500,
           allowedQos: [high], billing: {cpu: 1, memoryGib: 0.25, gpu: 2},
           rank: {tier: 1, priority: 1, preemption: requeue, graceTime: 60s}}
        - {kind: Policy, licences: {matlab: 10, ansys: 1}, backfill: {depth: 50, guardOldest: false},
           rules: [{name: gpu-submit-hosts, match: {partitions: [gpu]}, when: "!(job.submitHost in ['lab'])",
                    refuse: The partition gpu takes no jobs from this host.}],
           weights: {age: 100, fairShare: 0, size: 0, brevity: 0, expansion: 0, partition: 0, qos: 0,
                     favourLarge: true, maxAge: 7d}}
        - {kind: Programme, halfLife: 14d}
        """);
    assertThat(result.err())
        .contains(
            "ClusterName=Lab: the cluster is called allot",
            "f0:13: Gres=mps:100",
            "f0:8: AccountingStoragePass",
            "r1n[0-1],r2n[0-1]: --cpus 8 --memory 8000\n",
            "g1: --cpus 16 --memory 8000 --gpus t4:2",
            "--kill-grace 45")
        .doesNotContain("hunter2");
  }

  @Test
  void aFileGivesTheSameHoweverItIsSaved() throws IOException {
    String plain = imported(CONF).out();
    for (String text :
        List.of(
            "\ufeff" + CONF.replace("\n", "\r\n"),
            CONF.replace(' ', '\t'),
            CONF.replace("Name=", "NAME = ").strip())) {
      assertThat(imported(text).out()).isEqualTo(plain);
    }
    Files.writeString(
        folder.resolve("latin"), "# Montr\u00e9al\n" + CONF, StandardCharsets.ISO_8859_1);
    assertThat(cluster.run("allot import slurm latin").out()).isEqualTo(plain);
  }

  @Test
  void findsIncludesBesideTheFileAndReadsEachOnce() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve("conf.d")).resolve("a.conf"), "NodeName=a1");
    Result result =
        imported(
            "NodeName=b1",
            "ClusterName=F0\nInclude /nowhere/%c\ninclude /nowhere/conf.d/*.conf\nPartitionName=p Nodes=a1,b1");

    assertThat(result.err()).contains("b1,a1: --cpus 1").doesNotContain("no NodeName");
    assertThat(result.status()).isZero();
  }

  @Test
  void importsAccountsQosAndUsageInAnyOrder() throws IOException {
    Result result =
        imported(
            SHARES,
            "sacctmgr -i add user eve Account=physics MaxJobs=5 GrpWall=9 MaxJobsAccrue=2\nadd frob x",
            DUMP,
            "PreemptType=preempt/qos\nPreemptMode=CANCEL");

    assertHas(
        result,
        """
        - {kind: Qos, name: high, rank: {priority: 10}, preempts: [low], denyOnLimit: true, overAccountLimits: true}
        - {kind: Qos, name: low, rank: {preemption: cancel, graceTime: 30s}, denyOnLimit: false, overAccountLimits: true}
        - {kind: Account, name: root, terms: {qos: [normal]}, members: [root]}
        - {kind: Account, name: physics, terms: {shares: 10, total: {cpus: 64, billing: 5}}, members: [
            {user: ada, isDefault: true, terms: {qos: [high, normal]}},
            {user: eve, isDefault: true, terms: {perUser: {runningJobs: 5}, budget: {runningJobs: 9}, budgetDecays: true}}]}
        - {kind: RecentUsage, account: physics, user: ada, cpu: 70}
        """);
    assertThat(result.err())
        .contains(
            "f2:6: the account 'default'",
            "f1:1: 'MaxJobsAccrue'",
            "f1:2: the line is left out",
            "bob in optics");
  }

  @Test
  void usageAloneReplacesNoAccount() throws IOException {
    assertHas(
        imported(SHARES),
        """
        - {kind: Account, name: optics, parent: physics, ensure: present, terms: {shares: 2},
           members: [{user: bob, isDefault: true, terms: {sharesFromParent: true}}]}
        - {kind: RecentUsage, account: optics, user: bob, cpu: 20}
        """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
          """
          NodeName=n1;NodeName=n[1-2]                 ! f0:2: NodeName=n[1-2]: the node 'n1' is already defined at f0:1
          NodeName=n1 RealMemory=64G                  ! f0:1: RealMemory=64G: give a whole number
          ;NodeName=n[1-                              ! f0:2: invalid host list
          NodeName=n[1-999]x[1-9999]                  ! more than 1,000,000 names
          NodeName=n[1-300000]                        ! at most 200,000 nodes
          NodeName=n1 Features=a, b                   ! f0:1: cannot read 'b'
          NodeName=n1;CPUs=4                          ! f0:2: CPUs=4: this belongs on a NodeName
          PartitionName=p Nodes=n1 MaxTime=2h         ! f0:1: MaxTime=2h
          Include f0                                  ! includes itself
          Include gone.conf                           ! f0:1: cannot include 'gone.conf'
          Cluster - 'a';Parent - 'b'                  ! f0:2: there is no account 'b'
          Account User RawUsage                       ! sshare -a -P
          Account|User|RawUsage;a|b|1,000             ! f0:2: RawUsage
          JobID|Submit                                ! allot replay
          """)
  void aFaultNamesItsPlaceAndPrintsNoYaml(String lines, String message) throws IOException {
    Result result = imported(lines.replace(';', '\n'));

    assertThat(result.err()).contains(message).hasLineCount(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(2);
  }

  @Test
  void applyPassesOverNodesThatHaveNotJoinedAndRemovesLast() {
    cluster.answer("{}").answer("{}").answer("{}").answer("{}").answer("{}");
    Result result =
        cluster.run(
            "allot apply -f -",
            """
            - {kind: Partition, name: batch, ensure: absent}
            - {kind: Policy}
            - {kind: Qos, name: high, ensure: present}
            - {kind: Node, name: "n[1-2]", weight: 2}
            """
                .getBytes(StandardCharsets.UTF_8));

    assertThat(result.out()).isEqualTo("Kept Qos high\nKept Policy\nDeleted Partition batch\n");
    assertThat(result.err()).contains("have not joined", "n[1-2]").hasLineCount(1);
    assertThat(result.status()).isZero();
  }

  @Test
  void applyNeverSendsACapacityAndNamesTheNodesThatDifferFromIt() {
    cluster.answer(
        "{'nodes': [{'name': 'n1', 'capacity': {'cpus': 8}}, {'name': 'n2', 'capacity': {'cpus': 4}}]}");
    Result result =
        cluster.run(
            "allot apply -f -",
            "{kind: Node, name: 'n[1-3]', capacity: {cpus: 8}}".getBytes(StandardCharsets.UTF_8));

    assertThat(cluster.requests).hasSize(1);
    assertThat(result.err()).contains("other CPUs").endsWith(": n2\n").hasLineCount(1);
  }

  @Test
  void everySampleSiteImports() throws IOException {
    assumeTrue(Files.isDirectory(SAMPLES), "the samples are not in ../shared");
    try (Stream<Path> sites = Files.list(SAMPLES.resolve("sites"))) {
      assertThat(sites.toList())
          .isNotEmpty()
          .allSatisfy(
              site -> {
                Result result = cluster.run("allot import slurm " + site.resolve("slurm.conf"));
                assertThat(documents(result))
                    .anyMatch(
                        one ->
                            one.kind() == SettingKind.PARTITION
                                && one.ensure() == Document.Ensure.STATED);
                assertThat(result.err())
                    .contains("--cpus")
                    .doesNotContain(
                        "does not know",
                        "until it is mended",
                        "Allow",
                        "Deny",
                        "MaxMem",
                        "OverSubscribe",
                        " QOS=");
              });
    }
    for (String name : List.of("sacctmgr-dump.cfg", "sacctmgr-commands.txt")) {
      Result result =
          cluster.run("allot import slurm " + SAMPLES.resolve("accounting").resolve(name));
      assertThat(documents(result)).anyMatch(one -> one.members().size() > 1);
      assertThat(result.err()).doesNotContain("left out", "no meaning");
    }
  }

  @Test
  void aMangledFileImportsOrIsRefused() throws IOException {
    List<String> pieces =
        List.of(
            "=",
            " ",
            "\n",
            "\\",
            "\"",
            "'",
            "#",
            "[",
            "]",
            ",",
            ":",
            "-",
            "|",
            "0",
            "99999999999",
            "\u001b",
            "\u2028",
            "ALL",
            "DEFAULT",
            "\ninclude ",
            "*",
            "");
    for (int seed = 0; seed < 2000; seed++) {
      Random random = new Random(seed);
      StringBuilder text =
          new StringBuilder(
              List.of(
                      CONF,
                      CONF,
                      DUMP,
                      SHARES,
                      "add qos a Priority=1 Preempt=b\nadd account x QOS=a\nadd user u Account=x\nmodify user u set RawUsage=5")
                  .get(seed % 5));
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(6), pieces.get(random.nextInt(pieces.size())));
      }
      Result result = imported(text.toString());
      assertThat(result.status()).as("seed %d: %s", seed, result.err()).isIn(0, 2);
      assertThat(result.err() + result.out()).as("seed %d", seed).doesNotContain("\u001b");
      if (result.status() == 0 && !result.out().isEmpty()) {
        assertThatCode(() -> documents(result)).as("seed %d", seed).doesNotThrowAnyException();
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
"""
NodeName=n;PartitionName=p Nodes=n AllowGroups=a/b   ! f0:2: AllowGroups
NodeName=n;PartitionName=p Nodes=n MaxNodes=0        ! f0:2: MaxNodes=0
NodeName=n;PartitionName=p Nodes=n AllowAccounts=a/b ! f0:2: AllowAccounts
Account - 'a':GrpTRES=cpu=4,energy=0                 ! energy=0 bars jobs
QOS - 'q':MaxTRESPerUser=energy=0                    ! in the QOS q
add account a;modify user $WHO set MaxJobs=0         ! f0:2: the line takes something away
""")
  void whatWouldLetInThoseWhoAreShutOutStopsTheImport(String lines, String cause)
      throws IOException {
    Result result = imported(lines.replace(';', '\n'));

    assertThat(result.err()).contains("nothing is imported", cause).hasLineCount(1);
    assertThat(result.out()).isEmpty();
    assertThat(result.status()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      quoteCharacter = '`',
      textBlock =
"""
NodeName=n;PartitionName=p Nodes=n AllowGroups=lab                       ! access: {groups: [lab]}
NodeName=n;PartitionName=DEFAULT AllowGroups=lab;PartitionName=p Nodes=n ! access: {groups: [lab]}
NodeName=n;PartitionName=p Nodes=n ReqResv=YES                           ! requiresReservation: true
Account - 'a':GrpSubmitJobs=0                                            ! total: {zero: [submittedJobs]}
User - 'u':MaxJobs=0                                                     ! perUser: {zero: [runningJobs]}
Account - 'a':GrpTRES=cpu=4,gres/gpu=0                                   ! total: {cpus: 4, zero: [gpus]}
Account - 'a':GrpTRESMins=cpu=0                                          ! budget: {zero: [cpus]}
Account - 'a':MaxWallDurationPerJob=00:00:00                             ! minutesPerJob: {zero: [runningJobs]}
User - 'u':Partition='debug'                                             ! onlyThesePartitions: true
QOS - 'q':MaxSubmitJobsPerUser=0                                         ! perUser: {zero: [submittedJobs]}
add qos q Flags=RequiresReservation                                      ! requiresReservation: true
add account a;modify account a set MaxJobs=0                             ! perUser: {zero: [runningJobs]}
add account a;add user u Account=a Partition=debug                       ! onlyThesePartitions: true
""")
  void whatShutsPeopleOutIsCarriedOver(String lines, String setting) throws IOException {
    Result result = imported(lines.replace(';', '\n'));
    CharMatcher layout = CharMatcher.anyOf(" \n-,[]{}");

    assertThat(layout.removeFrom(result.out()))
        .as(result.err())
        .contains(layout.removeFrom(setting));
  }

  @Test
  void aScriptsLinesForAnotherClusterAreLeftOut() throws IOException {
    String script =
        "add account a Cluster=Lab\nmodify account a where cluster=other set MaxJobs=1\nadd cluster other MaxJobs=2";

    Result result = imported("ClusterName=lab", script);

    assertThat(result.out()).contains("name: a").doesNotContain("runningJobs", "members");
    assertThat(result.err()).contains("f1:2: the line is for another cluster");
    assertThat(imported(script).err()).contains("lines for different clusters");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '!',
      textBlock =
"""
SelectTypeParameters=CR_Core                  ! RealMemory=99 ! true
SelectType=select/linear                      ! RealMemory=99 ! true
SelectType=select/cons_tres                   ! CPUs=1        ! true
SelectTypeParameters=CR_Core DefMemPerCPU=10  ! RealMemory=99 ! false
SelectTypeParameters=CR_CPU_Memory,CR_LLN     ! RealMemory=99 ! false
SelectType=select/cons_tres                   ! RealMemory=99 ! false
""")
  void aSiteThatBookedNoMemoryStaysSo(String selection, String node, boolean unlimited)
      throws IOException {
    Result result = imported(selection + "\nNodeName=n " + node + "\nPartitionName=p Nodes=ALL");

    assertThat(((Partition) document(result, "Partition p").message()).getUnstatedMemoryUnlimited())
        .isEqualTo(unlimited);
  }

  @Test
  void privateJobsStayPrivate() throws IOException {
    Result result = imported("PrivateData=jobs,usage");

    assertHas(result, "{kind: Policy, hideOthersJobs: true}");
    assertThat(result.err()).contains("f0:1: usage");
  }
}
