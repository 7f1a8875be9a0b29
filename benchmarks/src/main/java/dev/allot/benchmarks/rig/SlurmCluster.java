package dev.allot.benchmarks.rig;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs Debian's Slurm, tuned for throughput: no cgroups, quiet logs, and no accounting unless it is
 * asked for.
 */
public final class SlurmCluster implements ClusterUnderTest, Closeable {
  private static final int REST_PORT = 26_802;

  private final Harness harness;
  private final Map<String, String> environment;
  private final Map<String, List<ProcessHandle>> parts = new LinkedHashMap<>();
  private final String headers;

  public SlurmCluster(Harness harness, int nodes, int cpus)
      throws IOException, InterruptedException {
    this(harness, nodes, cpus, false);
  }

  public SlurmCluster(Harness harness, int nodes, int cpus, boolean keepsAccounts)
      throws IOException, InterruptedException {
    this.harness = harness;
    Path folder =
        Files.createTempDirectory(
            harness.folder(),
            "slurm",
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
    // Each step would otherwise load hwloc's plugins, where they are installed.
    environment =
        Map.of("SLURM_CONF", folder + "/slurm.conf", "HWLOC_PLUGINS_PATH", folder + "/none");
    Files.writeString(folder.resolve("cgroup.conf"), "CgroupPlugin=cgroup/v1\n");
    Files.writeString(folder.resolve("slurm.conf"), configuration(folder, nodes, cpus));
    for (String key : List.of("munge.key", "jwt.key")) {
      command("/usr/sbin/mungekey", "--keyfile=" + folder.resolve(key));
    }
    daemon(
        "munged",
        environment,
        "/usr/sbin/munged",
        "--foreground",
        "--num-threads=10",
        "--key-file=" + folder + "/munge.key",
        "--socket=" + folder + "/munge.socket",
        "--pid-file=" + folder + "/munged.pid",
        "--seed-file=" + folder + "/munged.seed");
    Harness.await("munged", 50, () -> Files.exists(folder.resolve("munge.socket")));
    if (keepsAccounts) {
      startAccounting(folder);
    }
    daemon("slurmctld", environment, "/usr/sbin/slurmctld", "-D");
    Harness.await("slurmctld", 100, () -> !command("sinfo").isEmpty());
    for (int node = 1; node <= nodes; node++) {
      // Without its folder, slurmd cannot keep the topology that each step then has to work out.
      Files.createDirectory(folder.resolve("n" + node));
      daemon("slurmd", environment, "/usr/sbin/slurmd", "-D", "-N", "n" + node);
    }
    daemon(
        "slurmrestd",
        Map.of("SLURM_CONF", folder + "/slurm.conf", "SLURM_JWT", "daemon"),
        "setpriv",
        "--reuid=nobody",
        "--regid=nogroup",
        "--clear-groups",
        "/usr/sbin/slurmrestd",
        "-a",
        "rest_auth/jwt",
        "-s",
        "openapi/v0.0.38",
        "127.0.0.1:" + REST_PORT);
    headers =
        "X-SLURM-USER-NAME: root\r\nX-SLURM-USER-TOKEN: "
            + command("scontrol", "token", "lifespan=86400")
                .strip()
                .substring("SLURM_JWT=".length())
            + "\r\n";
    Harness.await(
        "Slurm's nodes",
        200,
        () ->
            command("sinfo", "-h", "-t", "idle", "-o", "%D")
                .strip()
                .equals(Integer.toString(nodes)));
    Harness.await(
        "slurmrestd",
        100,
        () -> {
          try (RawHttpConnection http = connect()) {
            return http.send(RawHttpConnection.request("GET", "/slurm/v0.0.38/ping", headers, ""))
                    .length
                > 0;
          }
        });
  }

  @Override
  public String name() {
    return "slurm";
  }

  @Override
  public RawHttpConnection connect() {
    return new RawHttpConnection(
        new InetSocketAddress(InetAddress.getLoopbackAddress(), REST_PORT));
  }

  @Override
  public byte[] submission(JobShape shape) {
    Map<String, Object> job =
        Map.of(
            "tasks",
            shape.tasks(),
            "time_limit",
            shape.minutes(),
            "environment",
            shape.environment(),
            "current_working_directory",
            "/",
            "standard_output",
            "/dev/null");
    return RawHttpConnection.request(
        "POST",
        "/slurm/v0.0.38/job/submit",
        headers,
        JsonMapper.shared().writeValueAsString(Map.of("script", shape.script(), "job", job)));
  }

  @Override
  public String command(String... words) throws IOException, InterruptedException {
    return harness.run(environment, words);
  }

  @Override
  public String shell(String script) throws IOException, InterruptedException {
    return command("bash", "-ec", script);
  }

  @Override
  public long completed() throws IOException, InterruptedException {
    return statistic("", "Jobs completed");
  }

  /** A number of sdiag's: the first of that name after the heading. */
  public long statistic(String heading, String name) throws IOException, InterruptedException {
    Matcher found =
        Pattern.compile("(?s)" + Pattern.quote(heading) + ".*?" + Pattern.quote(name) + ": +(\\d+)")
            .matcher(command("sdiag"));
    if (!found.find()) {
      throw new IOException("sdiag does not show " + name);
    }
    return Long.parseLong(found.group(1));
  }

  @Override
  public CpuStopwatch stopwatch() {
    return new CpuStopwatch(parts);
  }

  @Override
  public void close() {
    List<ProcessHandle> all = parts.values().stream().flatMap(List::stream).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    all.forEach(process -> process.onExit().join());
  }

  private void startAccounting(Path folder) throws IOException, InterruptedException {
    String database =
        "/usr/sbin/mariadbd --no-defaults --user=root --skip-grant-tables --datadir="
            + Files.createDirectory(folder.resolve("database"));
    shell(
        "(echo 'CREATE DATABASE mysql;'; echo 'USE mysql;'; cat /usr/share/mysql/mysql_system_tables.sql) | "
            + database
            + " --bootstrap");
    daemon(
        "mariadb",
        environment,
        (database + " --bind-address=127.0.0.1 --port=26804 --socket=" + folder + "/sql")
            .split(" "));
    Harness.await("MariaDB", 50, () -> Files.exists(folder.resolve("sql")));
    Files.writeString(
        Files.createFile(
            folder.resolve("slurmdbd.conf"),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
        """
        AuthInfo=socket=FOLDER/munge.socket
        DbdHost=localhost
        DbdPort=26803
        DebugLevel=error
        SlurmUser=root
        PidFile=FOLDER/slurmdbd.pid
        StorageType=accounting_storage/mysql
        StorageHost=127.0.0.1
        StoragePort=26804
        """
            .replace("FOLDER", folder.toString()));
    Files.writeString(
        folder.resolve("slurm.conf"),
        """
        AccountingStorageType=accounting_storage/slurmdbd
        AccountingStoragePort=26803
        AccountingStoragePass=FOLDER/munge.socket
        """
            .replace("FOLDER", folder.toString()),
        StandardOpenOption.APPEND);
    daemon("slurmdbd", environment, "/usr/sbin/slurmdbd", "-D");
    Harness.await(
        "slurmdbd", 100, () -> !command("sacctmgr", "-i", "add", "cluster", "rival").isEmpty());
  }

  private void daemon(String part, Map<String, String> variables, String... command)
      throws IOException {
    parts
        .computeIfAbsent(part, _ -> new ArrayList<>())
        .add(harness.start(part, variables, List.of(command)).toHandle());
  }

  private static String configuration(Path folder, int nodes, int cpus) {
    return """
    ClusterName=rival
    SlurmUser=root
    SlurmctldHost=localhost(127.0.0.1)
    SlurmctldPort=26800
    AuthInfo=socket=FOLDER/munge.socket
    AuthAltTypes=auth/jwt
    AuthAltParameters=jwt_key=FOLDER/jwt.key
    StateSaveLocation=FOLDER/state
    SlurmctldPidFile=FOLDER/slurmctld.pid
    SlurmdSpoolDir=FOLDER/%n
    SlurmdPidFile=FOLDER/%n.pid
    SlurmdParameters=config_overrides
    SlurmctldDebug=error
    SlurmdDebug=error
    ProctrackType=proctrack/pgid
    MailProg=/bin/true
    SelectType=select/cons_tres
    SelectTypeParameters=CR_CPU
    MaxJobCount=300000
    MaxArraySize=100001
    MinJobAge=10
    MessageTimeout=30
    SchedulerParameters=defer,batch_sched_delay=1,sched_min_interval=200000,default_queue_depth=1000,\
    max_rpc_cnt=150,bf_continue,bf_interval=10,bf_max_time=60,bf_resolution=600,bf_yield_interval=1000000
    PartitionName=batch Nodes=ALL Default=YES State=UP
    """
            .replace("FOLDER", folder.toString())
        + IntStream.rangeClosed(1, nodes)
            .mapToObj(
                node ->
                    "NodeName=n%d NodeHostname=localhost NodeAddr=127.0.0.1 Port=%d CPUs=%d RealMemory=256000\n"
                        .formatted(node, 26_810 + node, cpus))
            .collect(Collectors.joining());
  }
}
