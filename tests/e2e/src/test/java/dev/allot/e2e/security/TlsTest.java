package dev.allot.e2e.security;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.v1.Role;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.standalone.Addresses;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What clients and login nodes see of TLS. */
class TlsTest extends TlsFixture {
  @Test
  void commandsSayWhatIsWrongWithACertificate() throws IOException {
    assertThat(run(url, "tls/ca.crt", "sinfo"))
        .contains("not from a trusted authority; set ALLOT_CA_FILE");
    assertThat(run(url.replace("127.0.0.1", "localhost"), "site/ca.crt", "sinfo"))
        .contains("is for another name");
    assertThat(run(cluster.addresses().url(), "", "sinfo")).contains("begin ALLOT_URL with https:");
    assertThat(
            run(
                "https://" + Addresses.local(cluster.addresses().schedulerMetrics()),
                "site/ca.crt",
                "sinfo"))
        .contains("does not serve TLS");
  }

  @Test
  void aLoginNodeTellsItsCommandsWhomToTrust() throws IOException {
    Files.writeString(folder.resolve("login.token"), admin.as("login1", Role.ROLE_LOGIN).token());
    Path socket = Files.createTempDirectory("login").resolve("socket");
    try (Child login =
        launch(
            "agent",
            "login",
            "--scheduler=" + Addresses.local(cluster.addresses().grpc()),
            "--token-file=login.token",
            "--ca-file=site/ca.crt",
            "--socket=" + socket)) {
      login.awaitOutput("Vouching at");
      Child command =
          new Child(
              folder,
              Map.of(
                  "ALLOT_LOGIN_SOCKET",
                  socket.toString(),
                  "JAVA_HOME",
                  System.getProperty("java.home")),
              List.of(Product.HOME + "/bin/sinfo"));
      assertThat(command.awaitExit()).as(command.output()).isZero();
    } finally {
      Files.deleteIfExists(socket);
    }
  }

  @Test
  void bothPublicPortsTakeUpANewCertificate() throws Exception {
    BigInteger next = replaceSiteCertificate();

    for (int port : List.of(cluster.addresses().http(), cluster.addresses().grpc())) {
      Waiting.await().until(() -> shown(port, "site/ca.crt").equals(next));
    }
  }
}
