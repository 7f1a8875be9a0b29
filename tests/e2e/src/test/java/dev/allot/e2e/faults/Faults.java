package dev.allot.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.testing.Waiting;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Random;

/** What can be done to a site. Each fault lasts until it has had its effect, and is then mended. */
final class Faults {
  private final Site site;
  private final Load load;
  private final Portal portal;
  private int upgrades;
  private int ballasts;

  Faults(Site site, Load load) {
    this.site = site;
    this.load = load;
    portal = new Portal(site);
  }

  void kill(Part victim) throws IOException {
    victim.kill();
    load.awaitProgress();
    victim.start();
  }

  void freeze(Part victim) throws IOException {
    victim.signal("STOP");
    awaitReplaced(victim);
    victim.signal("CONT");
  }

  void cutOff(Part victim) throws IOException {
    victim.host.cutOff();
    awaitReplaced(victim);
    victim.host.reconnect();
  }

  void killDatabase() throws IOException {
    site.database.killWithChildren();
    awaitClearOutage();
    site.database.start();
  }

  void restartDatabase() throws IOException {
    site.database.stop("INT");
    site.database.start();
  }

  void cutOffDatabase() throws IOException {
    site.database.host.cutOff();
    awaitClearOutage();
    site.database.host.reconnect();
  }

  /** Large scripts use up the room that the tables still have. */
  void fillDisk() throws IOException {
    String name = "large" + ++ballasts;
    byte[] noise = new byte[1 << 20];
    new Random(ballasts).nextBytes(noise);
    String middle = "# " + Base64.getEncoder().encodeToString(noise);
    site.database.host.run("! cat /dev/zero > disk/ballast");
    Waiting.await()
        .pollInterval(Duration.ofMillis(500))
        .until(
            () ->
                portal
                    .ask(
                        site.schedulers.getFirst(),
                        "POST",
                        "/v1/jobs",
                        load.request(name, "", middle))
                    .filter(
                        answer ->
                            isRetryable(answer)
                                && (answer.body().contains("disk is full")
                                    || !site.database.isAlive()))
                    .isPresent());
    site.database.host.run("rm disk/ballast");
    // PostgreSQL stops when it has no room for its log.
    if (!site.database.isAlive()) {
      site.database.start();
    }
    load.submit(name, "", middle);
  }

  /** Each new replica brings a migration, which its older twin has to live with. */
  void upgrade() throws IOException {
    Path next = Files.createDirectories(site.folder.resolve("next"));
    upgrades++;
    Files.writeString(
        next.resolve("V" + (1000 + upgrades) + "__next.sql"),
        "CREATE TABLE added" + upgrades + " (id int)");
    for (Part service : site.services()) {
      service.stop("TERM");
      service.addArgument(
          "--spring.flyway.locations=classpath:db/${allot.service},filesystem:next");
      service.start();
    }
    for (Part agent : site.agents) {
      agent.stop("TERM");
      agent.start();
    }
  }

  /** For longer than the node timeout, which counts from when the silence is noticed. */
  void cutOffAllNodes() throws IOException {
    Part leader = site.nodeLeader();
    for (Part agent : site.agents) {
      agent.host.cutOff();
    }
    Waiting.await()
        .pollInterval(Duration.ofSeconds(1))
        .until(() -> portal.gauge(leader, 6831, "allot_nodes_cut_off") == site.agents.size());
    Waiting.await()
        .pollInterval(Duration.ofSeconds(1))
        .during(Site.NODE_TIMEOUT.plusSeconds(3))
        .until(() -> site.agents.stream().allMatch(this::isSilent));
    assertThat(portal.gauge(leader, 6831, "allot_nodes_cut_off")).isEqualTo(site.agents.size());
    for (Part agent : site.agents) {
      agent.host.reconnect();
    }
  }

  /** Until all nodes are back and jobs run. */
  void awaitRecovery() {
    load.awaitProgress();
    Waiting.await().until(() -> site.agents.stream().noneMatch(this::isSilent));
  }

  private void awaitReplaced(Part victim) {
    Waiting.await()
        .pollInterval(Duration.ofMillis(300))
        .until(
            () ->
                site.agents.contains(victim)
                    ? isSilent(victim)
                    : !victim.equals(site.schedulerLeader()) && !victim.equals(site.nodeLeader()));
    load.awaitProgress();
  }

  private void awaitClearOutage() {
    for (Part scheduler : site.schedulers) {
      Waiting.await()
          .until(
              () ->
                  portal
                      .ask(scheduler, "GET", "/v1/jobs/1", "")
                      .filter(answer -> isRetryable(answer) && answer.body().contains("database"))
                      .isPresent());
    }
  }

  private boolean isSilent(Part agent) {
    return portal.get("/v1/nodes/" + agent.name).get("state").asString().endsWith("NOT_RESPONDING");
  }

  private static boolean isRetryable(HttpResponse<String> answer) {
    return answer.statusCode() == 503 && answer.headers().firstValue("Retry-After").isPresent();
  }
}
