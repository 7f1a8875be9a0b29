package dev.allot.e2e.accounts;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.ObjectArrays;
import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.SeparateCluster;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Accounts and access lists follow a real slapd. */
@Tag("tools")
class DirectoryTest {
  @TempDir Path folder;
  private Client admin;

  @Test
  void membersAreFollowedAndAFaultRemovesNobody() throws Exception {
    try (Slapd ldap = new Slapd(folder);
        SeparateCluster cluster = new SeparateCluster(folder)) {
      String[] crowd =
          IntStream.range(0, 30).mapToObj(number -> "student" + number).toArray(String[]::new);
      int uid = 5000;
      for (String name : Lists.asList("ada", "bob", ObjectArrays.concat("cy", crowd))) {
        ldap.addUser(name, uid++);
      }
      ldap.addPosixGroup("rrg-lab", 100);
      ldap.addPosixGroup("class", 101);
      ldap.setMembers("rrg-lab", "ada", "bob");
      ldap.setMembers("class", crowd);
      cluster.addArguments(
          "scheduler",
          "--allot.directory.url=" + ldap.url(),
          "--allot.directory.base=" + Slapd.BASE,
          "--allot.directory.accounts=rrg-.*",
          "--allot.directory.interval=1s");
      cluster.start();
      admin = cluster.admin;
      awaitMembers("rrg-lab", "ada", "bob");
      assertThat(admin.json("GET directory:checkUsers?names=ada&names=adda", "").get("unknown"))
          .map(JsonNode::asString)
          .containsExactly("adda");

      ldap.setMembers("rrg-lab", "ada", "cy");
      awaitMembers("rrg-lab", "ada", "cy");

      admin.createAccount("other", "'coordinators': ['ada']", "ada");
      admin.call("PATCH", "accounts/other/members/ada", "{'terms': {'shares': 7}}");
      ldap.rename("ada", "ada2");
      ldap.setMembers("rrg-lab", "ada2", "cy");
      awaitMembers("rrg-lab", "ada2", "cy");
      assertThat(admin.call("GET", "members?accounts=other", ""))
          .contains("ada2", "\"7\"")
          .doesNotContain("\"ada\"");
      assertThat(admin.json("GET accounts/other", "").get("coordinators"))
          .map(JsonNode::asString)
          .containsExactly("ada2");

      ldap.addGroupOfNames("rrg-course", Slapd.group("class"));
      awaitMembers("rrg-course", crowd);
      accessFollowsAGroup(ldap);

      ldap.stop();
      assertThat(admin.refusal(503, "POST directory:sync", "{'force': true}"))
          .contains("gave no whole answer");
      ldap.start();
      ldap.setMembers("rrg-lab");
      ldap.setMembers("class", "student0");
      assertThat(admin.call("POST", "directory:sync", "{}"))
          .contains("rrg-lab is empty", "29 of 33 members would be removed");
      assertThat(admin.call("POST", "directory:sync", "{'force': true, 'validateOnly': true}"))
          .contains("remove cy from rrg-lab");
      assertThat(members("rrg-lab")).hasSize(3);
      assertThat(members("rrg-course")).hasSize(30);

      admin.call("POST", "directory:sync", "{'force': true}");
      assertThat(members("rrg-lab")).isEmpty();
      assertThat(members("rrg-course")).containsExactly("student0");
    }
  }

  private void accessFollowsAGroup(Slapd ldap) throws Exception {
    admin.call("PATCH", "partitions/batch", "{'access': {'groups': ['nosuch']}}");
    assertThat(admin.call("POST", "directory:sync", "{}"))
        .contains("nosuch, which is not in the directory");
    admin.call("PATCH", "partitions/batch", "{'access': {'groups': ['rrg-lab']}}");
    Client student = admin.as("student1", Role.ROLE_USER);
    String job = "{'script': '#!/bin/sh'}";
    assertThat(student.refusal(400, "POST jobs:test", job)).contains("not open to");
    ldap.setMembers("rrg-lab", "ada2", "cy", "student1");
    Waiting.await()
        .ignoreExceptions()
        .until(() -> !student.call("POST", "jobs:test", job).isEmpty());
    awaitMembers("rrg-lab", "ada2", "cy", "student1");
  }

  private List<String> members(String account) throws Exception {
    return admin
        .json("GET members?accounts=" + account, "")
        .get("members")
        .valueStream()
        .map(member -> member.get("user").asString())
        .toList();
  }

  private void awaitMembers(String account, String... users) {
    Waiting.await()
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(members(account)).containsExactlyInAnyOrder(users));
  }
}
