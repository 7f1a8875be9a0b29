package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allot.api.internal.v1.LoginAnswer;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands that have no token, and ask a login node's agent. */
class LoginNodeTest {
  @TempDir Path folder;
  private final Queue<LoginAnswer> answers = new ConcurrentLinkedQueue<>();
  private FakeCluster cluster;
  private ServerSocketChannel agent;
  private String url;

  @BeforeEach
  void start() throws IOException {
    Path socket = folder.resolve("login.sock");
    cluster = new FakeCluster(folder);
    url = cluster.environment.remove("ALLOT_URL");
    cluster.environment.remove("ALLOT_TOKEN");
    cluster.environment.put("ALLOT_LOGIN_SOCKET", socket.toString());
    agent = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    agent.bind(UnixDomainSocketAddress.of(socket));
    Thread.startVirtualThread(
        () -> {
          while (true) {
            try (SocketChannel caller = agent.accept()) {
              answers.remove().writeTo(Channels.newOutputStream(caller));
            } catch (IOException _) {
              return;
            }
          }
        });
  }

  @AfterEach
  void stop() throws IOException {
    agent.close();
    cluster.close();
  }

  @Test
  void aTokenIsRenewedOnlyWhenItsEndIsNearAndAnOutageIsWaitedOut() {
    cluster.environment.put("ALLOT_RETRY_SECONDS", "60");
    offer(60);
    answers.add(LoginAnswer.newBuilder().setOutage("The scheduler is away.").build());
    offer(600);
    offer(600);
    cluster.answer("{'nextPageToken': 'a'}").answer("{'nextPageToken': 'b'}").answer("{}");

    assertThat(cluster.run("allot nodes").status()).isZero();
    assertThat(cluster.requests).hasSize(3);
    assertThat(answers).hasSize(1);
  }

  @Test
  void aTokenGoesToNoOtherClusterThanItsOwn() {
    cluster.environment.put("ALLOT_URL", url + "other");
    offer(600);

    assertThat(cluster.run("allot nodes").err()).contains("this login node belongs to");
    assertThat(cluster.requests).isEmpty();
  }

  @Test
  void anAgentThatIsGoneIsNamed() {
    cluster.environment.put("ALLOT_RETRY_SECONDS", "0");
    cluster.environment.put("ALLOT_LOGIN_SOCKET", folder.resolve("absent").toString());

    assertThat(cluster.run("squeue").err()).contains("login node's agent", "absent");
  }

  private void offer(int seconds) {
    LoginAnswer.Builder answer = LoginAnswer.newBuilder();
    answer
        .getPassBuilder()
        .setUrl(url)
        .setToken("token")
        .getExpireTimeBuilder()
        .setSeconds(Instant.now().getEpochSecond() + seconds);
    answers.add(answer.build());
  }
}
