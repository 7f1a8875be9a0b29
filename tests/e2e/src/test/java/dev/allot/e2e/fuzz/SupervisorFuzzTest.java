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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The C code that reads what srun, strangers and the PMI server send. */
@OnSharedCluster
class SupervisorFuzzTest {
  private static final String LAUNCH =
      "arg=cat\0arg=-\0env=A=1\0umask=18\0task=\0env=A=2\0terminal=24 80\0task=\0env=B=\0";

  @TempDir Path folder;

  /** Without the sanitizers' libraries, only a crash shows. */
  @Test
  void framesLaunchesAndPmiRepliesStayWithinTheirMemory() throws IOException {
    List<String> examples =
        List.of(
            LAUNCH,
            frame('L', LAUNCH),
            frame('S', "USR1") + frame('W', "24 80") + frame('I', ""),
            "cmd=get_result rc=0 value=a b\n",
            "cmd=my_kvsname rc=0 kvsname=2.3\n");
    List<String> tokens =
        List.of(
            "\0",
            "\0\0\0\1",
            "\377",
            "=",
            "task=",
            "env=",
            "arg=",
            "\n",
            " rc=",
            " value=",
            frame('P', "x"));
    List<String> inputs = new Fuzzer(examples, tokens).inputs(3_000).toList();
    try (OutputStream cases = Files.newOutputStream(folder.resolve("cases"))) {
      for (String input : inputs) {
        cases.write(frame('C', input.replaceAll("[^\\x00-\\xff]", "?")).getBytes(ISO_8859_1));
      }
    }

    String output =
        Child.run(
            folder,
            List.of(
                "sh",
                "-ec",
                """
        set -- -std=gnu11 -D_GNU_SOURCE -g -Wall -Wextra -Werror -o fuzz -I"$0" "$1" "$0/frames.c" "$0/fields.c" "$0/basics.c" "$0/signals.c" "$0/environment.c" "$0/ulimits.c"
        cc -fsanitize=address,undefined -fno-sanitize-recover=all "$@" 2>/dev/null || cc "$@"
        ASAN_OPTIONS=detect_leaks=0 ./fuzz cases
        """,
                Product.ROOT + "/agent/src/main/c",
                Product.ROOT + "/tests/e2e/src/test/c/fuzz.c"));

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
        assertThat(ask(port, "ask=" + input))
            .as(Fuzzer.replay())
            .matches("(?s)|F.*not this job's.*");
      } else {
        assertThat(ask(port, asking + input.replace("NEXT", next)))
            .as(Fuzzer.replay())
            .matches("(?s)|[RD].*");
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
