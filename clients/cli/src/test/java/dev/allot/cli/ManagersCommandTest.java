package dev.allot.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManagersCommandTest {
  @Test
  void theListingHasHealthErrorsWarningsAndSeats(@TempDir Path folder) throws IOException {
    try (FakeCluster cluster = new FakeCluster(folder)) {
      cluster.answer(
          """
          {'managers': [
            {'name': 'flexlm', 'health': 'MANAGER_HEALTH_UP', 'latency': '0.25s',
             'licences': [{'name': 'matlab', 'issued': 10, 'inUse': 7}]},
            {'name': 'torque', 'health': 'MANAGER_HEALTH_FAILING', 'nodes': 4, 'jobs': 2,
             'lastError': 'it timed out', 'lastErrorTime': '2026-06-15T12:00:00Z', 'warnings': ['Job 7 is not adopted']}]}
          """);
      assertThat(cluster.run("allot managers").out())
          .containsPattern("flexlm +UP +250 ms +0 +0 +-\n")
          .containsPattern("torque +FAILING +- +4 +2 +2026-06-1\\S+ it timed out\n")
          .containsPattern("torque +Job 7 is not adopted\n")
          .containsPattern("flexlm +matlab +10 +7\n");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "power m n[1-2] off | NODE_POWER | n1,n2 OFF",
        "modify-nodes m n1 OS=a X=b | NODE_MODIFY | n1 --set OS=a X=b",
        "query m version | SYSTEM_QUERY | version",
        "modify m set A=1 | SYSTEM_MODIFY | set A=1"
      })
  void scriptsGetMoabsArguments(String command, String call, String arguments, @TempDir Path folder)
      throws IOException {
    try (FakeCluster cluster = new FakeCluster(folder)) {
      assertThat(cluster.answer("{'output': 'done'}").run("allot managers " + command).out())
          .isEqualTo("done\n");
      assertThat(cluster.requests)
          .containsExactly(
              new FakeCluster.Request(
                  "POST /v1/managers/m:call",
                  "{\"call\":\"MANAGER_CALL_%s\",\"arguments\":[\"%s\"]}"
                      .formatted(call, arguments.replace(" ", "\",\"").replace("=", "\\u003d"))));
    }
  }
}
