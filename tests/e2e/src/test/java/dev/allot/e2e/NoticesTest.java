package dev.allot.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.sun.net.httpserver.HttpServer;
import dev.allot.e2e.rig.ChoosyMailServer;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.standalone.Ports;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** Mail and the webhook, against a real SMTP server and a real HTTP server on loopback. */
@Tag("faults")
class NoticesTest {
  @TempDir Path folder;

  @Test
  void whatHappensWhileTheReceiversAreDownArrivesLaterAndSurvivesARestart() throws Exception {
    int smtpPort = Ports.free(1).getFirst();
    GreenMail smtp =
        new GreenMail(new ServerSetup(smtpPort, "127.0.0.1", ServerSetup.PROTOCOL_SMTP));
    AtomicBoolean accepting = new AtomicBoolean();
    List<String> posted = new CopyOnWriteArrayList<>();
    HttpServer site =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    site.createContext(
        "/hook",
        call -> {
          byte[] body = call.getRequestBody().readAllBytes();
          String signature =
              "sha256="
                  + Hashing.hmacSha256("secret".getBytes(StandardCharsets.UTF_8)).hashBytes(body);
          boolean taken =
              accepting.get()
                  && signature.equals(call.getRequestHeaders().getFirst("Allot-Signature"));
          if (taken) {
            JsonMapper.shared()
                .readTree(body)
                .get("events")
                .forEach(
                    event ->
                        posted.add(
                            event.get("jobId").asString() + " " + event.get("state").asString()));
          }
          call.sendResponseHeaders(taken ? 204 : 503, -1);
          call.close();
        });
    site.start();
    try (SeparateCluster cluster = new SeparateCluster(folder)) {
      cluster.addArguments(
          "scheduler",
          "--allot.notices.smtp=smtp://127.0.0.1:" + smtpPort,
          "--allot.notices.mail-from=allot@example.org",
          "--allot.notices.webhook=http://127.0.0.1:" + site.getAddress().getPort() + "/hook",
          "--allot.notices.webhook-secret=secret");
      cluster.start();
      Client api = cluster.admin;
      String failing =
          cluster.whenReachable(
              () ->
                  api.submit(
                      Client.script(
                          folder,
                          "#SBATCH --mail-type=BEGIN,FAIL --mail-user=ada -J größe\nexit 3")));
      api.awaitEnd(failing);
      api.awaitEnd(api.submit(Client.script(folder, "true")));
      String array =
          api.submit(
              Client.script(folder, "true")
                  .setArray("1-3")
                  .setName("sweep")
                  .setMailType("ALL")
                  .setMailUser("bob@example.com"));
      api.awaitEnd(array);

      cluster.kill("scheduler");
      smtp.start();
      accepting.set(true);
      cluster.start("scheduler");

      Waiting.await()
          .until(
              () ->
                  smtp.getReceivedMessages().length >= 4
                      && posted.contains(array + " JOB_STATE_COMPLETED"));
      assertThat(smtp.getReceivedMessages())
          .extracting(mail -> mail.getAllRecipients()[0] + ": " + mail.getSubject())
          .containsExactlyInAnyOrder(
              "ada@example.org: Job 1 (größe) began",
              "ada@example.org: Job 1 (größe) ended: FAILED",
              "bob@example.com: Job 3_1 (sweep) began",
              "bob@example.com: Job 3 (sweep) ended: COMPLETED");
      assertThat(smtp.getReceivedMessagesForDomain("example.org")[1].getContent().toString())
          .contains("status 3", "CPU Efficiency");
      assertThat(posted)
          .startsWith("1 JOB_STATE_PENDING", "1 JOB_STATE_RUNNING", "1 JOB_STATE_FAILED")
          .doesNotHaveDuplicates();
    } finally {
      smtp.stop();
      site.stop(0);
    }
  }

  @Test
  void anAddressThatIsPutOffHoldsUpNoOtherAndGetsItsMailOnceLater() throws Exception {
    try (ChoosyMailServer smtp = new ChoosyMailServer();
        SeparateCluster cluster = new SeparateCluster(folder)) {
      cluster.addReplicas();
      cluster.addArguments(
          "scheduler",
          "--allot.notices.smtp=smtp://127.0.0.1:" + smtp.port(),
          "--allot.notices.mail-from=allot@example.org");
      cluster.start();
      for (String to : List.of("full,ada", "bob")) {
        cluster.admin.awaitEnd(
            cluster.whenReachable(
                () ->
                    cluster.admin.submit(
                        Client.script(
                            folder, "#SBATCH -J j --mail-type=BEGIN,END --mail-user=" + to))));
      }
      Waiting.await().until(() -> smtp.taken.contains("bob: Job 2 (j) ended: COMPLETED"));

      // It has no setting for mail.
      cluster.start("scheduler-2");
      smtp.takesAll = true;

      Waiting.await().until(() -> smtp.taken.size() >= 6);
      assertThat(smtp.taken)
          .doesNotHaveDuplicates()
          .containsSubsequence("full: Job 1 (j) began", "full: Job 1 (j) ended: COMPLETED");
    }
  }
}
