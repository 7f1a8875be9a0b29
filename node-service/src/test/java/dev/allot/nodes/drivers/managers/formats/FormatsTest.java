package dev.allot.nodes.drivers.managers.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allot.api.internal.v1.LicenceUse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatsTest {
  private static Path sample(String name) {
    Path file = Path.of(System.getProperty("allot.root"), "../shared/samples", name);
    assumeTrue(Files.exists(file), "../shared is absent");
    return file;
  }

  private static List<LicenceUse> lmstat(String name) throws Exception {
    return LicenceListings.ofLmstat(Files.readString(sample("lmstat/" + name)));
  }

  private static String seats(LicenceUse use) {
    return use.getSeats().getName()
        + " "
        + use.getSeats().getInUse()
        + "/"
        + use.getSeats().getIssued();
  }

  @Test
  void wikiTextHasSeparatorsQuotesAndEscapes() throws ManagerException {
    List<WikiRecord> records =
        WikiRecord.parse(
            "SC=0\r\n# note\r\n\r\na state=Idle:x;Name=\"my #1; job\"\tX=b=c\\#\\;;#b FEATURE=p\\:q:r;GMETRIC[Temp]=3;\r\n");
    assertThat(records).extracting(WikiRecord::id).containsExactly("a", "b");
    assertThat(
            List.of(
                records.getFirst().state(),
                records.getFirst().text("NAME"),
                records.getFirst().text("X")))
        .containsExactly("idle", "my #1; job", "b=c#;");
    assertThat(records.getLast().list("FEATURE")).containsExactly("p:q", "r");
    assertThat(ReportedNode.of(records.getLast()).metrics()).isEqualTo(Map.of("Temp", 3.0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Segmentation fault|not an id",
        "j1|not an id",
        "STATE=Idle TASKS=1|not an id",
        "j1 STATE=Idle NAME=\"cut|not closed",
        "SC=-1 RESPONSE=no|reports a failure",
        "j1 STATE=Run|no state of a job",
        "j1 UNAME=ada|no state of a job",
        "j1 STATE=Idle TASKS=many|no whole number"
      })
  void garbageIsNamed(String text, String message) {
    assertThatThrownBy(() -> ReportedJob.of(WikiRecord.parse(text).getFirst()))
        .isInstanceOf(ManagerException.class)
        .hasMessageContaining(message);
  }

  @Test
  void anyTextIsReadOrRefused() {
    Random random = new Random(1);
    List<String> pieces =
        List.of(
            "a",
            " ",
            "STATE=",
            "Idle",
            "\"",
            "\\",
            "#",
            ";",
            ":",
            "=",
            "\n",
            "GMETRIC[",
            "]",
            "TASKS=",
            "9",
            "CRES=");
    int read = 0;
    for (int i = 0; i < 50_000; i++) {
      try {
        for (WikiRecord record :
            WikiRecord.parse(
                "n "
                    + random
                        .ints(random.nextInt(8), 0, pieces.size())
                        .mapToObj(pieces::get)
                        .collect(Collectors.joining()))) {
          ReportedNode.of(record);
          LicenceListings.ofGlobalNode(record);
          ReportedJob.of(record);
          read++;
        }
      } catch (ManagerException refusal) {
        assertThat(refusal.getMessage()).contains("line ");
      }
    }
    assertThat(read).isPositive();
  }

  @Test
  void theGlobalNodeHasLicences() throws ManagerException {
    assertThat(
            LicenceListings.ofGlobalNode(
                WikiRecord.parse("GLOBAL STATE=Idle ARES=f1:10,F2:3 CRES=f1:12,f2:3,f3:1")
                    .getFirst()))
        .extracting(FormatsTest::seats)
        .containsExactly("f1 2/12", "f2 0/3", "f3 1/1");
  }

  @Test
  void aLicenceServerThatIsDownIsNoEmptyOne() {
    assertThatThrownBy(
            () -> LicenceListings.ofLmstat("lmutil\nError getting status: Cannot connect\n"))
        .hasMessageContaining("Cannot connect");
  }

  @Test
  void gangliaMayBringItsDtdAndASilentHost() throws ManagerException {
    String xml =
        "<!DOCTYPE GANGLIA_XML [<!ELEMENT GANGLIA_XML (HOST)*>]><GANGLIA_XML><HOST NAME='a' TN='81' TMAX='20'/></GANGLIA_XML>";
    assertThat(Ganglia.hosts(xml.getBytes(UTF_8)))
        .extracting(ReportedNode::vote)
        .containsExactly(ReportedNode.Vote.DOWN);
    assertThatThrownBy(() -> Ganglia.hosts(xml.substring(0, 100).getBytes(UTF_8)))
        .hasMessageContaining("not XML");
  }

  @Test
  void theWikiSamples() throws Exception {
    List<WikiRecord> nodes = WikiRecord.parse(Files.readString(sample("wiki/cluster-query.wiki")));
    List<WikiRecord> jobs = WikiRecord.parse(Files.readString(sample("wiki/workload-query.wiki")));
    assertThat(List.of(nodes.size(), jobs.size())).containsExactly(5, 8);
    assertThat(ReportedNode.of(nodes.get(2)))
        .isEqualTo(
            new ReportedNode(
                "node3",
                ReportedNode.Vote.UP,
                "idle",
                4,
                1_048_576,
                List.of(),
                Map.of("watts", 200.0, "temp", 85.0, "load", 0.0)));
    assertThat(ReportedNode.of(nodes.getLast()).cpus()).isEqualTo(1);
    assertThat(ReportedJob.of(jobs.getFirst()))
        .extracting(
            ReportedJob::id,
            ReportedJob::owner,
            ReportedJob::phase,
            ReportedJob::tasks,
            ReportedJob::limitSeconds)
        .containsExactly("moab.20", "adaptive", ReportedJob.Phase.WAITING, 32, 0L);
  }

  @Test
  void theLmstatSamples() throws Exception {
    assertThat(lmstat("one-server-down.txt"))
        .extracting(FormatsTest::seats)
        .containsExactly("feature1 0/144", "feature2 39/144");
    assertThat(lmstat("three-servers.txt"))
        .hasSize(10)
        .extracting(FormatsTest::seats)
        .contains("feature2 22/144", "feature7 1/144", "feature10 0/1");
    assertThat(lmstat("comsol.txt"))
        .hasSize(59)
        .extracting(FormatsTest::seats)
        .contains("ACDC 1/2", "CFD 0/1", "SUBSURFACEFLOW 0/0");
    for (String name : List.of("three-servers.txt", "comsol.txt")) {
      assertThat(lmstat(name))
          .allMatch(use -> use.getCheckoutsCount() == use.getSeats().getInUse());
    }
  }

  @Test
  void theGangliaSample() throws Exception {
    List<ReportedNode> hosts = Ganglia.hosts(Files.readAllBytes(sample("ganglia/gmond.xml")));
    assertThat(hosts)
        .extracting(ReportedNode::name, ReportedNode::vote)
        .containsExactly(
            tuple("192.168.60.111", ReportedNode.Vote.UP),
            tuple("192.168.60.112", ReportedNode.Vote.UP));
    assertThat(hosts.getFirst().metrics())
        .containsEntry("load_one", 0.0)
        .containsEntry("mem_total", 1_026_932.0)
        .doesNotContainKey("os_release");
  }
}
