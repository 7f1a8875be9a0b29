package dev.allot.e2e.upgrades;

import static dev.allot.testing.Waiting.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.allot.api.v1.JobState;
import dev.allot.api.v1.SubmitJobRequest;
import dev.allot.e2e.rig.Child;
import dev.allot.e2e.rig.Product;
import dev.allot.e2e.rig.Up;
import dev.allot.testing.Client;
import dev.allot.testing.Scratch;
import dev.allot.testing.TestDatabases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Fills a cluster of this build, stops it with three runs under way, and keeps it as a format. */
final class Recorder {
  private static final String SETTINGS =
      """
      UpdateProgramme {'programme': {'timeZone': 'America/Toronto', 'halfLife': '1209600s'}, 'updateMask': 'timeZone,halfLife'}
      CreateQos {'qos': {'name': 'high', 'rank': {'priority': 10}, 'perUser': {'runningJobs': 8}}}
      CreatePartition {'partition': {'name': 'short', 'nodes': 'n1', 'maxTime': '3600s', 'billing': {'cpu': 2}}}
      UpdatePolicy {'policy': {'licences': {'matlab': 4}, 'rules': [{'name': 'guests', 'match': {'users': ['guest']}, 'refuse': 'Ask first.'}]}, 'updateMask': 'licences,rules'}
      CreateReservation {'reservation': {'name': 'repairs', 'nodes': 'n2', 'startTime': '2090-01-01T08:00:00Z', 'duration': '7200s', 'maintenance': true}}
      CreateAccount {'account': {'name': 'science', 'terms': {'shares': 100}}}
      CreateAccount {'account': {'name': 'lab', 'parent': 'science', 'coordinators': ['ada'], 'terms': {'qos': ['normal', 'high'], 'defaultQos': 'normal', 'total': {'cpus': 64}}}}
      CreateMember {'member': {'account': 'lab', 'user': 'root'}}
      CreateMember {'member': {'account': 'lab', 'user': 'ada', 'terms': {'shares': 3}}}
      CreateAward {'award': {'account': 'lab', 'name': 'radium', 'startDate': '2024-04-01', 'coreYears': 5, 'storage': {'project': {'bytes': 4096}}}}
      AmendAward {'name': 'radium', 'date': '2024-10-01', 'coreYears': 8, 'reason': 'Appeal'}
      CreateUser {'user': {'name': 'ada', 'uid': 1815, 'gid': 1815, 'groups': [100]}}
      SetProfile {'profile': {'program': 'mg', 'tasks': 4, 'cpusPerTask': 1, 'scales': [{'scale': 1, 'nodes': 1, 'seconds': 60}]}}
      SetGrant {'grant': {'portal': 'web', 'users': ['ada']}}
      DisableUser {'name': 'eve', 'reason': 'Left'}
      SetTopology {'topology': {'tree': {'switches': [{'name': 'leaf', 'nodes': 'n[1-2]'}]}}}
      UpdateNode {'node': {'name': 'n2', 'features': ['ib'], 'weight': 5}, 'updateMask': 'features,weight'}
      DrainNode {'name': 'n2', 'reason': 'Bad fan'}
      SetClaim {'claim': {'kind': 'Partition', 'name': 'short', 'source': 'site.yaml'}}
      """;

  private static final String READS =
      """
      GetProgramme {}
      ListQos {}
      ListPartitions {}
      GetPolicy {}
      ListReservations {}
      ListAccounts {}
      ListMembers {}
      ListAwards {}
      ListQuotas {'date': '2024-06-01'}
      ListAuditEntries {'account': 'lab'}
      ListUsers {}
      ListProfiles {'program': 'mg'}
      ListGrants {}
      ListDisabledUsers {}
      ListTokens {'subject': 'ada', 'showEnded': true}
      ListAuditRecords {'action': 'DrainNode'}
      GetTopology {}
      GetNode {'name': 'n2'}
      ListClaims {}
      ListJobs {'names': ['completed', 'failed', 'cancelled', 'array', 'pending', 'held', 'held-array', 'blocked']}
      """;

  /** Ends with 3 when it gets TERM. */
  private static final String LASTING = "trap 'exit 3' TERM; sleep 600 & wait";

  private final Format format;
  private final Path work = Scratch.folder("record");
  private final Path spools = work.resolve("data/spool");
  private final ApiImage api = ApiImage.present();
  private final List<String> reads = new ArrayList<>(READS.lines().toList());
  private Client admin;

  Recorder(Format format) throws Exception {
    this.format = format;
  }

  void record() throws Exception {
    assertThat(Product.USER).as("the user, who owns the recorded jobs").isEqualTo("root");
    String url = TestDatabases.create();
    ObjectNode answers = JsonMapper.shared().createObjectNode();
    String unreported;
    String interrupted;
    try (Up up = Format.start(work, url)) {
      admin = up.admin;
      for (String call : SETTINGS.lines().toList()) {
        api.call(admin, call);
      }
      makeTokens();
      endJobs();
      unreported = start("unreported");
      interrupted = start("interrupted");
      queueJobs(unreported);
      leaveUnclaimed();
      for (String call : reads) {
        answers.set(call, Format.steady(api.call(admin, call)));
      }
    }
    end(unreported);
    if (Files.exists(format.folder())) {
      MoreFiles.deleteRecursively(format.folder(), RecursiveDeleteOption.ALLOW_INSECURE);
    }
    copySpools();
    end(interrupted);
    Files.write(format.image(), api.bytes());
    Files.writeString(format.answers(), answers.toPrettyString() + "\n");
    dump(url);
  }

  /** Only their records are kept, and the key that signed them is not. */
  private void makeTokens() throws IOException {
    String call = "CreateToken {'subject': 'ada', 'lifetime': '300000000s'}";
    api.call(admin, call);
    api.call(admin, "RevokeToken {'id': '" + api.call(admin, call).get("id").asString() + "'}");
  }

  private void endJobs() throws IOException {
    String completed = submit("completed", "-q high -L matlab:2 -p short", "true");
    String failed = submit("failed", "-c 2 --comment=why", "exit 5");
    String array = submit("array", "--array=0-1", "true");
    String cancelled = submit("cancelled", "--hold", "true");
    api.call(admin, "CancelJob {'id': '" + cancelled + "'}");
    Stream.of(completed, failed, array).forEach(admin::awaitEnd);
    await().until(() -> admin.usage("lab").getJobs() == 4);
    api.call(admin, "CreateRefund {'refund': {'jobId': " + failed + ", 'reason': 'Bad node'}}");
    for (String id : List.of(completed, failed)) {
      reads.add("ListCharges {'jobId': " + id + "}");
      reads.add("GetJob {'id': '" + id + "', 'view': 'JOB_VIEW_FULL'}");
    }
  }

  private void queueJobs(String running) throws IOException {
    submit("dependent", "-d afternotok:" + running, "true");
    submit("pending", "--begin=2089-01-01T00:00:00 -t 60 --nice=5", "true");
    submit(
        "blocked", "-d afterany:" + submit("held", "--hold --export=CODE=7", "exit $CODE"), "true");
    api.call(
        admin,
        "CancelJob {'id': '" + submit("held-array", "--hold --array=0-8:2%2", "true") + "_2'}");
  }

  private String start(String name) {
    String id = submit(name, "--no-requeue", LASTING);
    await()
        .until(
            () ->
                journal(id).contains("\0started=")
                    && admin.job(id).getState() == JobState.JOB_STATE_RUNNING);
    return id;
  }

  /** In the launcher's place is a script that does nothing until the agent is gone. */
  private void leaveUnclaimed() throws IOException {
    Path supervisor = Product.find(spools.resolve("n1/bin"), "allot-supervisor-*");
    Files.delete(supervisor);
    Files.writeString(supervisor, "#!/bin/sh\ncat >/dev/null\n");
    Files.setPosixFilePermissions(supervisor, PosixFilePermissions.fromString("rwx------"));
    // The supervisors that it has forked have the same command line, but not the agent for a
    // parent.
    for (ProcessHandle launcher :
        ProcessHandle.current()
            .children()
            .flatMap(ProcessHandle::children)
            .filter(
                child ->
                    child
                        .info()
                        .commandLine()
                        .orElse("")
                        .contains(supervisor.getParent().toString()))
            .toList()) {
      launcher.destroyForcibly();
      launcher.onExit().join();
    }
    Path record = spools.resolve("n1/runs/" + submit("unclaimed", "", "exit 4") + ".1.launch");
    await().until(() -> Files.readString(record, ISO_8859_1).endsWith("complete=\0"));
  }

  private String submit(String name, String options, String body) {
    return admin.submit(
        SubmitJobRequest.newBuilder()
            .setWorkDir("/")
            .setRequestId(name)
            .setScript(
                "#!/bin/sh\n#SBATCH -J %s -A lab --mem=100 -o /dev/null %s\n%s\n"
                    .formatted(name, options, body)));
  }

  private String journal(String job) throws IOException {
    return Files.readString(spools.resolve("n1/runs/" + job + ".1.journal"), ISO_8859_1);
  }

  private void end(String job) throws IOException {
    String pid =
        Pattern.compile("\0pid=(\\d+)")
            .matcher(journal(job))
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroy();
    await().until(() -> journal(job).contains("\0ended="));
  }

  /** As a restart of the machine leaves them, less programs, secrets and this machine's names. */
  private void copySpools() throws IOException {
    try (Stream<Path> files = Files.walk(spools)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path name = spools.relativize(file);
        if (name.toString().matches("n\\d/(state|runs/.*)")) {
          Path copy = format.spools().resolve(name);
          Files.createDirectories(copy.getParent());
          Files.writeString(
              copy,
              Files.readString(file, ISO_8859_1)
                  .replaceAll("(?<![^\0])(boot|\\w*env=ALLOT_(?:TOKEN|URL))=[^\0]*", "$1=recorded")
                  .replaceAll("(step_credential=[^\0]*/)\\p{XDigit}+", "$1recorded"),
              ISO_8859_1);
        }
      }
    }
  }

  private void dump(String url) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      // A node that comes back with less memory is drained.
      statement.execute("UPDATE nodes.node SET memory_mib = 512");
    }
    String dump =
        Child.run(
            work,
            List.of(
                "pg_dump",
                "--inserts",
                "--no-owner",
                "--no-privileges",
                "-d",
                url.substring("jdbc:".length())));
    // Comments, and the commands that only psql knows.
    Files.write(
        format.database(),
        dump.lines().filter(line -> !line.matches("|--.*|\\\\(un)?restrict .*")).toList());
  }
}
