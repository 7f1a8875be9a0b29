package dev.allot.cli.steps.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PmiServerTest implements PmiServer.Ranks {
  private final List<String> said = new ArrayList<>();
  private final PmiServer server = new PmiServer("2.3", new int[] {0, 1}, rank -> -1, this);

  @Override
  public void send(int rank, byte[] bytes) {
    said.add(rank + "<" + new String(bytes, ISO_8859_1).strip());
  }

  @Override
  public void abort(String reason, int exitCode) {
    said.add(exitCode + "!" + reason);
  }

  @Test
  void aBarrierWaitsForAllAndShowsEveryPut() {
    assertThat(say(0, "cmd=put kvsname=2.3 key=k value=a b=c\ncmd=barrier_in\n"))
        .containsExactly("0<cmd=put_result rc=0");
    assertThat(say(1, "cmd=barrier_in\n"))
        .containsExactly("0<cmd=barrier_out rc=0", "1<cmd=barrier_out rc=0");
    assertThat(say(1, "cmd=get kvsname=2.3 key=k\n"))
        .containsExactly("1<cmd=get_result rc=0 value=a b=c");
  }

  @Test
  void theSecondVersionKeepsSemicolonsAndWaitsForANodesAttribute() {
    say(0, "cmd=init pmi_version=2 pmi_subversion=0\n");

    assertThat(say(0, "30    cmd=kvs-put;key=k0;value=a;;b;"))
        .containsExactly("0<26    cmd=kvs-put-response;rc=0;");
    assertThat(say(0, "38    cmd=kvs-get;jobid=2.3;srcid=-1;key=k0;"))
        .containsExactly("0<48    cmd=kvs-get-response;rc=0;found=TRUE;value=a;;b;");
    assertThat(say(0, "38    cmd=info-getnodeattr;key=na;wait=TRUE;")).isEmpty();
    assertThat(say(0, "36    cmd=info-putnodeattr;key=na;value=x;"))
        .containsExactly(
            "0<35    cmd=info-putnodeattr-response;rc=0;",
            "0<54    cmd=info-getnodeattr-response;rc=0;found=TRUE;value=x;");
    assertThat(server.isMissed(0)).isTrue();
    say(0, "13    cmd=finalize;");
    assertThat(server.isMissed(0)).isFalse();
  }

  @Test
  void anAbortOrWhatCannotBeServedEndsTheStep() {
    assertThat(say(1, "cmd=abort exitcode=7\n")).containsExactly("7!task 1 aborted");
    assertThat(say(0, "mcmd=spawn\n").getFirst()).contains("spawn", "not supported");
    assertThat(say(0, "x".repeat(5000)).getFirst()).contains("no PMI message");
  }

  @Test
  void aRankCannotPileUpWaits() {
    String wait = "38    cmd=info-getnodeattr;key=na;wait=TRUE;";
    say(0, "cmd=init pmi_version=2\n");
    assertThat(say(0, wait.repeat(1024))).isEmpty();
    assertThat(say(0, wait).getFirst()).startsWith("1!task 0 waits for more than 1,024");

    say(0, "36    cmd=info-putnodeattr;key=na;value=x;");
    assertThat(say(0, wait.replace("=na", "=nb"))).isEmpty();
  }

  @Test
  void theMappingIsSlurms() {
    assertThat(ProcessMapping.of(new int[] {0, 0, 1, 1})).isEqualTo("(vector,(0,2,2))");
    assertThat(ProcessMapping.of(new int[] {0, 1, 0, 1})).isEqualTo("(vector,(0,2,1),(0,2,1))");
  }

  /** A byte at a time, as a stream may bring it. */
  private List<String> say(int rank, String text) {
    said.clear();
    for (byte each : text.getBytes(ISO_8859_1)) {
      server.receive(rank, new byte[] {each});
    }
    return List.copyOf(said);
  }
}
