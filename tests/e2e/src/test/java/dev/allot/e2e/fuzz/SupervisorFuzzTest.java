package dev.allot.e2e.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.HostAndPort;
import dev.allot.api.v1.GetStepAccessRequest;
import dev.allot.api.v1.Job;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.StepAccess;
import dev.allot.api.v1.StepServiceGrpc;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.OnSharedCluster;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Waiting;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The C code that reads what srun, strangers and the PMI server send. */
@OnSharedCluster
class SupervisorFuzzTest {
  private static final String LAUNCH =
      "arg=cat\0arg=-\0env=A=1\0umask=18\0task=\0env=A=2\0terminal=24 80\0task=\0env=B=\0";

  @TempDir Path folder;

  @Test
  void framesLaunchesAndPmiRepliesStayWithinTheirMemory() throws IOException {
    fuzz(
        "frames",
        List.of(
            LAUNCH + "x11_authority=00ff\0",
            frame('L', LAUNCH),
            frame('S', "USR1") + frame('W', "24 80") + frame('I', ""),
            frame('C', "\1bytes") + frame('C', "\0"),
            "export A=1\0 unset A\0print text\0",
            "cmd=get_result rc=0 value=a b\n",
            "cmd=my_kvsname rc=0 kvsname=2.3\n"),
        List.of("task=", "env=", "arg=", "\n", " rc=", " value=", "export ", "unset "));
  }

  @Test
  void requestsAtTheStepPortStayWithinTheirMemory() throws IOException {
    fuzz(
        "gate",
        Stream.of(
                "look\0after=0",
                "hold\0step=0\0name=a\0node_list=n1\0cpus=0:03",
                "hold\0step=1\0cpus=",
                "run\0step=0\0cpu_mask=0f\0gpu_mask=\0memory_bytes=9\0books=1",
                "own\0status=3",
                "attach\0step=0",
                "answer\0ticket=0")
            .map(ask -> "credential=secret\0ask=" + ask + "\0complete=\0")
            .toList(),
        List.of("\026", "step=", "cpu_mask=", "ff".repeat(2000), "complete=\0", "name=", "-"));
  }

  @Test
  void framesForThePmixServerStayWithinTheirMemory() throws IOException {
    fuzz(
        "pmix",
        List.of(
            "upmix.job.size=4\0npmix.nmap=n1,n2\0apmix.pdata\0rpmix.rank=0\0hpmix.lrank=0\0client=0\0",
            frame('R', "data") + frame('M', "")),
        List.of("a", "k".repeat(600), "client="));
  }

  /** Without the sanitizers' libraries, only a crash shows. */
  private void fuzz(String program, List<String> examples, List<String> tokens) throws IOException {
    List<String> common = List.of("\0", "\0\0\0\1", "\377", "=", frame('P', "x"));
    List<String> inputs =
        new Fuzzer(examples, Stream.concat(common.stream(), tokens.stream()).toList())
            .inputs(3_000)
            .toList();
    try (OutputStream cases = Files.newOutputStream(folder.resolve("cases"))) {
      for (String input : inputs) {
        cases.write(frame('C', input.replaceAll("[^\\x00-\\xff]", "?")).getBytes(ISO_8859_1));
      }
    }

    // The program includes the files that it tests.
    String output =
        Child.run(
            folder,
            List.of(
                "sh",
                "-ec",
                """
        program=$1
        set -- -std=gnu11 -D_GNU_SOURCE -g -Wall -Wextra -Werror -pthread -o fuzz -iquote "$0" "$program"
        for part in basics confine devices environment fields frames journal memory pmix_server relay signals sockets step_log task_prolog tls tracking_linux tracking_portable ulimits; do
          grep -q "include \\"$part.c" "$program" || set -- "$@" "$0/$part.c"
        done
        cc -fsanitize=address,undefined -fno-sanitize-recover=all "$@" -ldl 2>/dev/null || cc "$@" -ldl
        ASAN_OPTIONS=detect_leaks=0 ./fuzz cases >printed; tail -n 1 printed
        """,
                Product.ROOT + "/agent/src/main/c",
                Product.ROOT + "/tests/e2e/src/test/c/fuzz_" + program + ".c"));

    assertThat(output.strip()).as(Fuzzer.replay()).isEqualTo(Integer.toString(inputs.size()));
  }

  /** What a caller says of its step goes into the journal, and from there to the scheduler. */
  @Test
  void aJobOutlivesAnyRequestAtItsStepAccess() throws IOException {
    Client admin = Up.shared().admin;
    String job = admin.submit(Client.script(folder, Client.untilExists("go")));
    StepAccess port =
        Waiting.await()
            .ignoreExceptions()
            .until(
                () ->
                    admin
                        .stub(StepServiceGrpc::newBlockingStub)
                        .getStepAccess(GetStepAccessRequest.newBuilder().setId(job).build()),
                _ -> true);
    String asking = "credential=" + port.getCredential() + "\0ask=";
    Fuzzer fuzzer =
        new Fuzzer(
            List.of(
                "hold\0step=NEXT\0name=a\0node_list=n[1-2]\0nodes=2\0tasks=4\0cpu_count=4\0cpus=0:2\0status=3\0complete=\0",
                "look\0complete=\0"),
            List.of(
                "\0",
                "=",
                "\377",
                "hold",
                "step=",
                "status=",
                "name=",
                "complete=\0",
                "\0ended=1\0",
                "\0cause=x\0"));
    int round = 0;
    for (String input : fuzzer.inputs(200).toList()) {
      String next =
          Pattern.compile("\0step=(\\d+)")
              .matcher(ask(port, asking + "look\0complete=\0"))
              .results()
              .findFirst()
              .orElseThrow(() -> new AssertionError("No answer with " + Fuzzer.replay()))
              .group(1);
      if (++round % 10 == 0) {
        assertThat(ask(port, "ask=" + input)).as(Fuzzer.replay()).matches("(?s)|F.*credential.*");
      } else {
        assertThat(ask(port, asking + input.replace("NEXT", next)))
            .as(Fuzzer.replay())
            .matches("(?s)|[RD].*|F.*request");
      }
    }
    Files.createFile(folder.resolve("go"));

    Job ended = admin.awaitEnd(job);
    assertThat(ended.getState()).as(Fuzzer.replay()).isEqualTo(JobState.JOB_STATE_COMPLETED);
    assertThat(ended.getStepsList())
        .isNotEmpty()
        .allMatch(step -> step.getName().length() <= 64 && step.getTasks() >= 0);
  }

  private static String ask(StepAccess port, String request) throws IOException {
    HostAndPort address = HostAndPort.fromString(port.getAddress());
    try (Socket socket = new Socket(address.getHost(), address.getPort())) {
      socket.setSoTimeout((int) Waiting.PATIENCE.toMillis());
      socket.getOutputStream().write(request.getBytes(ISO_8859_1));
      socket.shutdownOutput();
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    } catch (SocketException _) {
      // The supervisor hung up with some of the request unread.
      return "";
    }
  }

  private static String frame(char kind, String body) {
    return new String(
            ByteBuffer.allocate(9).put((byte) kind).putInt(0).putInt(body.length()).array(),
            ISO_8859_1)
        + body;
  }
}
